import type { ReactNode } from 'react';
import type { ScoredTrajectory, ScoringView } from '../../../core/agent-views';
import { count, counted } from '../../../core/format';
import { Random } from '../../../core/random';
import { ChartFrame } from '../../charts/ChartFrame';

export type Scores = Omit<ScoringView, 'trajectories'>;

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [420, 250, 40, 10, 38];
const DOTS = 2000;

const worstOf = ({ dimensions }: ScoredTrajectory): number => Math.min(...Object.values(dimensions));

/** Whether its average is good although one of its dimensions is bad. */
export function hidesFlaw(trajectory: ScoredTrajectory, { thresholds }: Scores): boolean {
  return (
    trajectory.score !== null && trajectory.score >= thresholds.score && worstOf(trajectory) < thresholds.dimension
  );
}

export function Funnel({ scores }: { scores: Scores }): ReactNode {
  const { scored, funnel, pairs } = scores;
  const stages: [string, number][] = [
    ['Trajectories', scored.length],
    ['Scored', scored.filter(({ score }) => score !== null).length],
    ...funnel.map(({ filter, survivors }): [string, number] => [filter, survivors]),
    [`Chosen in one of ${counted(pairs.length, 'pair')}`, new Set(pairs.map(({ chosen }) => chosen)).size],
  ];
  const row = Math.min(58, HEIGHT / stages.length);
  return (
    <ChartFrame
      title="What the filter lets through"
      help="A survivor is paired with tries at the same task that score lower by the margin."
      table={() => [['Stage', 'Left'], ...stages.map(([stage, left]) => [stage, count(left)])]}
    >
      <svg
        className="agent-plot"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={stages.map((stage) => stage.join(' ')).join(', ')}
      >
        {stages.map(([stage, left], i) => {
          const width = Math.max(2, (WIDTH * left) / scored.length);
          return (
            <g key={stage}>
              <text x={WIDTH / 2} y={i * row + 16} textAnchor="middle">
                {stage}: <tspan className="value">{count(left)}</tspan>
              </text>
              <rect
                x={(WIDTH - width) / 2}
                width={width}
                y={i * row + 22}
                height={row - 28}
                rx={4}
                fill={`var(--${i < 2 ? 'line-strong' : i < stages.length - 1 ? 'verifier' : 'policy'})`}
              />
            </g>
          );
        })}
      </svg>
    </ChartFrame>
  );
}

const KINDS = [
  { label: 'Passed', colour: 'var(--verifier)' },
  { label: 'Stopped', colour: 'var(--baseline)' },
  { label: 'A good average hides a bad dimension', colour: 'var(--danger)' },
];

/** Each trajectory's score against its worst dimension. The shaded corner is what an average alone would let through. */
export function HiddenFlaws({
  scores,
  index,
  onPick,
}: {
  scores: Scores;
  index: number;
  onPick(index: number): void;
}): ReactNode {
  const { scored, thresholds } = scores;
  const kindOf = (trajectory: ScoredTrajectory): number =>
    hidesFlaw(trajectory, scores) ? 2 : Number(trajectory.failed !== null);
  const judged = scored.flatMap((trajectory, i) =>
    trajectory.score === null ? [] : { trajectory, i, score: trajectory.score, worst: worstOf(trajectory) },
  );
  const low =
    Number(judged.every(({ worst }) => worst >= 1) && Math.min(thresholds.score, thresholds.dimension) >= 1) - 0.2;
  const x = (score: number): number => LEFT + ((score - low) / (5.2 - low)) * (WIDTH - LEFT);
  const y = (score: number): number => TOP + ((5.2 - score) / (5.2 - low)) * (HEIGHT - TOP - BOTTOM);
  const legend = KINDS.map((kind, k) => ({
    ...kind,
    value: count(judged.filter(({ trajectory }) => kindOf(trajectory) === k).length),
  }));
  return (
    <ChartFrame
      title="What a good average hides"
      help={`In the shaded corner the score is ${thresholds.score} or more, but a dimension is below ${thresholds.dimension}. A filled dot passed the filter.`}
      legend={legend}
      table={() => [
        ['Trajectory', 'Score', 'Worst dimension', 'Filter'],
        ...judged
          .slice(0, DOTS)
          .map(({ trajectory, score, worst }) => [
            trajectory.id,
            score.toFixed(2),
            worst.toFixed(2),
            trajectory.failed === null ? 'passed' : 'stopped',
          ]),
      ]}
    >
      <svg
        className="agent-plot"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={legend.map(({ label, value }) => `${label}: ${value}`).join(', ')}
      >
        <rect
          x={x(thresholds.score)}
          y={y(thresholds.dimension)}
          width={WIDTH - x(thresholds.score)}
          height={y(low) - y(thresholds.dimension)}
          fill="var(--danger)"
          fillOpacity={0.09}
        />
        {[1, 2, 3, 4, 5].map((tick) => (
          <g key={tick}>
            <line className="rule" x1={LEFT} x2={WIDTH} y1={y(tick)} y2={y(tick)} />
            <text x={LEFT - 6} y={y(tick) + 4} textAnchor="end">
              {tick}
            </text>
            <text x={x(tick)} y={y(low) + 15} textAnchor="middle">
              {tick}
            </text>
          </g>
        ))}
        <text x={x(3)} y={HEIGHT - 4} textAnchor="middle">
          Score
        </text>
        <text transform={`translate(12 ${y(3)}) rotate(-90)`} textAnchor="middle">
          Worst dimension
        </text>
        {judged.slice(0, DOTS).map(({ trajectory, i, score, worst }) => {
          const { colour } = KINDS[kindOf(trajectory)];
          // Rules give whole levels, so many dots would lie on one another.
          const nudge = 6 * (new Random(0).at(i).next() - 0.5);
          return (
            <circle
              key={i}
              cx={x(score)}
              cy={y(worst) + nudge}
              r={i === index ? 7 : 4}
              stroke={i === index ? 'var(--ink)' : colour}
              strokeWidth={1.5}
              fill={colour}
              fillOpacity={trajectory.failed === null ? 0.8 : 0.1}
              onClick={() => onPick(i)}
            />
          );
        })}
      </svg>
    </ChartFrame>
  );
}
