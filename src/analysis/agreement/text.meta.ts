import type { Bounds } from '../../core/bounds';
import { count, counted, percent, signed } from '../../core/format';
import { listed } from '../../data/notes';
import type { Agreement, AgreementReport, JudgeAgreement, MeasureName } from './report.meta';

// What both front ends say of judge agreement.

interface Described {
  label: string;
  /** For a narrow column. */
  short: string;
  help: string;
  /** It is shown as a percentage. */
  share?: boolean;
}

// prettier-ignore
export const MEASURES: Record<MeasureName, Described> = {
  exact: { label: 'Exact agreement', short: 'Exact', share: true, help: 'How often the two give the same verdict.' },
  kappa: { label: 'Kappa', short: 'Kappa', help: 'Cohen’s kappa, or agreement beyond chance: 0 is chance and 1 is perfect.' },
  weightedKappa: { label: 'Weighted kappa', short: 'Weighted', help: 'Kappa with quadratic weights, so that a near miss costs little.' },
  macroF1: { label: 'Macro F1', short: 'F1', help: 'The mean of the F1 scores for “met” and for “not met”.' },
  falsePositiveRate: { label: 'False positives', short: 'False +', share: true, help: 'How often the judge says “met” when the reference says “not met”.' },
  falseNegativeRate: { label: 'False negatives', short: 'False −', share: true, help: 'How often the judge says “not met” when the reference says “met”.' },
  pearson: { label: 'Pearson', short: 'Pearson', help: 'The correlation of the graded verdicts.' },
  rmse: { label: 'RMSE', short: 'RMSE', help: 'The root mean square difference between the two grades.' },
  withinCriterion: { label: 'Within a criterion', short: 'Within', share: true, help: 'How often the judge orders two answers on a criterion as the reference does. 50% is chance.' },
  withinCriterionByLength: { label: 'By length alone', short: 'Length', share: true, help: 'How often preferring the longer answer gives the reference’s order.' },
  lengthBias: { label: 'Favours the longer', short: 'Longer', share: true, help: 'How often the judge prefers the longer of two answers that the reference rates equally. 50% is no bias.' },
};

/** `finer` adds a digit, for a table. */
export function showValue(value: number | null, share?: boolean, finer = false): string {
  if (value === null) return '–';
  return share ? percent(value, Number(finer)) : signed(value, 2 + Number(finer)).replace('+', '');
}

export function showBounds(bounds: Bounds | undefined, share?: boolean): string {
  return bounds ? `${showValue(bounds.low, share)} to ${showValue(bounds.high, share)}` : '';
}

export function showEstimate(value: number | null, bounds: Bounds | undefined, share?: boolean): string {
  return showValue(value, share) + (bounds ? ` (${showBounds(bounds, share)})` : '');
}

/** Such as "0.42 (0.31 to 0.53)". */
export const showMeasure = (row: Agreement, name: MeasureName): string =>
  showEstimate(row[name], row.intervals[name], MEASURES[name].share);

/** The figures that say something of these rows. With two levels, weighted kappa only repeats kappa. */
export function measuresIn(rows: Agreement[]): MeasureName[] {
  const graded = rows.some(({ confusion }) => confusion.some(({ levels }) => levels.length > 2));
  return (Object.keys(MEASURES) as MeasureName[]).filter(
    (name) => rows.some((row) => row[name] !== null) && (graded || name !== 'weightedKappa'),
  );
}

/** Those of them that a table of criteria has room for. */
export function columnsFor(rows: Agreement[]): MeasureName[] {
  return measuresIn(rows).filter((name) => !['macroF1', 'withinCriterionByLength'].includes(name));
}

/** A verdict in words. Without a scale it runs from 0 to 1. */
export function showVerdict(met: number | null, binary: boolean): string {
  if (met === null) return 'Failed';
  return binary && (met === 0 || met === 1) ? (met ? 'Met' : 'Not met') : count(met);
}

/** Such criteria have too few verdicts each to say much. */
export const arePerPrompt = (rows: Agreement[]): boolean =>
  rows.filter(({ prompts }) => prompts <= 1).length > rows.length / 2;

export const isBinary = (levels: number[]): boolean => levels.join() === '0,1';

/** What was compared, and what was left out. */
export function describeCoverage(row: JudgeAgreement, reference: string): string {
  const left = [
    [row.failed, `on which “${row.judge}” failed`],
    [row.referenceFailed, `on which “${reference}” failed`],
    [row.unmatched, `that “${reference}” did not judge`],
  ].flatMap(([number, why]) => (number ? `${count(Number(number))} ${why}` : []));
  return [
    `${counted(row.n, 'verdict')} on ${counted(row.prompts, 'prompt')}, with 95% intervals over prompts.`,
    left.length > 0 && `Left out: ${left.join('; ')}.`,
    row.rounded > 0 &&
      `${count(row.rounded)} lie between levels, and are rounded for exact agreement, kappa and the confusion matrix.`,
    row.acrossPrompts && row.withinPairs > 0 && 'Most prompts have one answer, so answers are paired across prompts.',
    !row.flips &&
      'The effect on advantages is not measured: that needs two different answers in a group that both judged on the whole rubric.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function describePeople({ roster, ceiling }: AgreementReport): string {
  const people = roster.filter(({ person }) => person).map(({ name }) => name);
  if (people.length === 0) return 'No judge is marked as a person, so agreement between people is not measured.';
  return `Judges marked as people: ${listed(people)}.${ceiling ? '' : ' To measure agreement between people, two of them must judge the same cases.'}`;
}
