import { create } from 'zustand';
import type { BackendName } from '../../core/backends';
import { resolveSettings } from '../../core/settings';
import type { AlpacaExample, AlpacaRound, AlpacaSpec } from '../../lab/alpaca-run';
import { ALPACA_SETTINGS, PUBLISHED } from '../../methods/alpaca/description';
import { currentLab, isHalted, labOn, useCompute } from './compute';
import { useData } from './data';
import { createPlayback } from './playback';

interface AlpacaState {
  spec: AlpacaSpec;
  rounds: AlpacaRound[];
  backend?: BackendName;
}

export const useAlpaca = create<AlpacaState>(() => ({
  spec: { seed: PUBLISHED.seed, settings: resolveSettings(ALPACA_SETTINGS) },
  rounds: [],
}));

export function alpacaFiles(): Blob[] {
  const loaded = useData.getState().alpaca?.loaded;
  if (!loaded) throw new Error('Load the Alpaca data first.');
  return loaded.files;
}

async function extend(): Promise<void> {
  const { spec, rounds, backend: kept } = useAlpaca.getState();
  const backend = kept ?? (await currentLab()).info.name;
  const last = rounds.at(-1);
  const previous = last && { round: last.round, checkpoint: last.checkpoint };
  const round = await (await labOn(backend)).call('alpacaRound', { files: alpacaFiles(), spec, previous });
  // After a reset, this round belongs to a run that is gone.
  if (useAlpaca.getState().rounds === rounds) useAlpaca.setState({ rounds: [...rounds, round], backend });
}

export const alpacaPlayback = createPlayback({
  computed: () => useAlpaca.getState().rounds.length - 1,
  total: () => useAlpaca.getState().spec.settings.rounds,
  ready: () => !isHalted() && useData.getState().alpaca?.loaded !== undefined,
  extend,
  paceMs: 90,
});

export function resetAlpaca(change: Partial<AlpacaSpec> = {}): void {
  useAlpaca.setState(({ spec }) => ({ spec: { ...spec, ...change }, rounds: [], backend: undefined }));
  alpacaPlayback.getState().seek(0);
}

export async function fetchExample(round: AlpacaRound, example: number): Promise<AlpacaExample> {
  const { spec, backend = 'cpu' } = useAlpaca.getState();
  return (await labOn(backend)).call('alpacaExample', {
    files: alpacaFiles(),
    spec,
    checkpoint: round.checkpoint,
    example,
  });
}

useData.subscribe((sets, before) => {
  if (sets.alpaca?.loaded !== before.alpaca?.loaded) resetAlpaca();
});
// A run that has not trained yet has nothing to keep, and follows the chosen back end.
useCompute.subscribe(({ info }) => {
  const { rounds, backend } = useAlpaca.getState();
  if (info && info.name !== backend && rounds.length <= 1) resetAlpaca();
});
