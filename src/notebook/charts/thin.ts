/** The indices worth drawing in `columns` of width: each column's lowest and highest, and the edges of every gap. */
export function thin(values: (number | null)[], columns: number): number[] {
  const size = Math.max(1, Math.floor(values.length / columns));
  const kept = new Set([0, values.length - 1]);
  for (let start = 0; start < values.length; start += size) {
    let [low, high] = [-1, -1];
    for (let i = start; i < Math.min(values.length, start + size); i++) {
      const value = values[i];
      if (i > 0 && (value === null) !== (values[i - 1] === null)) kept.add(i - 1).add(i);
      if (value === null) continue;
      if (low < 0 || value < (values[low] as number)) low = i;
      if (high < 0 || value > (values[high] as number)) high = i;
    }
    if (low >= 0) kept.add(low).add(high);
  }
  return values.length > 0 ? [...kept].sort((a, b) => a - b) : [];
}

export interface Scales {
  x(value: number): number;
  y(value: number): number;
}

const COLUMNS = 200;

/** The stretches of a series that have values, thinned. */
function stretches(values: (number | null)[]): number[][] {
  const all: number[][] = [[]];
  for (const i of thin(values, COLUMNS)) {
    if (values[i] === null) all.push([]);
    else all[all.length - 1].push(i);
  }
  return all.filter(({ length }) => length > 0);
}

const point = ({ x, y }: Scales, round: number, value: number | null): string =>
  `${x(round).toFixed(1)},${y(value as number).toFixed(1)}`;

/** An SVG path that breaks at each null. */
export function linePath(values: (number | null)[], scales: Scales): string {
  return stretches(values)
    .map((rounds) => `M${rounds.map((round) => point(scales, round, values[round])).join('L')}`)
    .join('');
}

export function bandPath(lows: (number | null)[], highs: (number | null)[], scales: Scales): string {
  return stretches(highs)
    .map((rounds) => {
      const there = rounds.map((round) => point(scales, round, highs[round]));
      const back = rounds.toReversed().map((round) => point(scales, round, lows[round]));
      return `M${[...there, ...back].join('L')}Z`;
    })
    .join('');
}
