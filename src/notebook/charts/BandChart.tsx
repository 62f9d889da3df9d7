import { extent } from 'd3-array';
import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { plainInterval } from '../../core/format';
import type { Interval } from '../../core/interval';
import { niceTicks, SERIES_STYLES } from './axes';
import { ChartFrame } from './ChartFrame';
import { axisOver, Plot, roundsAxis } from './Plot';
import { bandPath, linePath } from './thin';

interface Props {
  title: string;
  help: string;
  /** What the vertical axis measures. */
  measure?: string;
  /** `bands` is by round. Those past the last style are drawn as thin grey lines. */
  series: { label: string; bands: (Interval | null)[] }[];
}

export function BandChart({ title, help, measure, series }: Props): ReactNode {
  const rounds = Math.max(...series.map(({ bands }) => bands.length));
  const edge = (bands: (Interval | null)[], side: number): (number | null)[] =>
    bands.map((band) => band && band.mean + side * (band.margin ?? 0));
  const [styled, rest] = [series.slice(0, SERIES_STYLES.length), series.slice(SERIES_STYLES.length)];
  // The axis covers every band, since one that it cut off would look narrower than it is.
  const [low = 0, high = 1] = extent(
    [
      ...styled.flatMap(({ bands }) => [edge(bands, -1), edge(bands, 1)]),
      ...rest.map(({ bands }) => edge(bands, 0)),
    ].flatMap((line) => extent(line, (value) => value)),
    (value) => value,
  );
  const ticks = niceTicks(low, high, 5);

  return (
    <ChartFrame
      title={title}
      help={help}
      legend={[
        ...styled.map(({ label }, i) => ({ label, ...SERIES_STYLES[i] })),
        ...(rest.length > 0
          ? [{ label: `${rest.length} more, named in the table`, colour: 'var(--line-strong)' }]
          : []),
      ]}
      table={() => [
        ['Round', ...series.map(({ label }) => label)],
        ...range(rounds).map((round) => [String(round), ...series.map(({ bands }) => plainInterval(bands[round]))]),
      ]}
    >
      <Plot
        tall
        title={title}
        x={{ ...roundsAxis(rounds - 1), label: 'Round' }}
        y={{ ...axisOver(ticks), label: measure }}
        draw={(scales) => (
          <>
            <path className="line faint" d={rest.map(({ bands }) => linePath(edge(bands, 0), scales)).join('')} />
            {styled.map(({ label, bands }, i) => (
              <g key={label}>
                <path
                  d={bandPath(edge(bands, -1), edge(bands, 1), scales)}
                  fill={SERIES_STYLES[i].colour}
                  fillOpacity={0.13}
                />
                <path
                  className="line"
                  d={linePath(edge(bands, 0), scales)}
                  stroke={SERIES_STYLES[i].colour}
                  strokeDasharray={SERIES_STYLES[i].dash}
                />
              </g>
            ))}
          </>
        )}
      />
    </ChartFrame>
  );
}
