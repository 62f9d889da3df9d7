import { dts } from 'rolldown-plugin-dts';
import { defineConfig } from 'vite';

// The library's types in one file, since the installed package has no dependency to take any from.
export default defineConfig({
  plugins: [dts({ emitDtsOnly: true })],
  publicDir: false,
  oxc: { exclude: [/\.js$/, /\.d\.[cm]?ts$/] },
  ssr: { noExternal: true },
  build: { ssr: 'src/cli/library.ts', outDir: 'dist/types' },
});
