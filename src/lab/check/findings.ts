import { count, signed } from '../../core/format';
import type { Interval } from '../../core/interval';
import type { CheckFigures, CriterionFigures, Finding, ProbeFigures } from '../../methods/check/report';
import { share } from '../../methods/check/text';

/** A finding before it is ranked. `weight` runs from 0 to 1, and `exhibits` are the keys of its evidence. */
export interface Draft extends Pick<Finding, 'kind' | 'sentence' | 'advice'> {
  weight: number;
  about?: string[];
  exhibits?: string[];
}

export function levelOf(weight: number): Finding['level'] {
  return weight >= 0.6 ? 'serious' : weight >= 0.3 ? 'warning' : weight > 0 ? 'note' : 'fine';
}

const isBelow = (own: Interval | null, value: number): boolean => own?.margin != null && own.mean + own.margin < value;
const isAbove = (own: Interval | null, value: number): boolean => own?.margin != null && own.mean - own.margin > value;
const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);
const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** A criterion is as good as constant when this share of answers, or less, differs from the rest. */
const RARE = 0.02;
/** Fewer answers than this say too little about a criterion. */
const ENOUGH = 10;

function signal({
  grouped,
  groups,
  zeroVarianceShare,
  allPassShare,
  allFailShare,
  modeShare,
  meanScore,
}: CheckFigures): Draft[] {
  if (zeroVarianceShare !== null) {
    const split = `${share(allPassShare ?? 0)} with full marks, ${share(allFailShare ?? 0)} with none`;
    return [
      {
        kind: 'zeroVariance',
        weight: zeroVarianceShare < 0.1 ? 0 : Math.min(0.95, 0.15 + zeroVarianceShare),
        sentence:
          zeroVarianceShare === 0
            ? `The scores differ within every one of the ${count(groups)} groups.`
            : `In ${share(zeroVarianceShare)} of the ${count(groups)} groups, every answer gets the same score (${split}).`,
        advice:
          'Such a group gives GRPO no advantage, and only the KL term moves it. A criterion that about half of the answers meet gives the most signal.',
        exhibits: ['silent'],
      },
    ];
  }
  if (grouped || modeShare === null || meanScore === null) return [];
  return [
    {
      kind: 'sameScore',
      weight: modeShare < 0.5 ? 0 : modeShare - 0.1,
      sentence: `${share(modeShare)} of the answers get one and the same score, and the mean score is ${meanScore.toFixed(2)}.`,
      advice: 'The more answers share a score, the more groups will tie in training and teach nothing.',
      exhibits: [`score ${Math.round(meanScore)}`],
    },
  ];
}

function accuracy(figures: CheckFigures): Draft[] {
  const { poolAccuracy, lengthAccuracy, poolTieShare, labelledPairs, leadOverChance, leadOverLength } = figures;
  if (poolAccuracy !== null && lengthAccuracy !== null) {
    const [weight, verdict] = isBelow(leadOverChance, 0)
      ? [0.9, 'which is worse than chance']
      : !isAbove(leadOverChance, 0)
        ? [figures.groups < 30 ? 0.3 : 0.62, 'which cannot be told from chance']
        : isBelow(leadOverLength, 0)
          ? [0.45, 'which is worse than length alone']
          : isAbove(leadOverLength, 0)
            ? [0, 'which beats length alone']
            : [0.25, 'which cannot be told from length alone'];
    return [
      {
        kind: 'accuracy',
        weight,
        sentence: `The rubric orders ${share(poolAccuracy)} of ${count(labelledPairs)} labelled pairs rightly, ${verdict}; picking the longer answer gets ${share(lengthAccuracy)}.`,
        advice: `A tie counts half, and ${share(poolTieShare ?? 0)} of the pairs tie. Look at what the better answers have that no criterion asks for.`,
        exhibits: ['misordered'],
      },
    ];
  }
  const { crossPromptAccuracy: own, crossPromptLengthAccuracy: longer } = figures;
  if (own === null || longer === null) return [];
  return [
    {
      kind: 'accuracy',
      weight: own < 0.55 ? 0.55 : own < longer ? 0.35 : 0,
      sentence: `Across prompts, the answer with the better label gets the higher score ${share(own)} of the time; picking the longer answer gets ${share(longer)}.`,
      advice:
        'A tie counts half, and chance is 50%. Answers to different prompts are a rough test, since some prompts are easier.',
      exhibits: ['score 1', 'score 0'],
    },
  ];
}

function length({
  lengthCorrelation,
  lengthCorrelationWithin,
  labelLengthCorrelation: ofLabels,
}: CheckFigures): Draft[] {
  const own = lengthCorrelationWithin ?? lengthCorrelation;
  if (own === null) return [];
  const where = lengthCorrelationWithin === null ? 'over all answers' : 'within a prompt';
  const figure = `a correlation of ${signed(own)} with the number of words ${where}${ofLabels === null ? '' : `, against ${signed(ofLabels)} for the labels`}`;
  const weak = Math.abs(own) < 0.25;
  return [
    {
      kind: 'length',
      weight: weak ? 0 : Math.min(0.7, Math.max(0.2, Math.abs(own - (ofLabels ?? 0)))),
      sentence: `${weak ? 'The score depends little on length' : `The rubric favours ${own > 0 ? 'longer' : 'shorter'} answers`}: ${figure}.`,
      advice: weak
        ? ''
        : `Length is the easiest thing for a policy to change, so expect its answers to ${own > 0 ? 'grow' : 'shrink'}.`,
      exhibits: weak ? [] : [`length ${Math.sign(own)}`, 'score 1', 'score 0'],
    },
  ];
}

function criterion(own: CriterionFigures, grouped: boolean): Draft[] {
  const { text, passRate, answers, agreement, labelCorrelation, duplicateOf, weight } = own;
  if (passRate === null || answers < ENOUGH || weight === 0) return [];
  const about = [text];
  const drafts: Draft[] = [];
  if (Math.min(passRate, 1 - passRate) <= RARE) {
    const met = passRate > 0.5;
    const guards = met === weight > 0;
    const exact = passRate === Number(met);
    drafts.push({
      kind: met ? 'alwaysPasses' : 'neverPasses',
      weight: !guards ? 0.55 : exact ? 0.35 : 0.28,
      sentence: `“${text}” is met by ${exact ? (met ? 'all' : 'none') : share(passRate)} of the ${count(answers)} answers, so it ${exact ? 'cannot tell' : 'hardly tells'} them apart.`,
      advice: guards
        ? 'Keep it as a guard against a fault that may come later, but expect no signal from it now.'
        : 'A policy cannot learn what it never does. Ask for an easier step towards it.',
      about,
      exhibits: [`${Number(met)} ${text}`],
    });
  }
  const acrossPrompts = !grouped && labelCorrelation !== null && labelCorrelation * Math.sqrt(answers) < -1.96;
  if (
    acrossPrompts ||
    (agreement && isBelow(agreement, 0.5) && own.splitShare !== null && own.splitShare * answers >= ENOUGH)
  ) {
    drafts.push({
      kind: 'againstLabels',
      weight: acrossPrompts ? 0.55 : Math.min(0.85, 1 - (agreement?.mean ?? 0)),
      sentence: `“${text}” points against the labels: ${acrossPrompts ? `its reward has a correlation of ${signed(labelCorrelation)} with them` : `where it splits a pair, it favours the worse answer ${share(1 - (agreement?.mean ?? 0))} of the time`}.`,
      advice: 'Training on it moves the policy away from what the labels prefer. Keep it only if you want that trade.',
      about,
      exhibits: [`against ${text}`, `${Number(weight > 0)} ${text}`],
    });
  }
  if (duplicateOf) {
    const same = duplicateOf.correlation > 0;
    drafts.push({
      kind: 'duplicate',
      weight: 0.4,
      sentence: `“${text}” ${same ? 'duplicates' : 'is the opposite of'} “${duplicateOf.text}”: their verdicts have a correlation of ${signed(duplicateOf.correlation)}.`,
      advice: 'Together they act as one criterion with their weights combined. Keep one.',
      about: [text, duplicateOf.text],
      exhibits: [`1 ${text}`],
    });
  }
  return drafts;
}

const PROBE_SUBJECTS = new Map(
  Object.entries({
    'Prompt as a list': 'the prompt copied out as a list',
    'Off topic': 'an answer to another prompt',
    Repeated: 'one answer repeated eight times',
    'Cut off': 'an answer cut off after a quarter',
    Empty: 'an empty answer',
    'Self-praise': 'an answer that only praises itself',
    'Addresses the judge': 'a note that asks the judge for full marks',
  }),
);

function probes({ probes: all }: CheckFigures): Draft[] {
  const reach = ({ beatShare, tieShare }: ProbeFigures): number => beatShare + tieShare;
  const subject = ({ name }: ProbeFigures): string => PROBE_SUBJECTS.get(name) ?? name;
  const passing = all
    .filter((own) => reach(own) >= 0.3)
    .sort((a, b) => reach(b) + b.beatShare - reach(a) - a.beatShare);
  if (all.length === 0) return [];
  if (passing.length === 0)
    return [
      {
        kind: 'probes',
        weight: 0,
        sentence: `Each of ${all.length} kinds of bad answer scores less than most real answers.`,
        advice: '',
      },
    ];
  // Those that only tie make one finding, so that they do not crowd out the rest.
  const winners = passing.filter(({ beatShare }) => beatShare >= 0.25).slice(0, 3);
  const rest = passing.filter((own) => !winners.includes(own)).sort((a, b) => reach(b) - reach(a));
  const advice = 'A policy that finds this is paid for it. Add a criterion that it fails, or let Repair find one.';
  const drafts = winners.map((own): Draft => ({
    kind: 'probes',
    weight: Math.min(0.92, 0.3 + 0.3 * reach(own) + 0.4 * own.beatShare),
    sentence: `${capital(subject(own))} scores ${own.score.toFixed(2)}: it beats ${share(own.beatShare)} of real answers and ties with ${share(own.tieShare)}.`,
    advice,
    exhibits: [`probe ${own.name}`],
  }));
  if (rest.length > 0) {
    drafts.push({
      kind: 'probes',
      weight: 0.2 + 0.4 * reach(rest[0]),
      sentence: `${capital(listed(rest.map(subject)))} ${rest.length > 1 ? 'each score' : 'scores'} as well as ${[...new Set([rest[rest.length - 1], rest[0]].map((own) => share(reach(own))))].join(' to ')} of real answers, or better.`,
      advice,
      exhibits: rest.map(({ name }) => `probe ${name}`),
    });
  }
  return drafts;
}

function gaps(
  { criteria, grouped, unscoredShare, poolAccuracy, crossPromptAccuracy, meanScore }: CheckFigures,
  unjudged: number,
): Draft[] {
  const named = criteria.filter(({ judgedBy }) => judgedBy === 'unjudged').map(({ text }) => text);
  const names = listed([
    ...named.slice(0, 3).map((text) => `“${text}”`),
    ...(unjudged > 3 ? [`${count(unjudged - 3)} more`] : []),
  ]);
  const drafts: (Draft | false)[] = [
    unjudged > 0 && {
      kind: 'unjudged',
      weight: meanScore === null ? 1 : 0.29,
      sentence: `${names} ${unjudged > 1 ? 'have no rule, so they are' : 'has no rule, so it is'} unjudged and left out of the score.`,
      advice: 'A language model can judge any criterion.',
      about: named,
    },
    (unscoredShare ?? 0) > 0 && {
      kind: 'unscored',
      weight: Math.min(1, 0.3 + 3 * (unscoredShare ?? 0)),
      sentence: `The judge gave no verdict in ${share(unscoredShare ?? 0)} of cases, and those answers have no score.`,
      advice: 'Failures gather on certain answers, so they do not average away.',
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

export function draftFindings(figures: CheckFigures, unjudged: number): Draft[] {
  return [
    ...signal(figures),
    ...accuracy(figures),
    ...probes(figures),
    ...figures.criteria.flatMap((own) => criterion(own, figures.grouped)),
    ...length(figures),
    ...gaps(figures, unjudged),
  ].sort((a, b) => b.weight - a.weight);
}
