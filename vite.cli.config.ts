import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { notices } from './scripts/notices.js';
import { kernels } from './vite.config.ts';

// Everything but Dawn and transformers.js is bundled, so that the installed package has no required dependency.
export default defineConfig({
  plugins: [kernels(), Object.values(notices())],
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
