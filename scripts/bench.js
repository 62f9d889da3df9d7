// Node 20 cannot run TypeScript, so Vite loads the benchmark.
import { runnerImport } from 'vite';

const { module } = await runnerImport('./bench/main.ts');
await module.main(process.argv.slice(2));
