import type { ReactNode } from 'react';
import type { EpisodeView } from '../../../core/agent-views';
import { signed } from '../../../core/format';
import { sum } from '../../../core/statistics';
import { ChartFrame } from '../../charts/ChartFrame';

const [WIDTH, LEFT, RIGHT, ROW, BAR, AXIS] = [360, 72, 48, 28, 16, 22];

/** A row for each step, whose reward starts from the total before it. The outcome lies under the whole. */
export function RewardStack({ episode: { trajectory, steps, result } }: { episode: EpisodeView }): ReactNode {
  const rewards = steps.map(({ reward }) => reward ?? 0);
  const bars = [
    ...rewards.map((reward, i) => ({
      label: `${i + 1}. ${trajectory.steps[i].action}`,
      from: sum(rewards.slice(0, i)),
      size: reward,
      colour: reward < 0 ? 'baseline' : 'writer',
    })),
    { label: 'Sum', from: 0, size: sum(rewards), colour: 'ink' },
    ...(result ? [{ label: 'Outcome', from: 0, size: result.exactMatch, colour: 'policy' }] : []),
  ];
  const ends = [0, 1, ...bars.map(({ from, size }) => from + size)];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const x = (value: number): number => LEFT + ((value - low) / (high - low)) * (WIDTH - LEFT - RIGHT);
  const bottom = bars.length * ROW;
  return (
    <ChartFrame
      title="Step rewards against the outcome"
      help="A right answer is worth 1. Only the outcome comes from the answer key."
      table={() => [['Step', 'Reward'], ...bars.map(({ label, size }) => [label, signed(size)])]}
    >
      <svg
        className="agent-plot"
        viewBox={`0 0 ${WIDTH} ${bottom + AXIS}`}
        role="img"
        aria-label={bars.map(({ label, size }) => `${label} ${signed(size)}`).join(', ')}
      >
        {[0, 1].map((value) => (
          <g key={value}>
            <line className="rule" x1={x(value)} x2={x(value)} y1={0} y2={bottom} />
            <text x={x(value)} y={bottom + AXIS - 6} textAnchor="middle">
              {value}
            </text>
          </g>
        ))}
        {bars.map(({ label, from, size, colour }, i) => {
          const [y, end] = [ROW * (i + 0.5), x(from + size)];
          return (
            <g key={label}>
              <text y={y + 4}>{label}</text>
              <rect
                x={Math.min(x(from), end)}
                width={Math.max(2, Math.abs(end - x(from)))}
                y={y - BAR / 2}
                height={BAR}
                rx={2}
                fill={`var(--${colour})`}
              />
              {i < steps.length && (
                <line className="rule strong" x1={end} x2={end} y1={y + BAR / 2} y2={y + ROW - BAR / 2} />
              )}
              <text className="value" x={Math.max(x(from), end) + 6} y={y + 4}>
                {label === 'Outcome' ? size : signed(size)}
              </text>
            </g>
          );
        })}
      </svg>
    </ChartFrame>
  );
}
