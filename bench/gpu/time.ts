// Times one piece of work on one back end, and prints its seconds: BACKEND alpaca SEEDS, or BACKEND language [small].
import { timeAlpaca, timeDecoder } from '../../src/benchmark/workloads';
import { openNodeBackend } from '../../src/cli/compute-host';
import type { BackendName } from '../../src/core/backends';

const TINY = { width: 64, innerWidth: 128, vocabulary: 256, heads: 1, keyHeads: 1 };

const [name, work, size] = process.argv.slice(2);
const backend = await openNodeBackend(name as BackendName);
if (work === 'alpaca') console.log(await timeAlpaca(backend, Number(size)));
else {
  const { writing, learning } = await timeDecoder(backend, size ? TINY : {});
  console.log(1000 * (writing + learning));
}
// Dawn keeps the event loop alive.
process.stdout.write('', () => process.exit());
