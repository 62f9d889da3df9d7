import type { ReactNode } from 'react';
import { percent } from '../../../core/format';
import type { AlpacaRound, ArmRound } from '../../../methods/alpaca/run';
import { CRITERIA, type AlpacaSettings } from '../../../methods/alpaca/description.meta';
import { metricStyle, SERIES_STYLES } from '../../charts/axes';
import { RoundChart, type Series } from '../../charts/RoundChart';

interface Props {
  rounds: AlpacaRound[];
  settings: AlpacaSettings;
  cursor: number;
  onPick(round: number): void;
}

export function AlpacaCharts({ rounds, settings, cursor, onPick }: Props): ReactNode {
  const common = { total: settings.rounds, cursor, onPick, format: (value: number) => value.toFixed(3) };
  const variants = (read: (variant: ArmRound) => number): Series[] => [
    { label: 'Static', ...SERIES_STYLES[0], values: rounds.map((round) => read(round.static)) },
    { label: 'Dynamic', ...SERIES_STYLES[1], values: rounds.map((round) => read(round.dynamic)) },
  ];

  return (
    <div className="charts">
      <RoundChart
        {...common}
        title="Preference accuracy"
        help="How often the policy ranks gold first on test examples. Ties are shared."
        series={variants((variant) => variant.shared / settings.testExamples)}
        span={[0.2, 0.5]}
        format={percent}
        formatTick={(share) => percent(share, 0)}
      />
      <RoundChart
        {...common}
        title="Discriminability"
        help="How far apart the rubric scores the three candidates (standard deviation)."
        series={variants((variant) => variant.discriminability)}
        span={[0, 0.2]}
      />
      <RoundChart
        {...common}
        title="Rubric weights"
        help="The dynamic rubric’s four weights, averaged over test examples."
        series={CRITERIA.map(({ name }, criterion) => ({
          label: name,
          ...metricStyle(name, criterion),
          values: rounds.map((round) => round.dynamic.weights[criterion]),
        }))}
        format={(weight) => weight.toFixed(2)}
        span={[0, 0.4]}
      />
      <RoundChart
        {...common}
        title="Drift from the anchor"
        help="The share of weight that has moved away from the fixed rubric."
        series={variants((variant) => variant.drift)}
        span={[0, 0.2]}
      />
    </div>
  );
}
