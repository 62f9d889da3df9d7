import { count, counted, listed, opening, signed } from '../../../core/format';
import { FORMULAS } from '../../../rubric/scoring/formulas';
import { share, shareOrDash } from '../text.meta';
import {
  FAMILIES,
  STATUS_NAMES,
  STATUSES,
  type AuditRow,
  type FormulaComparison,
  type Rollup,
  type StatusCounts,
} from './audit.meta';

// The words and tables of an audit, which the page, the command line and the HTML report share.

/** "0 of 4" is weak evidence, and "0 of 64" is strong. */
export function describeMet({ met, answers, graded }: AuditRow): string {
  if (answers === 0) return '–';
  return graded ? `${(met / answers).toFixed(2)} over ${count(answers)}` : `${count(met)} of ${count(answers)}`;
}

export function signedShare(value: number | null): string {
  return value === null ? '–' : value <= -0.005 ? `−${share(-value)}` : share(Math.max(0, Number(value.toFixed(6))));
}

export const signedWeight = (weight: number): string => (weight < 0 ? `−${count(-weight)}` : `+${count(weight)}`);

/** Why a criterion has its status. */
export function describeStatus(row: AuditRow): string {
  const { status, duplicateOf, labelCorrelation, labelledAnswers } = row;
  if (duplicateOf)
    return `Its verdicts ${duplicateOf.correlation < 0 ? 'mirror' : 'repeat'} those of “${duplicateOf.text}” (a correlation of ${signed(duplicateOf.correlation)}).`;
  if (status === 'inverted')
    return `Its points have a correlation of ${signed(labelCorrelation ?? 0)} with the reference, over ${counted(labelledAnswers, 'answer')}.`;
  return `${STATUSES[status].help}.`;
}

export function familyName({ by, name, penalty }: Rollup, withSort = true): string {
  if (by === 'sign') return penalty ? 'Penalties' : 'Criteria that give points';
  return `${withSort ? `${FAMILIES[by]}: ` : ''}${opening(name.replace(/\s+/g, ' '), 60)}${penalty ? ' (penalties)' : ''}`;
}

export const ROLLUP_COLUMNS = ['Criteria', 'Never met', 'Always met', 'Verdicts met', 'Share of advantage'];

export function rollupFigures({ criteria, counts, passRate, advantageShare }: Rollup): string[] {
  const known = criteria - counts.unknown;
  const shares = [counts.never, counts.always].map((part) => (known > 0 ? share(part / known) : '–'));
  return [count(criteria), ...shares, shareOrDash(passRate), signedShare(advantageShare)];
}

export function rollupRows(rollups: Rollup[]): string[][] {
  return [
    ['Kind of criterion', ...ROLLUP_COLUMNS],
    ...rollups.map((rollup) => [familyName(rollup), ...rollupFigures(rollup)]),
  ];
}

export function describeCriterionCounts(counts: StatusCounts): string {
  return STATUS_NAMES.map((status) => `${count(counts[status])} ${status}`).join(', ');
}

export function formulaRows({ chosen, all }: FormulaComparison): string[][] {
  const logged = all.some(({ loggedShare }) => loggedShare !== null);
  return [
    [
      'Formula',
      'Mean score',
      'Zero-variance groups',
      'Groups reordered',
      ...(logged ? ['Gives the logged reward'] : []),
    ],
    ...all.map(({ name, meanScore, tiedGroups, changedGroups, loggedShare }) => [
      `${name}: ${FORMULAS[name].expression}`,
      meanScore?.toFixed(4) ?? '–',
      count(tiedGroups),
      name === chosen ? 'in use' : count(changedGroups),
      ...(logged ? [shareOrDash(loggedShare)] : []),
    ]),
  ];
}

export function describeFormulas({ chosen, groups, all }: FormulaComparison): string {
  const [{ meanScore, tiedGroups, loggedShare }] = all.filter(({ name }) => name === chosen);
  const logged =
    loggedShare === null
      ? ''
      : `, which gives ${loggedShare === 1 ? 'every logged reward' : `${share(loggedShare)} of the logged rewards`}`;
  const score = `The score is ${FORMULAS[chosen].expression}${logged}${meanScore === null ? '' : `; its mean is ${meanScore.toFixed(4)}`}.`;
  if (groups === 0) return score;
  const changes = all.flatMap(({ name, changedGroups }) =>
    changedGroups > 0 ? `${count(changedGroups)} under “${name}”` : [],
  );
  return `${score} Of ${counted(groups, 'group')}, ${count(tiedGroups)} tie, and the order ${changes.length > 0 ? `changes in ${listed(changes)}` : 'is the same under every formula'}.`;
}

export const AUDIT_COLUMNS = ['Criterion', 'Prompt', 'Weight', 'Status', 'Met', 'Advantage'];

export function auditCells(row: AuditRow): string[] {
  const { text, prompt, promptIndex, weight, status, advantageShare } = row;
  return [
    text,
    `${promptIndex + 1}. ${prompt}`,
    signedWeight(weight),
    STATUSES[status].label,
    describeMet(row),
    signedShare(advantageShare),
  ];
}
