import { count, counted } from './format';

export interface Difference {
  /** Such as `[3].metrics.quality`. */
  figure: string;
  saved: unknown;
  recomputed: unknown;
}

/** What came of computing one saved result again. */
export interface Replayed {
  label: string;
  /** `not comparable`: it was made on another back end or version, where rounding can change a sample. */
  outcome: 'same' | 'differs' | 'not comparable' | 'not replayed';
  reason?: string;
  figures: number;
  differing: number;
  /** The first few. */
  differences: Difference[];
}

export function describeReplayed({ outcome, reason, figures, differing }: Replayed): string {
  if (outcome === 'not replayed') return `Not replayed. ${reason}`;
  const tally =
    differing > 0
      ? `${count(differing)} of ${counted(figures, 'figure')} differ.`
      : `All ${counted(figures, 'figure')} are the same.`;
  return outcome === 'not comparable' ? `Not comparable. ${reason} ${tally}` : tally;
}

export function differenceRows({ differences }: Replayed): string[][] {
  const shown = (value: unknown): string => JSON.stringify(value).slice(0, 50);
  return [
    ['Figure', 'Saved', 'Computed now'],
    ...differences.map(({ figure, saved, recomputed }) => [figure, shown(saved), shown(recomputed)]),
  ];
}

export function summariseReplay(all: Replayed[]): string {
  if (all.length === 0) return 'There is nothing to replay: no cell has a computed result.';
  const having = (outcome: Replayed['outcome']): number =>
    all.filter((replayed) => replayed.outcome === outcome).length;
  if (having('same') === all.length)
    return `Every figure is reproduced, in ${count(all.length)} of ${counted(all.length, 'result')}.`;
  return `Results reproduced: ${having('same')}. Differing: ${having('differs')}. Not comparable: ${having('not comparable')}. Not replayed: ${having('not replayed')}.`;
}
