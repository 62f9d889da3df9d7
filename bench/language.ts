import { build } from 'vite';
import { askPython, ensureLanguageModel, ensureWeights, LANGUAGE_MODEL } from '../scripts/models/index.js';
import { table } from '../src/cli/output';
import { nodeThreads } from '../src/cli/threads';
import { byteSize, counted } from '../src/core/format';
import { runJson } from './harness';
import type { Time, Timing, Work } from './language-work';

/** `ours` is our time with as many threads. */
type Row = [name: string, time: Time, ours: Time, bytes: number];

const BUILT = '.cache/language-bench';

export async function benchLanguage(): Promise<void> {
  await ensureLanguageModel(LANGUAGE_MODEL, []);
  const work: Work = {
    folder: await ensureWeights(),
    prompts: ['Why is the sky blue?', 'How does a refrigerator keep food cold?'],
    groupSize: 8,
    tokens: 32,
    kl: 0.01,
    trainedBlocks: 6,
    loraRank: 8,
    loraAlpha: 16,
  };
  // Built as the command line is, since that is the code that people run.
  await build({
    configFile: 'vite.cli.config.ts',
    logLevel: 'warn',
    build: { outDir: BUILT, rolldownOptions: { input: ['bench/language-work.ts'] } },
  });
  const [sampling, steps]: Row[][] = [[], []];
  for (const threads of new Set([nodeThreads().count, 1])) {
    const env = { ...process.env, RUBRIC_LAB_THREADS: String(threads) };
    const inNode = (...device: string[]): Timing =>
      runJson('node', [`${BUILT}/language-work.js`, JSON.stringify(work), ...device], env);
    const ours = inNode() as Required<Timing>;
    const gpu = ours.backend === 'webgpu';
    const on = (runtime: string): string => (gpu ? 'GPU' : `${runtime}, ${counted(threads, 'thread')}`);
    sampling.push([`Rubric Lab, ${on('WebAssembly')}`, ours.sampling, ours.sampling, ours.bytes]);
    steps.push([`Rubric Lab, ${on('WebAssembly')}`, ours.step, ours.step, ours.bytes]);
    for (const [device, runtime] of Object.entries(gpu ? { webgpu: '' } : { wasm: 'WebAssembly', cpu: 'native' })) {
      const js = inNode(device);
      sampling.push([`transformers.js, ${on(runtime)}`, js.sampling, ours.sampling, js.bytes]);
    }
    const trl = (await askPython(new URL('./grpo_trl.py', import.meta.url), [
      JSON.stringify({ ...work, threads, gpu, steps: 2 }),
    ])) as { step: Time; bytes: number; device: string };
    const where = trl.device === 'cpu' ? counted(threads, 'thread') : `${trl.device}, bf16`;
    steps.push([`TRL’s GRPOTrainer, ${where}`, trl.step, ours.step, trl.bytes]);
    if (gpu) break;
  }

  console.log(`${LANGUAGE_MODEL}, computed in 32 bits, answers of ${work.tokens} tokens\n`);
  console.log(`${show(`Sampling a group of ${work.groupSize}`, sampling)}\n`);
  console.log(show(`A GRPO step: ${work.prompts.length} groups, top ${work.trainedBlocks} blocks, with KL`, steps));
}

const profileOf = ({ seconds, kernels = {} }: Time): string =>
  Object.entries(kernels)
    .map(([name, spent]) => `${name} ${Math.round((100 * spent) / seconds)}%`)
    .join(', ');

function show(title: string, rows: Row[]): string {
  return table([
    [title, 'Seconds', 'CPU s', 'Our speed against it', 'Peak memory, less any GPU’s', 'In kernels'],
    ...rows.map(([label, time, ours, bytes]) => [
      label,
      time.seconds.toFixed(2),
      time.cpuSeconds.toFixed(1),
      time === ours ? '' : `${(time.seconds / ours.seconds).toFixed(2)}×`,
      byteSize(bytes),
      profileOf(time),
    ]),
  ]);
}
