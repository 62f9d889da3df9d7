import { range } from 'es-toolkit';
import type { CallOptions } from '../../../../workers/connection';
import { counted, listed } from '../../../core/format';
import { keyOf } from '../../../core/key';
import type { Result } from '../../../core/notebook';
import { MAX_SEED } from '../../../core/seeds';
import { spread } from '../../../core/spread';
import type { Segment } from '../../../engine/segments';
import type { Cell } from '../../open/cell';
import { defineOutput, resultOf, usedModel } from '../../open/output';
import type { Lab } from '../../stores/compute';
import { withLabs } from '../../stores/labs';
import { currentSetup, identitiesFor, isCostly } from '../../stores/models';
import type { CurveRecord } from './curves';
import { roundsOf, runnerOf } from './runner';
import type { RunCellSpec } from './spec';
import { segmentsOf, titleOf, variantKey } from './variants';

type SeedResult = Result<CurveRecord[]>;

const further = ({ seeds = 1 }: RunCellSpec): number => seeds - 1;

export const seedsAfter = (first: number, count: number): number[] =>
  range(count).map((step) => (first + step) % (MAX_SEED + 1));

/** Each variant, forks included, on each of the seeds that follow the cell's own. */
async function runSeeds(cell: Cell<RunCellSpec>, { signal, onProgress }: Required<CallOptions>): Promise<SeedResult[]> {
  const [{ spec }, { input: data, ref }, runner] = [cell.state, cell.requireData(), runnerOf(cell)];
  const last = runner.store.getState().total;
  const backend = await runner.backendOf(runner.variants[0]);
  const output = seedsOf(cell);
  const held = output.snapshots.flatMap((old) => (output.outdated(old) ? [] : output.resultsIn(old)));
  const known = new Map(held.map((result) => [keyOf(result?.recipe), result]));
  const runs = spec.variants.flatMap((written, index) =>
    seedsAfter(spec.seed + 1, further(spec)).map((seed) => {
      const segments = segmentsOf(spec, written).map((old): Segment => ({ ...old, spec: { ...old.spec, seed } }));
      const recipe = { kind: 'curves', data: ref, segments };
      return { label: `${titleOf(spec.variants, index)}, seed ${seed}`, recipe, result: known.get(keyOf(recipe)) };
    }),
  );
  const queue = runs.filter(({ result }) => !result);
  const train = async (lab: Lab, run: (typeof runs)[number], report: CallOptions['onProgress']): Promise<void> => {
    const { label, recipe } = run;
    const { segments } = recipe;
    const input = { data, segments, last, models: currentSetup() };
    const figures = await lab.call('curves', input, { signal, onProgress: report });
    const models = Object.assign(
      {},
      ...segments.map(({ spec }) => identitiesFor(spec.settings)),
    ) as SeedResult['models'];
    run.result = resultOf({ label, recipe, backend, models, figures });
  };
  const costly = Boolean(roundsOf(cell).kind.settings?.(cell).some(isCostly));
  if (queue.length > 0)
    await withLabs(backend, costly, (labs) =>
      spread(labs, queue, train, (progress) => void (progress.label || onProgress(progress))),
    );
  return runs.map(({ result }) => result as SeedResult);
}

/** A snapshot holds the first variant's further seeds, and then the second's. */
export const seedsOf = defineOutput<RunCellSpec, CurveRecord[]>({
  name: 'seeds',
  inputs: (spec) => ({
    settings: [spec.variants.map((written) => variantKey(spec, written)), spec.shared.rounds, further(spec)],
  }),
  describe: ({ spec }) => [
    listed(spec.variants.map((_, index) => titleOf(spec.variants, index))),
    `${counted(further(spec), 'seed')} after seed ${spec.seed}`,
  ],
  ready: (cell) => further(cell.state.spec) > 0 && roundsOf(cell).ready,
  automatic: () => true,
  settings: (cell) => roundsOf(cell).kind.settings?.(cell) ?? [],
  quote: (cell) => runnerOf(cell).quote(further(cell.state.spec)),
  compute: (cell, options): Promise<SeedResult[]> => runSeeds(cell, options),
  // The others take seconds to make again.
  isWork: usedModel,
});

/** For each variant, the rounds of each further seed. There are none until all have been run. */
export function furtherSeeds(cell: Cell<RunCellSpec>): CurveRecord[][][] {
  const { spec } = cell.state;
  const { results, stale } = seedsOf(cell).shown;
  const runs = stale || results.includes(undefined) ? [] : results.map((result) => result?.figures ?? []);
  return spec.variants.map((_, index) => runs.slice(index * further(spec), (index + 1) * further(spec)));
}
