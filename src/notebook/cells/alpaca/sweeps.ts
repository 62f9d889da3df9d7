import { attempt } from 'es-toolkit';
import type { Progress } from '../../../core/job';
import type { Result } from '../../../core/notebook';
import { parseSeeds } from '../../../core/seeds';
import { describeSettings, resolveSettings } from '../../../core/settings';
import { sum } from '../../../core/statistics';
import {
  ALPACA_SETTINGS,
  sweepWorkload,
  type AlpacaSettings,
  type TieRule,
} from '../../../methods/alpaca/description.meta';
import type { AlpacaSweep } from '../../../methods/alpaca/sweep';
import type { SweepRecipe } from '../../../storage/kinds/alpaca';
import type { Cell } from '../../open/cell';
import { defineOutput, resultOf, type Inputs, type Output } from '../../open/output';
import { chosenBackend, labOn } from '../../stores/compute';
import { ALPACA_DATA, alpacaFiles, hasAlpaca, type AlpacaRunSpec } from './runner';

export interface SweepSpec {
  seeds: string;
  /** It chooses among counts that are all computed, so changing it makes nothing stale. */
  tieRule?: TieRule;
}

export type SweepCell = Cell<SweepSpec>;

export const tieRuleOf = (cell: SweepCell): TieRule => cell.state.spec.tieRule ?? 'shared';

/** A sweep as a cell varies it. */
type Sweep = Pick<SweepRecipe, 'settings' | 'seeds'> & { label: string };

function seedsOf(typed: string): number[] | undefined {
  return attempt(() => parseSeeds(typed))[1] ?? undefined;
}

/** An output of several sweeps, under the settings of the nearest Alpaca run. The first has the cell's seeds. */
export function defineSweeps(
  title: string,
  sweepsOf: (settings: AlpacaSettings, seeds: number[]) => Sweep[],
): (cell: SweepCell) => Output<SweepSpec, AlpacaSweep> {
  const settingsOf = (source: unknown): AlpacaSettings =>
    resolveSettings(ALPACA_SETTINGS, (source as AlpacaRunSpec | undefined)?.settings);
  const essence = ({ settings, seeds }: Partial<Sweep>): Inputs => ({
    'run’s settings': resolveSettings(ALPACA_SETTINGS, settings),
    seeds,
  });
  return defineOutput({
    name: 'sweeps',
    inputs: ({ seeds }, source) => essence(sweepsOf(settingsOf(source), seedsOf(seeds) ?? [])[0]),
    recorded: ({ recipe }) => recipe && essence(recipe as SweepRecipe),
    describe: ({ spec, source }) => [
      title,
      `seeds ${spec.seeds}`,
      ...describeSettings((source as AlpacaRunSpec | undefined)?.settings),
    ],
    ready: hasAlpaca,
    async compute({ state: { spec, source } }, { signal, onProgress }) {
      const sweeps = sweepsOf(settingsOf(source?.spec), parseSeeds(spec.seeds));
      const total = sum(sweeps.map(({ seeds }) => seeds.length));
      const results: Result<AlpacaSweep, SweepRecipe>[] = [];
      for (const { label, settings, seeds } of sweeps) {
        const before = sum(results.map(({ figures }) => figures.runs.length));
        const report = ({ done }: Progress): void => onProgress({ done: before + done, total, label: 'runs' });
        const lab = await labOn(await chosenBackend(sweepWorkload(seeds)));
        const figures = await lab.call(
          'alpacaSweep',
          { files: alpacaFiles(), settings, seeds },
          { signal, onProgress: report },
        );
        const recipe = { kind: 'alpaca-sweep', data: ALPACA_DATA, settings, seeds };
        results.push(resultOf({ label, recipe, backend: figures.backend, figures }));
      }
      return results;
    },
  });
}
