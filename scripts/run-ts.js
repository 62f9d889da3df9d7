// Node 20 cannot run TypeScript, so Vite loads the file, and its `main` gets the other arguments.
import { createServer } from 'vite';

const [file, ...args] = process.argv.slice(2);
const vite = await createServer({
  configFile: false,
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, ws: false, watch: null },
});
try {
  await (await vite.ssrLoadModule(`./${file}`)).main(args);
} finally {
  await vite.close();
}
