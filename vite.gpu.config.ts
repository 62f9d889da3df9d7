import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig, mergeConfig } from 'vite';
import cli from './vite.cli.config.ts';

const usesGpu = (path: string): boolean =>
  path.endsWith('.test.ts') && readFileSync(path, 'utf8').includes('hasNodeGpu(');
const tests = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => `src/${path}`)
  .filter(usesGpu);

// The command line, the GPU benchmarks, and every unit test that uses a GPU, so that they run without the source.
const config = mergeConfig(cli, { ssr: { external: ['vitest'] }, build: { outDir: 'dist/gpu' } });
config.build.rolldownOptions.input = {
  ...Object.fromEntries(
    [cli.build?.rolldownOptions?.input as string[]].flat().map((path) => [path.replace(/^.*\/|\.ts$/g, ''), path]),
  ),
  ...Object.fromEntries(['run', 'count', 'time'].map((name) => [`gpu-${name}`, `bench/gpu/${name}.ts`])),
  ...Object.fromEntries(tests.map((path) => [path.slice('src/'.length, -'.ts'.length).replace(/[\\/]/g, '-'), path])),
};

export default defineConfig(config);
