// Line charts with error bars, side by side in one SVG for the docs. The page's own charts need a browser.
import type { Interval } from '../src/core/interval';
import { niceTicks, SERIES_STYLES } from '../src/notebook/charts/axes';

export interface Panel {
  title: string;
  axis: string;
  /** Evenly spaced. */
  places: number[];
  /** [places][series]. */
  values: Interval[][];
}

const PANEL = { width: 440, left: 56, right: 424, top: 88, bottom: 300 };
const HEIGHT = 350;
const COLOURS = ['#0072b2', '#d55e00', '#444444'];
/** Series stand this far apart at each place, so that their bars do not hide each other. */
const APART = 6;

const text = (x: number, y: number, words: string | number, anchor = 'middle', weight = 400): string =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" font-weight="${weight}">${words}</text>`;
const stroke = (path: string, colour: string, width = 1, dash = 'none'): string =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dash}"/>`;
const seriesLine = (path: string, series: number): string =>
  stroke(path, COLOURS[series], 2, SERIES_STYLES[1 + series].dash);

function draw({ title, axis, places, values }: Panel): string[] {
  const { left, right, top, bottom } = PANEL;
  const ends = values.flat().flatMap(({ mean, margin }) => [mean - (margin ?? 0), mean + (margin ?? 0)]);
  const ticks = niceTicks(Math.min(0, ...ends), Math.max(0, ...ends), 7);
  const x = (place: number): number => Math.round(left + ((place + 0.5) / places.length) * (right - left));
  const y = (value: number): number =>
    Math.round(bottom - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (bottom - top));
  return [
    text(left, top - 14, title, 'start', 600),
    text((left + right) / 2, bottom + 40, axis),
    ...places.map((place, i) => text(x(i), bottom + 20, place.toLocaleString('en'))),
    ...ticks.flatMap((tick) => [
      stroke(`M${left} ${y(tick)}H${right}`, tick === 0 ? '#888888' : '#e4e4e4'),
      text(left - 8, y(tick) + 4, String(tick).replace('-', '−'), 'end'),
    ]),
    ...values[0].flatMap((_, series, all) => {
      const points = values.map((at, i) => ({ ...at[series], across: x(i) + APART * (series - (all.length - 1) / 2) }));
      const bars = points.map(
        ({ across, mean, margin }) => `M${across} ${y(mean - (margin ?? 0))}V${y(mean + (margin ?? 0))}`,
      );
      return [
        stroke(bars.join(''), COLOURS[series]),
        seriesLine(`M${points.map(({ across, mean }) => `${across} ${y(mean)}`).join('L')}`, series),
      ];
    }),
  ];
}

export function intervalCharts(title: string, series: string[], panels: Panel[]): string {
  const width = panels.length * PANEL.width;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${HEIGHT}" font-family="Helvetica, Arial, sans-serif" font-size="13">`,
    `<rect width="${width}" height="${HEIGHT}" fill="white"/>`,
    text(16, 22, title, 'start', 600),
    ...series.flatMap((name, i) => {
      const start = 16 + (i * width) / series.length;
      return [seriesLine(`M${start} 42h28`, i), text(start + 34, 46, name, 'start')];
    }),
    ...panels.flatMap((panel, i) => [`<g transform="translate(${i * PANEL.width})">`, ...draw(panel), '</g>']),
    '</svg>\n',
  ].join('\n');
}
