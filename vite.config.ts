import react from '@vitejs/plugin-react';
import { createRequire } from 'node:module';
import typegpu from 'unplugin-typegpu/vite';
import { defineConfig, runnerImport, type PluginOption } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { mendParquet } from './scripts/mend-parquet.js';
import { notices } from './scripts/notices.js';
import { ISOLATION_HEADERS } from './src/cli/isolation.ts';

/** A kernel imported as `?cpu` keeps its plain operators, which run five times faster than TypeGPU's. */
export const kernels = (): PluginOption => [typegpu({ exclude: /\?cpu$|node_modules/ }), mendParquet];

/** RUBRIC_LAB_DATA works in the development server as it does in `serve`. */
const dataMirror: PluginOption = {
  name: 'data-mirror',
  async configureServer(server) {
    const { module } = await runnerImport<typeof import('./src/cli/mirror')>('./src/cli/mirror.ts');
    server.middlewares.use(module.dataMirror());
  },
};

/**
 * The page runs only its own scripts and asks only its own host. Workers, which fetch data and models, are not bound by it.
 * Style attributes are KaTeX's; with no outside source allowed, they can fetch nothing.
 */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' blob:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on a host that sets no headers. The development server needs inline scripts. */
const contentPolicy: PluginOption = {
  name: 'content-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`),
};

const offline = VitePWA({
  manifest: false,
  injectRegister: false,
  strategies: 'injectManifest',
  srcDir: 'workers',
  filename: 'sw.ts',
  // Its build would print to standard output, where a command may be writing JSON.
  integration: { configureCustomSWViteBuild: (config) => void (config.logLevel = 'error') },
  injectManifest: {
    rollupFormat: 'iife',
    globPatterns: ['**/*.{html,js,css,svg,wasm,woff2,txt}'],
    // Large, and seldom needed. They are kept once they have been fetched.
    globIgnores: ['**/ort-wasm*', '**/*-{cyrillic,greek,vietnamese}*', '**/*threaded-simd*'],
  },
});

/** The Markdown parser's build for browsers decodes entities with `document`, which a worker lacks. Its plain build has a table. */
const ENTITIES = 'decode-named-character-reference';

// The service worker has a build of its own, and Vite adds its own helpers.
const { collect, emit } = notices(
  ['core', 'expiration', 'precaching', 'routing', 'strategies'].map((name) => `workbox-${name}`).concat('vite'),
);

export default defineConfig({
  base: './',
  resolve: { alias: { [ENTITIES]: createRequire(import.meta.url).resolve(ENTITIES) } },
  plugins: [react(), kernels(), dataMirror, contentPolicy, collect, emit, offline],
  server: { headers: ISOLATION_HEADERS },
  worker: { format: 'es', plugins: () => [kernels(), collect] },
  // Vite scans from the page only, and would reload it on meeting the worker's packages.
  optimizeDeps: { entries: ['index.html', 'workers/*.worker.ts'] },
  build: { outDir: 'dist/app', target: 'es2023', chunkSizeWarningLimit: 1500, assetsInlineLimit: 0 },
});
