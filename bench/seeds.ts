import { range, sumBy } from 'es-toolkit';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Profiler } from 'node:inspector';
import { table } from '../src/cli/output';
import { percent } from '../src/core/format';
import { mean } from '../src/core/statistics';
import type { RunReport } from '../src/engine/run-seeds';
import { withFormerDefaults } from '../src/storage/migrations/pin-defaults.meta';
import { forgetReadings, runJson } from './harness';
import { releasedCli } from './released';

const OURS = 'dist/cli/main.js';
const RUN = ['run', 'dynamic-rubric', '--data', 'alpaca-eval', '--backend', 'cpu', '--json'];
const sets = (settings: object): string[] =>
  Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

interface Timed {
  seconds: number;
  quality?: number;
}

/** A whole process, with an empty cache. */
function timed(main: string, args: string[]): Timed {
  forgetReadings();
  const started = performance.now();
  const { runs } = runJson<RunReport>('node', [main, ...RUN, ...args]);
  return {
    seconds: (performance.now() - started) / 1000,
    quality: mean(runs.map(({ rounds }) => rounds.at(-1)?.quality ?? NaN)),
  };
}

/** The shares of one seed's time, with its reading cached, that go to WebAssembly kernels and to collecting garbage. */
function profile(): string[] {
  const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  try {
    runJson('node', ['--cpu-prof', `--cpu-prof-dir=${folder}`, '--cpu-prof-name=run', OURS, ...RUN]);
    const { nodes } = JSON.parse(readFileSync(join(folder, 'run'), 'utf8')) as Profiler.Profile;
    const samples = (pattern: RegExp): number =>
      sumBy(nodes, ({ callFrame, hitCount = 0 }) => (pattern.test(callFrame.functionName) ? hitCount : 0));
    return [/^wasm-function/, /garbage collector/].map((pattern) => percent(samples(pattern) / samples(/^/), 0));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const toRoundZero = (main: string): Timed => ({
  seconds: Math.min(
    ...range(3).map(() => runJson<number>('node', ['bench/round-zero.js', join(main, '../library.js')])),
  ),
});

/** For each piece of work, version 0.2.0 and then this one. */
function timeAll(): [string, Timed, Timed][] {
  const [old, eight] = [releasedCli(), ['--seeds', '0-7']];
  forgetReadings();
  // These stop before they have read the training prompts, and so leave the cache empty. A whole run fills it.
  const [startBefore, startNow] = [old, OURS].map(toRoundZero);
  const released = timed(old, eight);
  return [
    ['8 seeds, default settings', released, timed(OURS, eight)],
    [
      '8 seeds, with the defaults of 0.2.0',
      released,
      timed(OURS, [...eight, ...sets(withFormerDefaults('dynamic-rubric', {}))]),
    ],
    ['One seed, default settings', timed(old, []), timed(OURS, [])],
    ['To round 0', startBefore, startNow],
    ['To round 0, cached', toRoundZero(old), toRoundZero(OURS)],
  ];
}

const faster = (a: Timed, b: Timed): Timed => (a.seconds < b.seconds ? a : b);

/** DynamicRubric on AlpacaEval, beside version 0.2.0. A shared machine's speed drifts, so each time is the faster of two passes. */
export async function benchSeeds(): Promise<void> {
  const [first, second] = [timeAll(), timeAll()];
  const work = first.map(
    ([name, before, now], i) => [name, faster(before, second[i][1]), faster(now, second[i][2])] as const,
  );
  const rows = work.map(([name, before, now]) => [
    name,
    ...[before, now].map(({ seconds }) => seconds.toFixed(1)),
    `${(before.seconds / now.seconds).toFixed(2)}×`,
    ...[before, now].map(({ quality }) => quality?.toFixed(3) ?? ''),
  ]);
  console.log(table([['', '0.2.0, s', 'Now, s', 'Speed', '0.2.0, quality', 'Now, quality'], ...rows]));
  const [kernels, garbage] = profile();
  console.log(`\nOf one seed's time, ${kernels} is in kernels and ${garbage} goes to collecting garbage.`);
}
