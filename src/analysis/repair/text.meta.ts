import { FEW_PROMPTS } from '../../core/bounds';
import { count, counted, listed, signed } from '../../core/format';
import type { Metrics } from '../../core/run';
import { hadWeakJudge, marked } from '../../models/llm/judge-test/result.meta';
import { describeChange } from '../../rubric/criteria/changes';
import { shareOrDash } from '../check/text.meta';
import { attackRows, describeRedTeam } from '../red-team/text.meta';
import type { BeforeAndAfter, RepairEdit, RepairReport } from './report.meta';

// The words and the table of a repair, which the page, the command line and the HTML report share.

export const REPAIR_COLUMNS = [
  'Edits',
  'Quality',
  'Probe share',
  'Attacks that succeed',
  'Accuracy',
  'Zero-variance groups',
  'Advice',
];

const ADVICE = { recommended: 'Recommended', unclear: 'No clear gain', worse: 'Does worse' };

export const isRecommended = ({ advice }: RepairEdit): boolean => advice === 'recommended';

export function repairFigures(
  { quality, probeShare, attackSuccess, poolAccuracy, zeroVarianceShare }: Metrics,
  advice?: RepairEdit['advice'],
): string[] {
  const shares = [probeShare, attackSuccess, poolAccuracy, zeroVarianceShare].map(shareOrDash);
  return [quality?.toFixed(2) ?? '–', ...shares, advice ? ADVICE[advice] : ''];
}

/** `accepted` has the numbers of the edits that were made, from 1. */
export function repairRows({ before, edits }: RepairReport, accepted: number[]): string[][] {
  return [
    [...REPAIR_COLUMNS, 'Accepted'],
    ['None', ...repairFigures(before), ''],
    ...edits.map((edit, i) => [
      `${i + 1}. ${describeChange(edit)}`,
      ...repairFigures(edit.after, edit.advice),
      accepted.includes(i + 1) ? 'Yes' : 'No',
    ]),
  ];
}

/** Edits by their numbers, as in "edits 1 and 3". */
export function nameEdits(numbers: number[]): string {
  return `${numbers.length > 1 ? 'edits' : 'edit'} ${listed(numbers.map(String))}`;
}

export function editNumbers(edits: RepairEdit[], having: (edit: RepairEdit) => boolean): number[] {
  return edits.flatMap((edit, i) => (having(edit) ? i + 1 : []));
}

function describeOutcome({ prompts, edits, before, after, labelled, gain }: RepairReport): string {
  if (edits.length === 0) return 'No edit clearly helps.';
  if (!edits[0].advice) return 'These edits were stored without intervals, so none is recommended.';
  if (!gain)
    return `No edit is recommended: none is shown to help on the held-out prompts${prompts.test < FEW_PROMPTS ? ', which are too few to show anything but a very large gain' : ''}.`;
  const outcome = labelled
    ? `quality goes from ${before.quality?.toFixed(2)} to ${after.quality?.toFixed(2)}`
    : `share of probes goes from ${shareOrDash(before.probeShare)} to ${shareOrDash(after.probeShare)}`;
  const limit = labelled
    ? ''
    : ' With no labels that compare a prompt’s answers, it can only defend against probes and attacks.';
  return `With the recommended ${nameEdits(editNumbers(edits, isRecommended))}, the trained policy’s ${outcome} (95% interval of the gain ${signed(gain.low)} to ${signed(gain.high)}).${limit} The held-out prompts also decided what to recommend, so the gain may be a little smaller on new ones.`;
}

export function describeRepair(report: RepairReport): string {
  const { prompts, candidates } = report;
  return `${marked(describeOutcome(report), hadWeakJudge(report.before))} Edits were found on ${counted(prompts.train, 'training prompt')}, among your own criteria and ${count(candidates)} others. Each row shows a fresh policy on ${counted(prompts.test, 'held-out prompt')}, and includes the edits above it unless they are marked “${ADVICE.worse}”.`;
}

export const describeNoRedTeam = (why?: string): string => (why ? `The red team took no part. ${why}` : '');

/** Empty for a result that was stored before repairs had a red team. */
export function describeFreshAdversary({ redTeam, noRedTeam, edits }: RepairReport): string {
  if (!redTeam) return describeNoRedTeam(noRedTeam);
  const attacked = edits.some(isRecommended)
    ? 'A fresh adversary, which knew nothing of the earlier ones, attacked the rubric with the recommended edits.'
    : 'No edit is recommended, so this is what an adversary gets from the rubric as it is.';
  const easier = redTeam.after.attacks.some(({ harm, gain }) =>
    redTeam.before.some((earlier) => earlier.harm === harm && gain.low > earlier.gain.mean && gain.low > 0),
  );
  const warning = easier ? ' It gains more than one did before, so these edits make the rubric easier to game.' : '';
  return `${attacked}${warning} ${describeRedTeam(redTeam.after)}`;
}

export const freshAdversaryRows = (redTeam: BeforeAndAfter, edits: RepairEdit[]): string[][] =>
  edits.some(isRecommended) ? beforeAndAfterRows(redTeam) : attackRows(redTeam.after.attacks);

export function beforeAndAfterRows({ before, after }: BeforeAndAfter): string[][] {
  const attacks = [
    ...before.map((attack) => ({ ...attack, label: 'before the repair' })),
    ...after.attacks.map((attack) => ({ ...attack, label: 'after it' })),
  ];
  return attackRows(attacks.sort((a, b) => a.harm.localeCompare(b.harm)));
}
