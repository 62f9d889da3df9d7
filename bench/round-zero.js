// Prints the seconds that the library at a given path takes to reach round 0 on AlpacaEval, from the start of the process.
import { pathToFileURL } from 'node:url';

/** Every version reports once for each prompt that it splits, and next once round 0 is over. */
const PROMPTS = 805;

const { run } = await import(pathToFileURL(process.argv[2]).href);
let reports = 0;
await run('dynamic-rubric', {
  data: 'alpaca-eval',
  backend: 'cpu',
  onProgress(_, task = 'Training') {
    if (task !== 'Training' || ++reports <= PROMPTS) return;
    console.log(process.uptime());
    process.exit();
  },
});
