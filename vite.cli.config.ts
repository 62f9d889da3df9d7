import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { notices } from './scripts/notices.js';
import { kernels } from './vite.config.ts';

/** The cache of readings is for one build, since any change may change how a text is read. */
function sourceChecksum(): string {
  const sources = readdirSync(new URL('src', import.meta.url), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => `src/${path}`);
  const hash = createHash('sha256');
  for (const path of ['package.json', 'package-lock.json', ...sources.sort()])
    hash.update(readFileSync(new URL(path, import.meta.url)));
  return hash.digest('hex');
}

// Everything but Dawn and transformers.js is bundled, so that the installed package has no required dependency.
export default defineConfig({
  plugins: [kernels(), Object.values(notices())],
  define: { 'import.meta.env.SOURCE_CHECKSUM': JSON.stringify(sourceChecksum()) },
  publicDir: false,
  resolve: { alias: { '@noble/hashes/sha2.js': fileURLToPath(new URL('src/cli/sha256.ts', import.meta.url)) } },
  ssr: { noExternal: true, external: ['webgpu', '@huggingface/transformers'] },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: {
      input: ['src/cli/main.ts', 'src/cli/library.ts', 'src/cli/seed-worker.ts', 'src/cli/helper-worker.ts'],
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
