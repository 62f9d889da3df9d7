import { availableParallelism } from 'node:os';
import { build } from 'vite';
import { askPython, ensureLanguageModel, ensureWeights, LANGUAGE_MODEL } from '../scripts/models/index.js';
import { table } from '../src/cli/output';
import { byteSize } from '../src/core/format';
import { runJson } from './harness';
import type { Timing, Work } from './language-work';

type Row = [name: string, seconds: number, bytes: number];

const BUILT = '.cache/language-bench';

export async function benchLanguage(): Promise<void> {
  await ensureLanguageModel();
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
    build: { ssr: 'bench/language-work.ts', outDir: BUILT },
  });
  const inNode = (...args: string[]): Timing =>
    runJson('node', [`${BUILT}/language-work.js`, JSON.stringify(work), ...args]);
  const ours = inNode();
  const gpu = ours.backend === 'webgpu';
  const name = `Rubric Lab, ${gpu ? 'WebGPU' : 'WebAssembly, 1 thread'}`;
  const sampling: Row[] = [[name, ours.sampling, ours.bytes]];
  const steps: Row[] = [[name, ours.step ?? NaN, ours.bytes]];
  if (!gpu) {
    const js = inNode('1', 'wasm');
    sampling.push(['transformers.js, WebAssembly, 1 thread', js.sampling, js.bytes]);
  }
  for (const threads of new Set([gpu ? availableParallelism() : 1, availableParallelism()])) {
    const on = `native, ${threads} thread${threads > 1 ? 's' : ''}`;
    const js = inNode(String(threads), gpu ? 'webgpu' : 'cpu');
    sampling.push([`transformers.js, ${gpu ? 'WebGPU' : on}`, js.sampling, js.bytes]);
    // The first step warms up.
    const trl = (await askPython(new URL('./grpo_trl.py', import.meta.url), [
      JSON.stringify({ ...work, threads, gpu, steps: 2 }),
    ])) as { seconds: number[]; bytes: number; device: string };
    steps.push([`TRL GRPOTrainer, ${trl.device === 'cpu' ? on : `${trl.device}, bf16`}`, trl.seconds[1], trl.bytes]);
  }

  const show = (title: string, rows: Row[]): string =>
    table([
      [title, 'Seconds', 'Our speed against it', 'Peak memory, less any GPU’s'],
      ...rows.map(([label, seconds, bytes]) => [
        label,
        seconds.toFixed(2),
        `${(seconds / rows[0][1]).toFixed(2)}×`,
        byteSize(bytes),
      ]),
    ]);
  console.log(`${LANGUAGE_MODEL}, fp32, answers of ${work.tokens} tokens\n`);
  console.log(`${show(`Sampling a group of ${work.groupSize}`, sampling)}\n`);
  console.log(show(`A GRPO step: ${work.prompts.length} groups, top ${work.trainedBlocks} blocks, with KL`, steps));
}
