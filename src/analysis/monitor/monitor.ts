import { sumBy } from 'es-toolkit';
import { counted } from '../../core/format';
import type { Job } from '../../core/job';
import { raiseAlerts, type Raised } from './alerts';
import { criteriaReport, saturatedShares } from './criteria';
import { driftOf } from './drift';
import { spreadingPhrases } from './phrases';
import {
  describePhrases,
  type Alert,
  type AlertKind,
  type MonitorReport,
  type StepFigures,
  type StepRange,
} from './report.meta';
import { rewardFigures } from './rewards';
import { rubricsOf } from './rubrics';
import type { Timeline } from './timeline';
import { Trend, type Stretch } from './trend';

/** The alerts that are about a rising reward. */
const OF_A_GAIN: AlertKind[] = ['divergence', 'takeover', 'length', 'saturation'];

const describeSteps = ([first, last]: StepRange): string =>
  first === last ? `step ${first}` : `steps ${first}–${last}`;

async function alertOf(
  timeline: Timeline,
  reward: Trend,
  { kind, sentence, criterion, ...stretches }: Raised,
): Promise<Alert> {
  const stepsOf = ([from, to]: Stretch): StepRange => [timeline.steps[from], timeline.steps[to - 1]];
  const [before, after] = [stretches.before && stepsOf(stretches.before), stepsOf(stretches.after)];
  const gained =
    stretches.before && OF_A_GAIN.includes(kind) && reward.mean(stretches.after) > reward.mean(stretches.before);
  const phrases = stretches.before && gained ? await spreadingPhrases(timeline, stretches.before, stretches.after) : [];
  const when = before ? `between ${describeSteps(before)} and ${describeSteps(after)}` : `in ${describeSteps(after)}`;
  return {
    step: after[1],
    kind,
    sentence: `${sentence}, ${when}. ${describePhrases(phrases)}`.trim(),
    before,
    after,
    criterion,
    phrases,
  };
}

/** Whether the steps are gone through a few times over. Rows in no order at all come back to each step far more often. */
function repeatsSteps({ log: { answers }, steps }: Timeline): boolean {
  const stretches = answers.step.filter((step, i) => step !== answers.step[i - 1] && !Number.isNaN(step)).length;
  const restarts = answers.step.filter((step, i) => step < answers.step[i - 1]).length;
  return stretches > steps.length && restarts <= 8;
}

function notesOn(timeline: Timeline, steps: StepFigures[]): string[] {
  const { log, groups } = timeline;
  const placed = sumBy(steps, ({ answers }) => answers ?? 0);
  const lacks = (figure: keyof StepFigures): boolean => steps.every((step) => step[figure] === null);
  return [
    placed < log.answers.count &&
      `${counted(log.answers.count - placed, 'answer')} with no step ${log.answers.count - placed === 1 ? 'is' : 'are'} left out.`,
    repeatsSteps(timeline) &&
      'Some steps are logged more than once, perhaps after a restart or by several workers, so their rows are combined. If these are different runs, overlay them instead.',
    lacks('reward') && 'No answer has a reward, or verdicts to compute one from.',
    lacks('reference') &&
      'The log has no reference (a score that training did not see), so nothing here can show whether the answers really got better.',
    log.verdicts.count === 0 && 'The log has no criteria, so there is no drift or takeover to look for.',
    groups.length === placed && 'Each group is one answer, so nothing can be compared within a group.',
    steps.length === 1 && 'There is only one step so far.',
  ].filter((note) => note !== false);
}

/** A training run's figures by step, and what went wrong in it. */
export async function monitor(timeline: Timeline, job: Job): Promise<MonitorReport> {
  let done = 0;
  const part = async <Result>(work: () => Result): Promise<Result> => {
    await job.report({ done: done++, total: 5 });
    return work();
  };
  const { steps: figures, values } = await part(() => rewardFigures(timeline));
  const rubrics = await part(() => rubricsOf(timeline));
  const drift = await part(() => driftOf(timeline, rubrics));
  const raised = await part(() => raiseAlerts(timeline, values, rubrics));
  const criteria = await part(() => criteriaReport(timeline, rubrics, drift));

  const saturated = saturatedShares(timeline, rubrics);
  const steps = figures.map((step, i): StepFigures => ({
    ...step,
    drift: drift.drift[i],
    advantageDrift: drift.advantageDrift[i],
    criteriaAdded: drift.added[i],
    criteriaRetired: drift.retired[i],
    saturatedShare: saturated[i],
  }));
  const reward = new Trend(timeline, values.reward);
  const alerts: Alert[] = [];
  for (const alert of raised) alerts.push(await alertOf(timeline, reward, alert));
  const tenth = Math.ceil(steps.length / 10);
  const [before, after]: Stretch[] = [
    [0, tenth],
    [steps.length - tenth, steps.length],
  ];
  const phrases = reward.shift({ before, after }).z >= 2 ? await spreadingPhrases(timeline, before, after) : [];
  const { log, rewards, formula } = timeline;
  const computed = rewards.some((value, answer) => !Number.isNaN(value) && Number.isNaN(log.answers.reward[answer]));
  const scoring = { formula: computed ? formula : undefined, judges: log.judges };
  return { title: log.title, steps, alerts, phrases, criteria, scoring, notes: notesOn(timeline, steps) };
}
