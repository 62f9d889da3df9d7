// Builds the GPU tests and benchmarks, and runs them. With --pack, it writes them instead into one archive that needs
// nothing installed, for another machine of this kind.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { softwareVulkan } from './browser.js';

const FOLDER = 'dist/gpu';
const NAME = 'rubric-lab-gpu';
const MOST_BYTES = 64e6;

function pack() {
  const stage = join('dist', NAME);
  rmSync(stage, { recursive: true, force: true });
  cpSync(FOLDER, stage, { recursive: true });
  const query = execFileSync('npm', ['query', '#vitest, #vitest *, #webgpu, #webgpu *'], { maxBuffer: 1e9 });
  // Dawn comes with a build for every system.
  const dawn = process.platform === 'darwin' ? 'darwin-universal' : `${process.platform}-${process.arch}`;
  const filter = (path) => !/webgpu\/dist\/[^/]+$/.test(path) || basename(path) === dawn;
  for (const { location } of JSON.parse(query)) cpSync(location, join(stage, location), { recursive: true, filter });
  cpSync(process.execPath, join(stage, 'node'), { dereference: true });
  mkdirSync(join(stage, 'docs'));
  cpSync('docs/performance.md', join(stage, 'docs/performance.md'));
  writeFileSync(join(stage, 'package.json'), '{ "type": "module" }\n');

  const archive = `${stage}.tar.xz`;
  execFileSync('tar', ['-cJf', archive, '-C', 'dist', NAME], { env: { XZ_OPT: '-2', ...process.env } });
  rmSync(stage, { recursive: true });
  const { size } = statSync(archive);
  if (size > MOST_BYTES) throw new Error(`${archive} is over ${MOST_BYTES / 1e6} MB.`);
  console.log(`${archive} is ${(size / 1e6).toFixed(1)} MB. Unpack it, and run "./node gpu-run.js" in its folder.`);
}

const { values } = parseArgs({ options: { pack: { type: 'boolean' }, software: { type: 'boolean' } } });
await build({ configFile: 'vite.gpu.config.ts', logLevel: 'error' });
cpSync('bench/gpu/vitest.config.js', join(FOLDER, 'vitest.config.js'));
if (values.pack) pack();
else {
  const env = { ...process.env, ...(values.software && softwareVulkan()) };
  process.exitCode = spawnSync(process.execPath, [join(FOLDER, 'gpu-run.js')], { stdio: 'inherit', env }).status ?? 1;
}
