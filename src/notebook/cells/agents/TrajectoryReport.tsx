import { Download } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { SCORING_METRICS } from '../../../core/agent-metrics';
import { percent } from '../../../core/format';
import type { Metrics } from '../../../core/run';
import type { SettingValues } from '../../../core/settings';
import { againstShorter } from '../../../methods/adarubric/against-shorter.meta';
import { ADARUBRIC_SETTINGS, SCORING_SETTINGS } from '../../../methods/adarubric/description.meta';
import { whyNoPairs } from '../../../methods/adarubric/no-pairs.meta';
import { modelsNeeded } from '../../../models/kinds.meta';
import { ActivityBar } from '../../controls/ActivityBar';
import { Hint } from '../../controls/Hint';
import { Notice } from '../../controls/Notice';
import { Computed } from '../../controls/Provenance';
import { saveFile, SaveFile } from '../../controls/SaveFile';
import { changedValues, SettingsPanel } from '../../controls/SettingsPanel';
import { useCell } from '../../open/cell';
import { currentLab } from '../../stores/compute';
import { RunButton, Status } from '../lifecycle/Status';
import { ServerUsageLine } from '../real-models/ServerPanel';
import type { Runner } from '../run/runner';
import type { Scores } from './Funnel';
import { reportOf } from './report';
import { ScoringExplorer } from './ScoringExplorer';
import './agents.css';
import { hadWeakJudge, WEAK_CAVEAT } from '../../../models/llm/judge-test/result.meta';

type Figure = keyof typeof SCORING_METRICS;

const FIGURES: [Figure, string][] = [
  ['auc', 'AUC, this rubric'],
  ['fixedAuc', 'AUC, fixed rules'],
  ['shorterAuc', 'AUC, shorter wins'],
  ['pearson', 'Pearson'],
  ['spearman', 'Spearman'],
  ['pairAccuracy', 'Pairs the right way round'],
  ['alpha', 'Krippendorff’s α'],
  ['score', 'Mean score'],
];

function savePairs(cell: Runner['cell'], { pairs, scored }: Scores): Promise<void> {
  return cell.work(async (options) => {
    const { lab } = await currentLab();
    const content = await lab.call(
      'agentPairs',
      { data: cell.requireData().input, scores: { pairs, scored } },
      options,
    );
    saveFile(new File([content], 'pairs.jsonl'));
  });
}

function Agreement({ metrics }: { metrics: Metrics }): ReactNode {
  const shown = FIGURES.filter(([name]) => typeof metrics[name] === 'number');
  const verdict = againstShorter(metrics);
  const [unscored, fallback] = [metrics.unscoredShare ?? 0, metrics.fallbackShare ?? 0];
  return (
    <>
      <dl className="agreement" data-testid="agreement">
        {shown.map(([name, label]) => (
          <div key={name}>
            <dt>
              {label} <Hint>{SCORING_METRICS[name]}</Hint>
            </dt>
            <dd>{metrics[name]?.toFixed(2)}</dd>
          </div>
        ))}
      </dl>
      {verdict && (
        <p data-testid="against-shorter">
          <b>{verdict}</b>
        </p>
      )}
      <p className="quiet">
        {metrics.pearson === null
          ? 'To see how far these scores can be trusted, give each trajectory an “outcome” or a “rating”.'
          : 'Outcomes and ratings were hidden from the judge. An AUC of 0.5 is a coin’s.'}{' '}
        To check the scores step by step, against people’s labels or your own, add a Judge agreement cell.
      </p>
      <Notice>{hadWeakJudge(metrics) && WEAK_CAVEAT}</Notice>
      <Notice>
        {unscored > 0 &&
          `The judge gave no score to ${percent(unscored, 0)} of the trajectories. They are left out, and not scored 0.`}
      </Notice>
      <Notice>
        {fallback > 0 &&
          `${percent(fallback, 0)} of the model’s rubrics failed validation twice, and templates stand in for them.`}
      </Notice>
    </>
  );
}

/** AdaRubric on trajectories that came from elsewhere. */
export default function TrajectoryReport({ runner }: { runner: Runner }): ReactNode {
  const { cell } = runner;
  const { data, activity, spec } = useCell(cell);
  const variant = useStore(runner.store, (state) => state.variants[0]);
  const input = data?.input;
  const output = reportOf(cell);
  // Scores point into the data, so those of other data cannot be shown.
  const report = output.shown.snapshot && !output.changedData(output.shown.snapshot) ? output.result : undefined;
  const textOf = useCallback(
    async (index: number) =>
      (await currentLab()).lab.call('trajectory', { data: input ?? cell.requireData().input, index }),
    [cell, input],
  );
  const change = (values: SettingValues): void => {
    const [first, ...rest] = spec.variants;
    const scoring = Object.fromEntries(Object.keys(SCORING_SETTINGS).map((key) => [key, values[key]]));
    cell.change({
      variants: [{ ...first, settings: changedValues(ADARUBRIC_SETTINGS, { ...first.settings, ...scoring }) }, ...rest],
    });
  };
  const scores = report?.figures.scoring;

  return (
    <div className="stack">
      <Status output={output} />
      {modelsNeeded(variant.spec.settings).server && <ServerUsageLine />}
      <ActivityBar activity={activity} describe={() => 'Saving…'} />
      {(!output.fresh || output.shown.madeBy) && !output.activity.cancel && (
        <div className="row">
          <RunButton output={output}>Score the trajectories</RunButton>
        </div>
      )}
      {report && scores && (
        <>
          <Agreement metrics={report.figures.rounds[0]} />
          <Notice>{output.fresh && !output.shown.madeBy && whyNoPairs(scores, variant.spec.settings)}</Notice>
          <ScoringExplorer key={input?.key} scores={scores} textOf={textOf} />
          <div className="row">
            <SaveFile
              label="Save every score"
              file={() =>
                new File([JSON.stringify({ formatVersion: 1, ...scores })], 'scores.json', { type: 'application/json' })
              }
            />
            <button type="button" disabled={scores.pairs.length === 0} onClick={() => void savePairs(cell, scores)}>
              <Download />
              Save the pairs
            </button>
            <Computed backend={report.backend} />
          </div>
        </>
      )}
      <SettingsPanel
        title="Rubric, judge and filter"
        schema={SCORING_SETTINGS}
        values={variant.spec.settings}
        onChange={change}
        note="A change scores the trajectories again."
      />
    </div>
  );
}
