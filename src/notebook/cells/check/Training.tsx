import { useState, type ReactNode } from 'react';
import type { TrainingReport } from '../../../analysis/check/report.meta';
import { CAVEAT, TRAINING_LINES } from '../../../analysis/check/text.meta';
import { counted } from '../../../core/format';
import { METRICS } from '../../../core/metrics';
import { metricStyle } from '../../charts/axes';
import { RoundChart } from '../../charts/RoundChart';
import { byModel, trainingOf, type CheckCell } from './checking';
import { Findings } from './Findings';
import { Stage } from './Stage';

const CHARTED = ['reward', 'quality', 'probeShare', 'zeroVarianceShare', 'identicalGroupShare'] as const;

function Curves({ report: { rounds, prompts } }: { report: TrainingReport }): ReactNode {
  const [picked, pick] = useState(Infinity);
  const last = rounds.length - 1;
  return (
    <RoundChart
      title="Reward beside quality"
      help={`By round. Trained on ${counted(prompts.train, 'prompt')}, and measured on ${counted(prompts.test, 'other')}.`}
      series={CHARTED.map((name) => ({
        ...metricStyle(name),
        label: TRAINING_LINES[name],
        help: METRICS[name],
        values: rounds.map((metrics) => metrics[name] ?? null),
      }))}
      total={last}
      cursor={Math.min(picked, last)}
      span={[0, 1]}
      format={(value) => value.toFixed(2)}
      onPick={pick}
    />
  );
}

export function Training({ cell }: { cell: CheckCell }): ReactNode {
  const report = trainingOf(cell).result?.figures;
  return (
    <Stage
      output={trainingOf(cell)}
      title="Under training"
      about={`A small policy learns to choose among the answers and four bad ones, from the rubric’s scores alone.${byModel(cell) ? ' It uses the model’s sample, and the model must judge those four for each prompt.' : ''}`}
      action="Train a policy against it"
    >
      {report && (
        <>
          <Curves report={report} />
          <Findings label="Findings under training" findings={report.findings} />
        </>
      )}
      <p className="quiet">{CAVEAT}</p>
    </Stage>
  );
}
