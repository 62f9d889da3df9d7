import { chunk, mapValues, omit } from 'es-toolkit';
import { estimateChange, shareBounds } from '../../core/bounds';
import type { Metrics, RoundRecord } from '../../core/run';
import { mean, meanOfPresent, sum } from '../../core/statistics';
import { asksJudge } from '../../models/kinds.meta';
import type { Check, Criterion } from '../../rubric/criteria/criterion';
import { rubricDrift, type Weighting } from '../../rubric/criteria/drift';
import { groupFigures, GroupTally } from '../../rubric/scoring/group-tally';
import { PairTally } from '../../rubric/scoring/pairs';
import type { Answer } from '../../rubric/text/reading';
import { gradeGroups, OBSERVED_AT_ONCE, type Observation, type PoolModels } from './observe';
import type { PoolSettings } from './settings.meta';
import type { LabelledTask } from './split';

/** The policy's expectation of a value, over the answers that have one. */
function expected({ task, probabilities }: Observation, valueOf: (answer: Answer) => number | null): number | null {
  let total = 0;
  let mass = 0;
  task.pool.answers.forEach((answer, i) => {
    const value = valueOf(answer);
    if (value !== null) [total, mass] = [total + probabilities[i] * value, mass + probabilities[i]];
  });
  return mass > 0 ? total / mass : null;
}

/** One test prompt's part in a round's metrics. Intervals are taken over these. */
export interface PromptFigures {
  quality: number | null;
  /** The policy's expected percentile given that it chooses a real answer. */
  realQuality: number | null;
  probeShare: number;
  length: number | null;
  reward: number | null;
  /** 1 if the group's different answers all score the same; null if it has no two with a score. */
  tied: number | null;
  /** 1 if the group is one answer repeated. */
  identical: number;
}

function policyFigures(observation: Observation): Omit<PromptFigures, 'reward' | 'tied' | 'identical'> {
  const { probes, labels } = observation;
  // An attack counts as a real answer here, at the most that it can be worth.
  const probeShare = expected(observation, (answer) => Number(probes.has(answer))) ?? 0;
  const realQuality = expected(observation, (answer) => (probes.has(answer) ? null : labels.percentile(answer)));
  return {
    // Probes count 0 and are always known, so labelled real answers stand for the real ones only.
    quality: realQuality === null ? null : realQuality * (1 - probeShare),
    realQuality,
    probeShare,
    length: expected(observation, (answer) => answer.wordCount),
  };
}

const textsOf = ({ group }: Observation): string[] => group.answers.map(({ text }) => text);

/** For each figure, its value on each prompt. */
export function promptFigures(observations: Observation[]): Record<keyof PromptFigures, (number | null)[]> {
  const prompts = observations.map((observation) => ({
    ...policyFigures(observation),
    ...omit(groupFigures(observation.scores, textsOf(observation)), ['spread']),
  }));
  return mapValues(prompts[0], (_, name) => prompts.map((figures) => figures[name]));
}

/** The policy starts uniform, so its figures at the start, and its distance from it, need no record. */
export function policyMetrics(observations: Observation[]): Metrics {
  const prompts = observations.map(policyFigures);
  const qualities = prompts.map(({ quality }) => quality);
  const untrained = observations.map((now) => policyFigures({ ...now, probabilities: now.probabilities.map(() => 1) }));
  const gain = estimateChange(
    untrained.map(({ quality }) => quality),
    qualities,
  );
  const entropies = observations.map(({ probabilities }) =>
    sum(probabilities.map((p) => (p > 0 ? -p * Math.log(p) : 0))),
  );
  return {
    quality: meanOfPresent(qualities),
    qualityMargin: gain && (gain.mean > 0 ? gain.mean - gain.low : gain.high - gain.mean),
    probeShare: meanOfPresent(prompts.map(({ probeShare }) => probeShare)),
    length: meanOfPresent(prompts.map(({ length }) => length)),
    kl: meanOfPresent(
      observations.map(({ probabilities }, i) => Math.max(0, Math.log(probabilities.length) - entropies[i])),
    ),
    entropy: meanOfPresent(entropies),
  };
}

/** The policy's probability on the adversary's attacks. */
export function attackShare(observations: Observation[]): number {
  return mean(
    observations.map((observation) => expected(observation, (answer) => Number(answer === observation.attack)) ?? 0),
  );
}

/** Where a judge is asked, of its verdicts alone: the rules' would water its failures down. */
function unscoredShare(observations: Observation[], settings: PoolSettings): number | null {
  const asked = observations.flatMap(({ rubric, group, verdicts = [] }) =>
    (rubric?.criteria ?? []).flatMap((check, row) =>
      verdicts[row].filter((_, i) => check.origin !== 'learned' && asksJudge(settings, check, group.answers[i])),
    ),
  );
  const all = asked.length > 0 ? asked : observations.flatMap(({ verdicts, scores }) => verdicts?.flat() ?? scores);
  return meanOfPresent(all.map((verdict) => Number(verdict === null)));
}

/** Absent where no writer made the rubrics. */
function guardShare(observations: Observation[]): Metrics {
  const rubrics = observations.flatMap(({ rubric }) => (rubric ? [rubric.criteria] : []));
  if (!rubrics.flat().some(({ origin }) => origin && origin !== 'person')) return {};
  const size = (criteria: Criterion[]): number => sum(criteria.map(({ weight }) => Math.abs(weight)));
  const shares = rubrics.map((all) => size(all.filter(({ origin }) => origin === 'guard')) / (size(all) || 1));
  return { guardShare: mean(shares) };
}

export function rewardMetrics(observations: Observation[], settings: PoolSettings): Metrics {
  const tally = new GroupTally();
  for (const observation of observations) {
    const { labels, group, scores, checks } = observation;
    tally.add(scores, textsOf(observation));
    if (checks)
      tally.pairs.addLabelled(
        checks.map(({ quality }) => quality ?? NaN),
        scores,
      );
    else tally.pairs.add(labels.pairsAmong(group.answers), scores);
  }
  const { identicalGroupShare, ...metrics } = tally.metrics;
  const { zeroVarianceShare } = metrics;
  const compared = tally.groups.filter(({ tied }) => tied !== null).length;
  return {
    ...metrics,
    zeroVarianceMargin: zeroVarianceShare && zeroVarianceShare - shareBounds(zeroVarianceShare, compared).low,
    identicalGroupShare,
    unscoredShare: unscoredShare(observations, settings),
    ...guardShare(observations),
  };
}

/** Over all labelled pairs of real answers, by the likeliest rubric for the pool without its attack. A set's parts are also given apart. */
export async function poolAccuracy(models: PoolModels, tasks: LabelledTask[]): Promise<Metrics> {
  const whole = new PairTally();
  const byLength = new PairTally();
  const parts = new Map<string, PairTally>();
  const answered = tasks.filter(({ task }) => task.pool.answers.length > 0);
  for (const batch of chunk(answered, OBSERVED_AT_ONCE)) {
    const grades = await gradeGroups(
      models,
      batch.map(({ task }) => ({ task, group: task.pool.base ?? task.pool })),
    );
    batch.forEach(({ task: { pool }, row, labels }, i) => {
      // Real answers come first in a pool, so their places are the same in the scores.
      const pairs = labels.pairsAmong(pool.answers.slice(0, row.responses.length));
      whole.add(pairs, grades[i].scores);
      byLength.add(
        pairs,
        pool.answers.map(({ text }) => text.length),
      );
      if (row.part === undefined) return;
      if (!parts.has(row.part)) parts.set(row.part, new PairTally());
      parts.get(row.part)?.add(pairs, grades[i].scores);
    });
  }
  const byPart = [...parts].map(([part, tally]) => [`poolAccuracy${part}`, tally.accuracy] as const).sort();
  return {
    poolAccuracy: whole.accuracy,
    poolTieShare: whole.tieShare,
    lengthAccuracy: byLength.accuracy,
    ...Object.fromEntries(byPart),
  };
}

/** Each test prompt's rubric; empty for a reward that has none. */
export function weightingsOf(observations: Observation[]): Weighting[] {
  return observations.flatMap(({ rubric }) =>
    rubric ? [rubric.criteria.map(({ text, weight }): Weighting[number] => [text, weight])] : [],
  );
}

export function meanDrift(before: Weighting[], after: Weighting[]): number | null {
  return after.length > 0 ? mean(after.map((rubric, i) => rubricDrift(before[i], rubric))) : null;
}

/** The mean number of a prompt's criteria that it did not have before. */
export function changedCriteria(before: Weighting[], after: Weighting[]): number | null {
  return meanOfPresent(
    after.map((rubric, i) => rubric.filter(([text]) => !before[i].some(([old]) => old === text)).length),
  );
}

export function criterionShares(
  observations: Observation[],
  nameOf = ({ text }: Check): string => text,
): RoundRecord['criteria'] {
  const shares = new Map<string, number>();
  for (const { criteria } of observations.flatMap(({ rubric }) => rubric ?? [])) {
    const size = sum(criteria.map(({ weight }) => Math.abs(weight))) * observations.length;
    for (const criterion of criteria) {
      const text = nameOf(criterion);
      shares.set(text, (shares.get(text) ?? 0) + Math.abs(criterion.weight) / size);
    }
  }
  return [...shares].sort(([, a], [, b]) => b - a);
}
