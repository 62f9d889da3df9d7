import type { ReactNode } from 'react';
import type { EpisodeView } from '../../../core/agent-views';
import { signed } from '../../../core/format';
import { sum } from '../../../core/statistics';
import { ChartFrame } from '../../charts/ChartFrame';

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [360, 220, 26, 22, 40];

/** Each step's reward stands on the total before it, and the outcome stands beside the whole. */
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
  const y = (value: number): number => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const slot = (WIDTH - LEFT) / 6;
  return (
    <ChartFrame
      title="Step rewards against the outcome"
      help="A right answer is worth 1. Only the outcome comes from the answer key."
      table={() => [['Step', 'Reward'], ...bars.map(({ label, size }) => [label, signed(size)])]}
    >
      <svg
        className="agent-plot"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={bars.map(({ label, size }) => `${label} ${signed(size)}`).join(', ')}
      >
        {[0, 1].map((value) => (
          <g key={value}>
            <line className="rule" x1={LEFT} x2={WIDTH} y1={y(value)} y2={y(value)} />
            <text x={LEFT - 8} y={y(value) + 4} textAnchor="end">
              {value}
            </text>
          </g>
        ))}
        {bars.map(({ label, from, size, colour }, i) => {
          const [x, top] = [LEFT + slot * (i + 0.5), y(Math.max(from, from + size))];
          return (
            <g key={label}>
              <rect
                x={x - 18}
                width={36}
                y={top}
                height={Math.max(2, y(0) - y(Math.abs(size)))}
                rx={2}
                fill={`var(--${colour})`}
              />
              {i < steps.length && (
                <line className="rule strong" x1={x + 18} x2={x + slot - 18} y1={y(from + size)} y2={y(from + size)} />
              )}
              <text className="value" x={x} y={top - 5} textAnchor="middle">
                {label === 'Outcome' ? size : signed(size)}
              </text>
              <text x={x} y={HEIGHT - 14} textAnchor="middle">
                {label}
              </text>
            </g>
          );
        })}
      </svg>
    </ChartFrame>
  );
}
