import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { signed, signedInterval } from '../../core/format';
import type { Interval } from '../../core/interval';
import { niceTicks } from './axes';
import { ChartFrame } from './ChartFrame';
import { axisOver, Plot, type Frame } from './Plot';

interface Props {
  gains: number[];
  interval: Interval;
  marked: { label: string; gain: number };
  /** The step between possible gains. Bins are whole multiples of it, or some would catch more values than others. */
  grain: number;
}

export function GainHistogram({ gains, interval, marked, grain }: Props): ReactNode {
  const low = Math.min(0, marked.gain, ...gains);
  const high = Math.max(0, marked.gain, ...gains);
  const width = grain * (2 * Math.floor((high - low) / grain / 50) + 1);
  const binOf = (gain: number): number => Math.round(gain / width);
  const bins = range(binOf(high) - binOf(low) + 1).map((i) => i + binOf(low));
  const counts = bins.map((bin) => gains.filter((gain) => binOf(gain) === bin).length);
  const { mean, margin } = interval;

  const draw = ({ x, y, left, right, top, bottom, rem }: Frame): ReactNode => {
    const bar = (from: number, to: number, up: number): string => `M${x(from)},${bottom}V${up}H${x(to)}V${bottom}Z`;
    const rule = (gain: number, label: string, rise: number, dash?: string): ReactNode => (
      <g transform={`translate(${x(gain)} 0)`}>
        <line y1={top - rise} y2={bottom} stroke="var(--ink)" strokeWidth={2} strokeDasharray={dash} />
        <text className="mark" y={top - rise - 5} textAnchor={x(gain) - left > 0.8 * (right - left) ? 'end' : 'middle'}>
          {label}
        </text>
      </g>
    );
    return (
      <>
        <path
          d={bins.map((bin, i) => bar((bin - 0.45) * width, (bin + 0.45) * width, y(counts[i]))).join('')}
          fill="var(--policy)"
          fillOpacity={0.55}
        />
        <line x1={x(0)} x2={x(0)} y1={top} y2={bottom} stroke="var(--muted)" />
        {margin !== null && <path d={bar(mean - margin, mean + margin, top)} fill="var(--ink)" fillOpacity={0.16} />}
        {rule(mean, `Mean ${signedInterval(interval)}`, 1.4 * rem)}
        {rule(marked.gain, `${marked.label}: ${signed(marked.gain)}`, 0, '5 4')}
      </>
    );
  };

  return (
    <ChartFrame
      title="Seeds by gain"
      help="How many seeds gave each gain. The shaded strip is the 95% interval of their mean."
      table={() => [['Gain, in points', 'Seeds'], ...bins.map((bin, i) => [signed(bin * width), String(counts[i])])]}
    >
      <Plot
        tall
        title="Seeds by gain"
        headroom={3}
        x={{
          ...axisOver(niceTicks(low - width, high + width, 8)),
          label: 'Dynamic minus static, in points of accuracy',
          format: (gain) => signed(gain, 1),
        }}
        y={{ ...axisOver(niceTicks(0, Math.max(4, ...counts)).filter(Number.isInteger)), label: 'Seeds' }}
        draw={draw}
      />
    </ChartFrame>
  );
}
