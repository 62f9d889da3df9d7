import { create } from 'zustand';
import { parseSeeds } from '../../core/seeds';
import type { AlpacaSweep, SeedResult } from '../../lab/alpaca-sweep';
import { PUBLISHED } from '../../methods/alpaca/description';
import { alpacaFiles, useAlpaca } from './alpaca';
import { currentLab } from './compute';
import { runTask, type Task } from './task';

export const REPAIRS = [
  { label: 'Neither repair', wordPairs: false, matchedArms: false },
  { label: 'See word order', wordPairs: true, matchedArms: false },
  { label: 'Match the arms', wordPairs: false, matchedArms: true },
  { label: 'Both repairs', wordPairs: true, matchedArms: true },
];

interface SweepState {
  seeds: string;
  /** `marked` is the published seed, run apart if need be, so that it never joins a sweep that left it out. */
  sweep?: AlpacaSweep & { marked: SeedResult };
  sweepTask: Task;
  /** In the order of REPAIRS. */
  repairs?: AlpacaSweep[];
  repairsTask: Task;
}

export const useSweeps = create<SweepState>(() => ({ seeds: '0-199', sweepTask: {}, repairsTask: {} }));

export function runSweep(): Promise<void> {
  return runTask(
    (sweepTask) => useSweeps.setState({ sweepTask }),
    async (options) => {
      const seeds = parseSeeds(useSweeps.getState().seeds);
      const input = { files: alpacaFiles(), settings: useAlpaca.getState().spec.settings };
      const { lab } = await currentLab();
      const sweep = await lab.call('alpacaSweep', { ...input, seeds }, options);
      const marked =
        sweep.runs.find(({ seed }) => seed === PUBLISHED.seed) ??
        (await lab.call('alpacaSweep', { ...input, seeds: [PUBLISHED.seed] }, { signal: options.signal })).runs[0];
      useSweeps.setState({ sweep: { ...sweep, marked } });
    },
  );
}

export function runRepairs(): Promise<void> {
  return runTask(
    (repairsTask) => useSweeps.setState({ repairsTask }),
    async ({ signal, onProgress }) => {
      const seeds = parseSeeds(useSweeps.getState().seeds);
      const { settings } = useAlpaca.getState().spec;
      const { lab } = await currentLab();
      const repairs: AlpacaSweep[] = [];
      for (const { wordPairs, matchedArms } of REPAIRS) {
        const input = { files: alpacaFiles(), settings: { ...settings, wordPairs, matchedArms }, seeds };
        repairs.push(
          await lab.call('alpacaSweep', input, {
            signal,
            onProgress: ({ done, total }) =>
              onProgress({ done: repairs.length * total + done, total: REPAIRS.length * total }),
          }),
        );
      }
      useSweeps.setState({ repairs });
    },
  );
}
