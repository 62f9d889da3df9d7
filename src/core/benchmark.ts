import type { BackendInfo } from './backends';
import { count } from './format';

/** The usual size is AlpacaEval's 805 prompts, or HotpotQA's 1,039 training questions. Large is about ten times that. */
export const BENCHMARK_SIZES = { small: 80, large: 8000 } as const;
export type BenchmarkSize = keyof typeof BENCHMARK_SIZES;

export interface TimedSweep {
  seeds: number;
  steps: number;
}

export const TIMED_SWEEP: TimedSweep = { seeds: 8, steps: 100 };

export interface Timing {
  feature: string;
  seconds: number;
  /** The process's greatest memory meanwhile, where the host can tell. */
  bytes?: number;
}

export interface Throughput {
  name: string;
  stepsASecond: number;
  quality: number;
}

export interface BenchmarkReport extends Partial<Record<BenchmarkSize, Timing[]>> {
  backend: BackendInfo;
  /** The policy's step. Absent on a software adapter, whose speed says nothing of a GPU's. */
  race?: Throughput[];
  /** Present on WebGPU. */
  step?: { dispatches: number; readBacks: number };
}

export const NOT_MEASURED = 'not measured';

const seconds = (timing?: Timing): string => timing?.seconds.toFixed(timing.seconds < 1 ? 3 : 2) ?? NOT_MEASURED;

/** Growth is the large input's time over the small one's; 100 is in step with the input. */
export function featureRows({ small = [], large = [] }: BenchmarkReport): string[][] {
  const memory = [...small, ...large].some(({ bytes }) => bytes !== undefined);
  const megabytes = (timing?: Timing): string =>
    timing?.bytes === undefined ? NOT_MEASURED : count(Math.round(timing.bytes / 1e6));
  return [
    ['Feature', 'Small, s', 'Large, s', 'Growth', ...(memory ? ['Small, MB', 'Large, MB'] : [])],
    ...(small.length > 0 ? small : large).map(({ feature }) => {
      const pair = [small, large].map((timings) => timings.find((timing) => timing.feature === feature));
      const growth = pair[0] && pair[1] ? `${(pair[1].seconds / pair[0].seconds).toFixed(1)}×` : NOT_MEASURED;
      return [feature, ...pair.map(seconds), growth, ...(memory ? pair.map(megabytes) : [])];
    }),
  ];
}

export function throughputRows(throughputs: Throughput[] = []): string[][] {
  return [
    ['The policy’s step', 'Steps a second', 'Quality reached'],
    ...throughputs.map(({ name, stepsASecond, quality }) => [
      name,
      count(Math.round(stepsASecond)),
      quality.toFixed(4),
    ]),
  ];
}

export function describeBenchmark({ backend, step }: BenchmarkReport): string {
  const counts = step ? ` A policy step takes ${step.dispatches} dispatches and ${step.readBacks} read-back.` : '';
  return `${backend.reason}${counts}${backend.software ? ' Times on a software adapter say nothing of a GPU, and are not measured.' : ''}`;
}
