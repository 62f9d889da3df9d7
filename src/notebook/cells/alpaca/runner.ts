import { counted } from '../../../core/format';
import { perObject } from '../../../core/memo';
import { newId, type Computation, type DataRef } from '../../../core/notebook';
import { describeSettings, resolveSettings, type SettingValues } from '../../../core/settings';
import { CATALOG } from '../../../data/catalog/catalog';
import { ALPACA_SETTINGS } from '../../../methods/alpaca/description.meta';
import type { AlpacaRound, AlpacaSpec } from '../../../methods/alpaca/run';
import type { AlpacaRunRecipe } from '../../../storage/kinds/alpaca';
import type { Cell } from '../../open/cell';
import { defineOutput, resultOf } from '../../open/output';
import { chosenBackend, isHalted, labOn, useCompute } from '../../stores/compute';
import { useData } from '../../stores/data';
import { createPlayback, playToEnd } from '../../stores/playback';

export interface AlpacaRunSpec {
  seed: number;
  settings: SettingValues;
}

export type AlpacaCell = Cell<AlpacaRunSpec>;

export const ALPACA_DATA: DataRef = {
  name: 'alpaca',
  title: CATALOG.alpaca.title,
  checksum: CATALOG.alpaca.files[0].sha256,
};
export const isAlpacaRun = ({ kind }: Cell): boolean => kind === 'alpaca-run';

export function alpacaFiles(): Blob[] {
  const loaded = useData.getState().alpaca?.loaded;
  if (!loaded) throw new Error('Load the Alpaca data first.');
  return loaded.files;
}

export const hasAlpaca = (): boolean => useData.getState().alpaca?.loaded !== undefined;

export const alpacaRunOf = defineOutput<AlpacaRunSpec, AlpacaRound[]>({
  name: 'rounds',
  stepped: true,
  resumable: true,
  inputs: ({ seed, settings }) => ({ seed, settings }),
  describe: ({ spec }, [run]) => [
    `Alpaca, seed ${spec.seed}`,
    counted((run?.figures.length ?? 1) - 1, 'round'),
    ...describeSettings(spec.settings),
  ],
  ready: hasAlpaca,
  compute: async (cell, { signal }): Promise<undefined> => void (await playToEnd(playbackOf(cell), signal)),
  isWork: ({ figures }) => figures.length > 1,
});

export const runIn = (cell: AlpacaCell): Computation<AlpacaRunRecipe, AlpacaRound[]> | undefined =>
  alpacaRunOf(cell).result as Computation<AlpacaRunRecipe, AlpacaRound[]> | undefined;

export function specOf(cell: AlpacaCell): AlpacaSpec {
  const { seed, settings } = cell.state.spec;
  return runIn(cell)?.recipe.spec ?? { seed, settings: resolveSettings(ALPACA_SETTINGS, settings) };
}

async function extend(cell: AlpacaCell): Promise<void> {
  const output = alpacaRunOf(cell);
  if (output.shown.results.length === 0) output.begin([newId()]);
  const keyNow = (): string => output.shown.snapshot?.keys[0] ?? '';
  const [key, run, spec] = [keyNow(), runIn(cell), specOf(cell)];
  const backend = run?.backend ?? (await chosenBackend('fewSeeds'));
  const last = run?.figures.at(-1);
  const previous = last && { round: last.round, checkpoint: last.checkpoint };
  const round = await (await labOn(backend)).call('alpacaRound', { files: alpacaFiles(), spec, previous });
  // After a reset or a change of setting, this round belongs to a run that is no longer on show.
  if (keyNow() !== key) return;
  if (run) return output.append(key, round);
  const recipe = { kind: 'alpaca-run', data: ALPACA_DATA, spec };
  output.save(key, resultOf({ label: `Alpaca, seed ${spec.seed}`, recipe, backend, figures: [round] }));
}

export const playbackOf = perObject((cell: AlpacaCell) =>
  createPlayback({
    computed: () => (runIn(cell)?.figures.length ?? 0) - 1,
    total: () => specOf(cell).settings.rounds,
    ready: () => !isHalted() && hasAlpaca(),
    extend: () => extend(cell),
    paceMs: 250,
  }),
);

export function start(cell: AlpacaCell): void {
  const { seek, pause } = playbackOf(cell).getState();
  const toLast = (): void => seek(Math.max(0, (runIn(cell)?.figures.length ?? 0) - 1));
  const output = alpacaRunOf(cell);
  let shown = output.shown.snapshot?.id;
  cell.onStop(
    cell.store.subscribe(() => shown !== (shown = output.shown.snapshot?.id) && toLast()),
    useData.subscribe((sets, before) => sets.alpaca?.loaded !== before.alpaca?.loaded && toLast()),
    // A run that has not trained yet has nothing to lose, and follows the chosen back end.
    useCompute.subscribe(({ info }) => {
      const run = runIn(cell);
      if (info && run?.figures.length === 1 && info.name !== run.backend) output.reset();
      else if (info && !run) toLast();
    }),
    pause,
  );
  toLast();
}
