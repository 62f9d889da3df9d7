/** About `count` round steps (1, 2, 2.5 or 5 times a power of ten) that cover the range. */
export function niceTicks(low: number, high: number, count = 4): number[] {
  const rough = (high - low || Math.abs(high) || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(first + 1, Math.ceil(high / step - 1e-9));
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

/** Where labels start along a line: each near its wish, none over another, and all within `from` and `to` if they fit. */
export function dodge(labels: { start: number; size: number }[], from: number, to: number): number[] {
  const order = [...labels.keys()].sort((a, b) => labels[a].start - labels[b].start);
  const starts = labels.map(({ start }) => start);
  for (const i of order) from = (starts[i] = Math.max(from, starts[i])) + labels[i].size;
  for (const i of order.reverse()) to = starts[i] = Math.min(starts[i], to - labels[i].size);
  return starts;
}

/** Runs have colours that no role has. No two share a dash, for those who cannot tell colours apart. */
export const SERIES_STYLES = ['6 4', undefined, '2 3', '12 4', '10 3 2 3', '1 6', '16 3 2 3 2 3', '4 8'].map(
  (dash, i) => ({
    colour: `var(--series-${i % 5})`,
    dash,
  }),
);

export const runColour = (place: number): string => SERIES_STYLES[place].colour;

const QUALITY = { colour: 'var(--policy)' };
const METRIC_STYLES: Record<string, { colour: string; dash?: string } | undefined> = {
  reward: { colour: 'var(--writer)', dash: '6 4' },
  quality: QUALITY,
  reference: QUALITY,
  exactMatch: QUALITY,
  probeShare: { colour: 'var(--adversary)', dash: '2 3' },
  zeroVarianceShare: { colour: 'var(--series-0)', dash: '10 3 2 3' },
  identicalGroupShare: { colour: 'var(--series-2)', dash: '1 5' },
};

/** How a metric is drawn among others of the same run. One without a style of its own takes it from its `place` there. */
export const metricStyle = (metric: string, place = 0): { colour: string; dash?: string } =>
  METRIC_STYLES[metric] ?? SERIES_STYLES[1 + place];
