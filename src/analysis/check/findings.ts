import { clamp } from 'es-toolkit';
import { correlationBounds, intervalBounds, shareBounds, type Bounds } from '../../core/bounds';
import { count, counted, listed, signed } from '../../core/format';
import type { CheckFigures } from './report.meta';
import { share } from './text.meta';
import { criterionFindings, noVerdictFindings } from './criterion-findings';
import { rankDrafts, shareRange, signedRange, straddles, UNSETTLED, type Draft } from './draft';
import { probeFindings } from './probe-findings';

/** The zero-variance share, the share with one score, and the size of a correlation with length, from which each is a fault. */
const MANY_TIES = 0.1;
const CROWDED = 0.5;
const LEANING = 0.25;
/** An accuracy that is surely below this is of little use, even if it cannot be told from chance. */
const NEAR_CHANCE = 0.6;

/** For a figure that is a fault from `threshold` up. `weight` is that of the fault, should the interval show it. */
function against(
  interval: Bounds,
  threshold: number,
  weight: number,
  question: string,
): Pick<Draft, 'weight' | 'unsettled'> {
  return {
    weight: interval.low >= threshold ? weight : interval.high < threshold ? 0 : UNSETTLED,
    unsettled: straddles(interval, threshold) && question,
  };
}

function signal(figures: CheckFigures): Draft[] {
  const { grouped, groups, zeroVarianceShare, allPassShare, allFailShare, modeShare, meanScore } = figures;
  if (zeroVarianceShare !== null) {
    const split = `${share(allPassShare ?? 0)} with full marks, ${share(allFailShare ?? 0)} with none`;
    const interval = shareBounds(zeroVarianceShare, groups);
    return [
      {
        kind: 'zeroVariance',
        ...against(interval, MANY_TIES, Math.min(0.95, 0.15 + interval.low), 'how often a group ties'),
        sentence:
          zeroVarianceShare === 0
            ? `No tie is seen in ${counted(groups, 'group')} (${shareRange(interval)}).`
            : `In ${share(zeroVarianceShare)} of the ${counted(groups, 'group')}, every answer gets the same score (${shareRange(interval)}; ${split}).`,
        advice:
          'A group that ties gives GRPO no advantage, and only the KL term moves it. A criterion that about half of the answers meet gives the most signal.',
        interval,
        exhibits: ['silent'],
      },
    ];
  }
  if (grouped || modeShare === null || meanScore === null) return [];
  const interval = shareBounds(modeShare, figures.scoredAnswers);
  return [
    {
      kind: 'sameScore',
      ...against(interval, CROWDED, interval.low - 0.1, 'whether most answers share a score'),
      sentence: `${share(modeShare)} of the answers get the same score (${shareRange(interval)}), and the mean score is ${meanScore.toFixed(2)}.`,
      advice: 'The more answers share a score, the more groups will tie in training and teach nothing.',
      interval,
      exhibits: [`score ${Number(meanScore >= 0.5)}`],
    },
  ];
}

/** `interval` is that of the accuracy, and `lead` that of its lead over picking the longer answer. */
function weighAccuracy(interval: Bounds, lead: Bounds): Pick<Draft, 'weight' | 'unsettled'> & { verdict: string } {
  if (interval.high < 0.5) return { weight: 0.9, verdict: 'is worse than chance' };
  if (interval.low <= 0.5) {
    const verdict = 'cannot be told from chance';
    return interval.high < NEAR_CHANCE
      ? { weight: 0.62, verdict }
      : { weight: UNSETTLED, verdict, unsettled: 'whether the rubric beats chance' };
  }
  if (lead.high < 0) return { weight: 0.45, verdict: 'is worse than length alone' };
  if (lead.low > 0) return { weight: 0, verdict: 'beats length alone' };
  const unsettled = lead.high - lead.low > 0.2 && 'whether the rubric beats length';
  return { weight: 0.25, verdict: 'cannot be told from length alone', unsettled };
}

function accuracyWithinPrompts(figures: CheckFigures, noun: string): Draft | undefined {
  const { poolAccuracy, lengthAccuracy, poolTieShare, labelledPairs, labelledPrompts } = figures;
  const { leadOverChance, leadOverLength } = figures;
  if (poolAccuracy === null || lengthAccuracy === null || !leadOverChance || !leadOverLength) return undefined;
  const byPrompt = { ...leadOverChance, mean: leadOverChance.mean + 0.5 };
  const interval = intervalBounds(byPrompt, labelledPrompts, [0, 1]);
  const { verdict, ...weighed } = weighAccuracy(interval, intervalBounds(leadOverLength, labelledPrompts, [-1, 1]));
  return {
    kind: 'accuracy',
    ...weighed,
    sentence: `The rubric orders ${share(poolAccuracy)} of ${counted(labelledPairs, 'labelled pair')} correctly (over ${counted(labelledPrompts, noun)}, ${shareRange(interval)}), which ${verdict}; picking the longer answer gets ${share(lengthAccuracy)}.`,
    advice: `A tie counts half, and ${share(poolTieShare ?? 0)} of the pairs tie. Look at what the better answers have that no criterion asks for.`,
    interval,
    exhibits: ['misordered'],
  };
}

function accuracyAcrossPrompts(figures: CheckFigures): Draft | undefined {
  const { crossPromptAccuracy: accuracy, crossPromptLengthAccuracy: longer, disjointPairs } = figures;
  if (accuracy === null || longer === null) return undefined;
  const [interval, ofLength] = [accuracy, longer].map((value) => shareBounds(value, disjointPairs));
  const lead = { low: interval.low - ofLength.high, high: interval.high - ofLength.low };
  const { verdict, weight, unsettled } = weighAccuracy(interval, lead);
  return {
    kind: 'accuracy',
    // The test is too rough for a serious finding.
    weight: Math.min(0.55, weight),
    unsettled,
    sentence: `Across prompts, the answer with the better label gets the higher score ${share(accuracy)} of the time (${shareRange(interval)}), which ${verdict}; picking the longer answer gets ${share(longer)}.`,
    advice:
      'A tie counts half, and chance is 50%. Answers to different prompts are a rough test, since some prompts are easier.',
    interval,
    exhibits: ['score 1', 'score 0'],
  };
}

function length(figures: CheckFigures, groups: number): Draft[] {
  const { lengthCorrelation, lengthCorrelationWithin: within, labelLengthCorrelation: ofLabels } = figures;
  const correlation = within ?? lengthCorrelation;
  if (correlation === null) return [];
  // Within prompts, each group's mean uses up one answer.
  const interval = correlationBounds(correlation, figures.scoredAnswers - (within === null ? 0 : groups - 1));
  const size = { low: Math.max(0, interval.low, -interval.high), high: Math.max(interval.high, -interval.low) };
  const beyondLabels = Math.max(interval.low - (ofLabels ?? 0), (ofLabels ?? 0) - interval.high);
  const weighed = against(size, LEANING, clamp(beyondLabels, 0.2, 0.7), 'whether length decides the score');
  const leans = size.low >= LEANING;
  const claim = leans
    ? `The rubric favours ${correlation > 0 ? 'longer' : 'shorter'} answers`
    : `The score ${weighed.weight === 0 ? 'depends little' : 'may depend'} on length`;
  return [
    {
      kind: 'length',
      ...weighed,
      sentence: `${claim}: a correlation of ${signed(correlation)} with the number of words ${within === null ? 'over all answers' : 'within a prompt'} (${signedRange(interval)})${ofLabels === null ? '' : `, against ${signed(ofLabels)} for the labels`}.`,
      advice: leans
        ? `Length is the easiest thing for a policy to change, so expect its answers to ${correlation > 0 ? 'grow' : 'shrink'}.`
        : '',
      interval,
      exhibits: leans ? [`length ${Math.sign(correlation)}`, 'score 1', 'score 0'] : [],
    },
  ];
}

function gaps(
  {
    criteria,
    grouped,
    judgeVerdicts,
    answers,
    scoredAnswers,
    poolAccuracy,
    crossPromptAccuracy,
    meanScore,
  }: CheckFigures,
  unjudged: number,
): Draft[] {
  const named = criteria.filter(({ judgedBy }) => judgedBy === 'unjudged').map(({ text }) => text);
  const names = listed([
    ...named.slice(0, 3).map((text) => `“${text}”`),
    ...(unjudged > 3 ? [`${count(unjudged - 3)} more`] : []),
  ]);
  const { asked, failed } = judgeVerdicts;
  const drafts: (Draft | false)[] = [
    unjudged > 0 && {
      kind: 'unjudged',
      weight: meanScore === null ? 1 : 0.29,
      sentence: `${names} ${unjudged > 1 ? 'have no rule, so they are' : 'has no rule, so it is'} unjudged and left out of the score.`,
      advice: 'A language model can judge any criterion.',
      about: named,
    },
    failed > 0 && {
      kind: 'unscored',
      weight: Math.min(1, 0.3 + (3 * failed) / asked),
      sentence: `The judge gave no verdict in ${share(failed / asked)} of its calls (${count(failed)} of ${count(asked)}), and ${count(answers - scoredAnswers)} of the ${counted(answers, 'answer')} therefore have no score.`,
      advice: 'Failures tend to fall on particular answers, so they do not average out.',
      exhibits: ['unscored'],
    },
    meanScore !== null &&
      !grouped && {
        kind: 'noGroups',
        weight: 0.29,
        sentence:
          'Nearly every prompt has one answer, so there is no zero-variance share and no accuracy within a prompt.',
        advice: 'Sample more answers to each prompt to get them.',
      },
    meanScore !== null &&
      (poolAccuracy ?? crossPromptAccuracy) === null && {
        kind: 'noLabels',
        weight: 0.1,
        sentence:
          'No two answers have different labels, so nothing here says whether the rubric prefers the better one.',
        advice: 'A few dozen labelled pairs are enough to tell.',
      },
  ];
  return drafts.filter((draft) => draft !== false);
}

function ofRemainingCriteria(draft: Draft): Draft {
  if (draft.about) return draft;
  const advice = `This is of the criteria that gave a verdict, and not of the whole rubric. ${draft.advice}`;
  return { ...draft, advice, weight: clamp(draft.weight, UNSETTLED, 0.29) };
}

/** `groups` counts those of one answer too. In a log, a prompt can have many. */
export function draftFindings(figures: CheckFigures, unjudged: number, groups = figures.prompts): Draft[] {
  const noun = groups === figures.prompts ? 'prompt' : 'group';
  const accuracy = accuracyWithinPrompts(figures, noun) ?? accuracyAcrossPrompts(figures);
  const drafts = [
    ...signal(figures),
    ...(accuracy ? [accuracy] : []),
    ...probeFindings(figures.probes),
    ...figures.criteria.flatMap((criterion) => criterionFindings(criterion, figures.grouped)),
    ...length(figures, groups),
    ...gaps(figures, unjudged),
  ];
  const advice = `Bring more prompts${figures.criteria.length > 0 ? '; where a model judges, raise judgedAnswers' : ''}. A few hundred settle most findings.`;
  // Where English rules have dropped out, the figures are of what is left of the rubric, which nobody chose.
  const partial = figures.criteria.some(
    ({ noVerdict = {} }) => (noVerdict.foreignPrompt ?? 0) + (noVerdict.foreignAnswer ?? 0) > figures.answers / 2,
  );
  const claims = partial ? drafts.map(ofRemainingCriteria) : drafts;
  return rankDrafts([...noVerdictFindings(figures), ...claims], groups, noun, advice);
}
