// Runs the command line from a checkout.
import { refresh } from './build.js';

await refresh(['serve', 'classroom'].includes(process.argv[2]) ? ['cli', 'app'] : ['cli']);
// npm runs scripts in the checkout's root; file arguments are relative to where the person stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli/main.js');
