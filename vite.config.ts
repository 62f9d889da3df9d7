import react from '@vitejs/plugin-react';
import typegpu from 'unplugin-typegpu/vite';
import { defineConfig, runnerImport, type PluginOption } from 'vite';

/** A kernel imported as `?cpu` keeps its plain operators, which run five times faster than TypeGPU's. */
export const kernels = (): PluginOption => typegpu({ exclude: /\?cpu$|node_modules/ });

/** RUBRIC_LAB_DATA works in the development server as it does in `serve`. */
const dataMirror: PluginOption = {
  name: 'data-mirror',
  async configureServer(server) {
    const { module } = await runnerImport<typeof import('./src/cli/mirror')>('./src/cli/mirror.ts');
    server.middlewares.use(module.dataMirror());
  },
};

export default defineConfig({
  base: './',
  plugins: [react(), kernels(), dataMirror],
  worker: { format: 'es', plugins: () => [kernels()] },
  // Vite scans from the page only, and would reload it on meeting the worker's packages.
  optimizeDeps: { entries: ['index.html', 'workers/*.worker.ts'] },
  build: { outDir: 'dist/app', target: 'es2023', chunkSizeWarningLimit: 1500 },
});
