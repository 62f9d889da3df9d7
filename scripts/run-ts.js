// Node 20 cannot run TypeScript, so Vite loads the file, and its `main` gets the other arguments.
import { runnerImport } from 'vite';

const [file, ...args] = process.argv.slice(2);
await (await runnerImport(`./${file}`)).module.main(args);
