// A short piece of each kind of work that may run on a GPU. `auto` chooses by them.
import { range } from 'es-toolkit';
import type { Backend } from '../compute/backend';
import type { Workload } from '../core/backends';
import { createJob } from '../core/job';
import { resolveSettings } from '../core/settings';
import type { DecoderConfig } from '../data/model-files/decoder-config';
import { dataAs, readData } from '../data/sources';
import { planOf } from '../engine/plan';
import { Run } from '../engine/run';
import { ALPACA_SETTINGS, MANY_SEEDS } from '../methods/alpaca/description.meta';
import { measureSpeed, type Speed } from '../models/llm/decoder/speed';
import { NO_SERVICES } from '../models/services';
import { generatedInstructions } from './inputs';

const SMOLLM2_135M: DecoderConfig = {
  layers: 30,
  width: 576,
  innerWidth: 1536,
  vocabulary: 49_152,
  heads: 9,
  keyHeads: 3,
  headSize: 64,
  epsilon: 1e-5,
  context: 8192,
  frequencies: range(32).map((i) => 100_000 ** (-i / 32)),
  tied: true,
  biased: false,
  normsHeads: false,
};

/** Sampling 8 answers and a GRPO update on them, with the shape of the default language model. */
export const timeDecoder = (backend: Backend, changes?: Partial<DecoderConfig>): Promise<Speed> =>
  measureSpeed(backend, { ...SMOLLM2_135M, ...changes }, { trainedBlocks: 6, loraRank: 8, loraAlpha: 16 }, 8, 0.04);

/** The seconds that a sweep spends in training, transfers included. */
export async function timeAlpaca(backend: Backend, seeds: number, rounds?: number): Promise<number> {
  const { sweepAlpaca } = await import('../methods/alpaca/sweep');
  const settings = resolveSettings(ALPACA_SETTINGS, rounds ? { rounds } : {});
  const rows = generatedInstructions(settings.trainExamples + settings.testExamples);
  // The first sweep compiles the kernel.
  await sweepAlpaca(backend, rows, { ...settings, rounds: 1 }, [0], createJob());
  return (await sweepAlpaca(backend, rows, settings, range(seeds), createJob())).trainingSeconds;
}

async function timeRound(backend: Backend): Promise<number> {
  const job = createJob();
  const pool = dataAs(await readData({ name: 'starter' }, job), ['pool']);
  const plan = planOf({ method: 'dynamic-rubric', seed: 0, settings: { steps: 4 } });
  const run = await Run.open({ backend, services: NO_SERVICES }, { ...pool, rows: pool.rows.slice(0, 10) }, plan, job);
  return run.use(async () => {
    // Round 0 only evaluates, and round 1 compiles.
    await run.finishRound(job);
    await run.finishRound(job);
    const started = performance.now();
    await run.finishRound(job);
    return (performance.now() - started) / 1000;
  });
}

const SECONDS: Record<Workload, (backend: Backend) => Promise<number>> = {
  compact: timeRound,
  large: (backend) => timeDecoder(backend).then(({ writing, learning }) => writing + learning),
  fewSeeds: (backend) => timeAlpaca(backend, 1),
  manySeeds: (backend) => timeAlpaca(backend, MANY_SEEDS),
};

/** Milliseconds for what WORKLOADS names, on the back end that is running. */
export const timeWorkload = async (backend: Backend, workload: Workload): Promise<number> =>
  1000 * (await SECONDS[workload](backend));
