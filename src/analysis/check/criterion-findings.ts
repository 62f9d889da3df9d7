import { correlationBounds, intervalBounds, shareBounds } from '../../core/bounds';
import { count, counted, listed, signed } from '../../core/format';
import type { CheckFigures, CriterionFigures } from './report.meta';
import { share } from './text.meta';
import { OBSTACLES, type Obstacle } from '../../rubric/rules/applicability';
import { shareRange, signedRange, UNSETTLED, type Draft } from './draft';

/** A criterion is as good as constant when this share of answers, or less, differs from the rest. */
const RARE = 0.02;
/** Fewer answers than this say too little about a criterion. */
const ENOUGH = 10;

function constant({ text, passRate, answers, weight }: CriterionFigures): Draft[] {
  if (passRate === null || Math.min(passRate, 1 - passRate) > RARE) return [];
  const met = passRate > 0.5;
  const guards = met === weight > 0;
  const exact = passRate === Number(met);
  const interval = shareBounds(passRate, answers);
  const shown = (met ? 1 - interval.low : interval.high) < 0.1;
  return [
    {
      kind: met ? 'alwaysPasses' : 'neverPasses',
      weight: !shown ? UNSETTLED : !guards ? 0.55 : exact ? 0.35 : 0.28,
      sentence: `“${text}” is met by ${exact ? (met ? 'all' : 'none') : share(passRate)} of the ${counted(answers, 'answer')}, so it ${exact ? 'cannot tell' : 'hardly tells'} them apart (${shareRange(interval)}).`,
      advice: guards
        ? 'Keep it as a guard against a fault that may come later, but expect no signal from it now.'
        : 'A policy cannot learn what it never does. Ask for an easier step towards it.',
      interval,
      unsettled: !shown && 'whether each criterion gives any signal',
      about: [text],
      exhibits: [`${Number(met)} ${text}`],
    },
  ];
}

function againstLabels(figures: CriterionFigures, grouped: boolean): Draft[] {
  const { text, weight, agreement, splitPrompts, labelCorrelation, labelledAnswers } = figures;
  const common = {
    kind: 'againstLabels',
    advice: 'Training on it moves the policy away from what the labels prefer. Keep it only if you want that trade.',
    about: [text],
    exhibits: [`against ${text}`, `${Number(weight > 0)} ${text}`],
  };
  if (!grouped && labelCorrelation !== null) {
    const interval = correlationBounds(labelCorrelation, labelledAnswers);
    const sentence = `“${text}” disagrees with the labels: its reward has a correlation of ${signed(labelCorrelation)} with them (${signedRange(interval)}).`;
    return interval.high < 0 ? [{ ...common, weight: 0.55, sentence, interval }] : [];
  }
  if (!agreement) return [];
  const wrong = { ...agreement, mean: 1 - agreement.mean };
  const interval = intervalBounds(wrong, splitPrompts, [0, 1]);
  const sentence = `“${text}” disagrees with the labels: where it tells two answers apart, it favours the worse answer ${share(wrong.mean)} of the time (${shareRange(interval)}).`;
  return interval.low > 0.5 ? [{ ...common, weight: Math.min(0.85, interval.low), sentence, interval }] : [];
}

function duplicate({ text, answers, duplicateOf }: CriterionFigures): Draft[] {
  if (!duplicateOf) return [];
  const same = duplicateOf.correlation > 0;
  const interval = correlationBounds(duplicateOf.correlation, answers);
  const shown = (same ? interval.low : -interval.high) >= 0.8;
  return [
    {
      kind: 'duplicate',
      weight: shown ? 0.4 : UNSETTLED,
      sentence: `“${text}” ${same ? 'duplicates' : 'is the opposite of'} “${duplicateOf.text}” on these answers: their verdicts have a correlation of ${signed(duplicateOf.correlation)} (${signedRange(interval)}).`,
      advice: 'Together they act as one criterion with their weights combined. Keep one.',
      interval,
      unsettled: !shown && 'whether two criteria are the same',
      about: [text, duplicateOf.text],
      exhibits: [`1 ${text}`],
    },
  ];
}

export function criterionFindings(figures: CriterionFigures, grouped: boolean): Draft[] {
  if (figures.answers < ENOUGH || figures.weight === 0) return [];
  return [...constant(figures), ...againstLabels(figures, grouped), ...duplicate(figures)];
}

/** One for each cause for which rules gave no verdict. */
export function noVerdictFindings({ criteria, answers }: CheckFigures): Draft[] {
  return (Object.keys(OBSTACLES) as Obstacle[]).flatMap((obstacle): Draft[] => {
    const blocked = criteria.filter(({ noVerdict }) => noVerdict?.[obstacle]);
    if (blocked.length === 0) return [];
    const most = Math.max(...blocked.map(({ noVerdict }) => noVerdict?.[obstacle] ?? 0));
    const names = blocked.slice(0, 3).map(({ text }) => `“${text}”`);
    if (blocked.length > 3) names.push(`${count(blocked.length - 3)} more`);
    const unscored = obstacle === 'foreignAnswer';
    return [
      {
        kind: 'noVerdict',
        weight: most > answers / 10 ? 0.5 : 0.2,
        sentence: `${listed(names)} got no verdict on ${count(most)} of the ${counted(answers, 'answer')}. ${OBSTACLES[obstacle]}`,
        advice: `${unscored ? 'Those answers have no score.' : 'Those prompts are scored on the other criteria.'} A language model as verifier judges what a rule cannot.`,
        about: blocked.map(({ text }) => text),
        exhibits: unscored ? ['unscored'] : [],
      },
    ];
  });
}
