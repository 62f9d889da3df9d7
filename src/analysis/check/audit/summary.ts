import { pick, sumBy, upperFirst } from 'es-toolkit';
import { count, counted, listed, opening } from '../../../core/format';
import { ratio } from '../../../core/statistics';
import { termsOf, wordsOf } from '../../../core/words';
import { share } from '../text.meta';
import {
  ENOUGH_ANSWERS,
  FAMILIES,
  isConstant,
  noCounts,
  type AuditQuery,
  type AuditSentence,
  type AuditSummary,
  type Family,
  type Rollup,
  type Status,
  type StatusCounts,
} from './audit.meta';
import { rollUp } from './rollups';
import type { AuditTable } from './table';

/** A criterion that does not vary over fewer answers than this may well vary over more. */
const FAIR_EVIDENCE = 8;
const ROLLUPS_KEPT = 15;
/** A family stands out only if it spans this many prompts, since the criteria of one prompt fail together. */
const LEAST_PROMPTS = { sign: Infinity, tag: 5, wording: 5, opening: 10, word: 20 };
const NAMED = 3;
const POOLED_VERDICTS = 8;

interface Totals {
  counts: StatusCounts;
  verdicts: number;
  wasted: number;
  /** Criteria that are constant over few answers. */
  weak: number;
}

function totalsOf(table: AuditTable): Totals {
  const totals = { counts: noCounts(), verdicts: 0, wasted: 0, weak: 0 };
  for (let index = 0; index < table.size; index++) {
    const status = table.statusOf(index);
    totals.counts[status]++;
    totals.verdicts += table.calls[index];
    if (!isConstant(status)) continue;
    totals.wasted += table.calls[index];
    totals.weak += Number(table.answers[index] < FAIR_EVIDENCE);
  }
  return totals;
}

const criteriaCount = (value: number): string => counted(value, 'criterion');
const is = (value: number): string => `${count(value)} ${value === 1 ? 'is' : 'are'}`;
const known = ({ criteria, counts }: Rollup): number => criteria - counts.unknown;
const rateOf = (rollup: Rollup, status: Status): number => rollup.counts[status] / known(rollup);
const familyOf = (rollup: Rollup): Family => pick(rollup, ['by', 'key', 'penalty']);

/** By Chernoff's bound, n draws at the rate `base` reach `rate` with a chance of at most exp(−n × this). */
function divergence(rate: number, base: number): number {
  const term = (p: number, q: number): number => (p > 0 ? p * Math.log(p / q) : 0);
  return term(rate, base) + term(1 - rate, 1 - base);
}

/** The families with more of a status than their sign has, beyond chance for the number that are tried. Surest first. */
function standouts(rollups: Rollup[], whole: Rollup, status: Status): Rollup[] {
  const base = rateOf(whole, status);
  const tried = rollups.filter(
    (rollup) => rollup.penalty === whole.penalty && rollup.prompts >= LEAST_PROMPTS[rollup.by] && known(rollup) > 0,
  );
  const critical = Math.log(tried.length / 0.05);
  // Counted in prompts, where those are fewer.
  const size = (rollup: Rollup): number => Math.min(rollup.prompts, known(rollup));
  const surprise = (rollup: Rollup): number => size(rollup) * divergence(rateOf(rollup, status), base);
  const surestFirst = (a: Rollup, b: Rollup): number => surprise(b) - surprise(a);
  const found = tried
    .filter((rollup) => rateOf(rollup, status) > base && surprise(rollup) > critical)
    .sort(surestFirst)
    .slice(0, 10 * NAMED);
  // The words of a repeated sentence tell nothing that the sentence does not.
  const sentences = rollups
    .filter(({ by, penalty, counts }) => by === 'wording' && penalty === whole.penalty && counts[status] > 1)
    .slice(0, 100 * NAMED)
    .map(({ name, counts }) => ({ stems: termsOf(wordsOf(name)), size: counts[status] }));
  const repeats = ({ by, key, counts }: Rollup): boolean =>
    (by === 'word' || by === 'opening') &&
    counts[status] < 2 * sumBy(sentences, ({ stems, size }) => (stems.has(Number(key)) ? size : 0));
  const distinct = found.filter((rollup) => !repeats(rollup));
  const firsts = distinct.filter((rollup) => rollup === distinct.find(({ by }) => by === rollup.by));
  return [...new Set([...firsts, ...distinct])].slice(0, NAMED).sort(surestFirst);
}

function nameOf({ by, name }: Rollup): string {
  const quoted = `“${opening(name.replace(/\s+/g, ' '), 48)}”`;
  return by === 'wording'
    ? quoted
    : `those ${{ tag: 'that are tagged', opening: 'that begin', word: 'that say', sign: '' }[by]} ${quoted}`;
}

function aboutSign(rollups: Rollup[], penalty: boolean): { sentences: AuditSentence[]; named: Rollup[] } {
  const whole = rollups.find((rollup) => rollup.by === 'sign' && rollup.penalty === penalty);
  if (!whole || whole.counts.never + whole.counts.always === 0) return { sentences: [], named: [] };
  const named: Rollup[] = [];
  const about = (status: 'never' | 'always', kind: string, what: string): AuditSentence[] => {
    if (whole.counts[status] === 0) return [];
    const families = standouts(rollups, whole, status);
    named.push(...families);
    const queryOf = (rollup: Rollup): AuditQuery => ({ family: familyOf(rollup), statuses: [status] });
    const kinds = families.map((one) => ({
      name: nameOf(one),
      figure: `${share(rateOf(one, status))} of ${count(known(one))}`,
      query: queryOf(one),
    }));
    const parts = { share: share(rateOf(whole, status)), claim: `of the ${count(known(whole))} ${what}.`, kinds };
    const most =
      kinds.length > 0 ? ` Most often: ${listed(kinds.map(({ name, figure }) => `${name} (${figure})`))}.` : '';
    return [{ kind, sentence: `${upperFirst(parts.share)} ${parts.claim}${most}`, query: queryOf(whole), parts }];
  };
  const sentences = penalty
    ? [
        ...about('always', 'penaltyAlways', 'penalties fall on every answer'),
        ...about('never', 'penaltyNever', 'penalties are never incurred, and only stand guard'),
      ]
    : [
        ...about('never', 'rewardNever', 'criteria that give points are never met'),
        ...about('always', 'rewardAlways', 'criteria that give points are met by every answer'),
      ];
  return { sentences, named };
}

function aboutStatuses(
  { counts, verdicts, wasted, weak }: Totals,
  size: number,
  noAdvantage: number | null,
  shared: boolean,
): [first: AuditSentence[], last: AuditSentence[]] {
  const about = (kind: string, statuses: Status[], sentence: string): AuditSentence => ({
    kind,
    sentence,
    query: statuses.length > 0 ? { statuses } : undefined,
  });
  const { never, always, duplicate, inverted, unknown } = counts;
  const more = noAdvantage !== null && noAdvantage > wasted / verdicts + 0.02;
  const byGroup = more ? ` Group by group, ${share(noAdvantage)} gave no advantage.` : '';
  const few = about(
    'unknown',
    ['unknown'],
    `Of ${criteriaCount(size)}, ${count(unknown)} ${unknown === 1 ? 'has' : 'have'} fewer than ${ENOUGH_ANSWERS} scored answers, too few to tell${unknown === size && shared ? '; those with the same words are counted together, by wording' : ''}.`,
  );
  if (unknown === size) return [[few], []];
  const first =
    wasted === 0
      ? about('wasted', [], `Every criterion with enough answers tells some of them apart.${byGroup}`)
      : about(
          'wasted',
          ['never', 'always'],
          `${upperFirst(share(wasted / verdicts))} of the ${counted(verdicts, 'verdict')} taught nothing: of ${criteriaCount(size)}, ${is(never)} never met and ${count(always)} always met.${byGroup}`,
        );
  const last = [
    inverted > 0 &&
      about(
        'inverted',
        ['inverted'],
        `${criteriaCount(inverted)} ${inverted === 1 ? 'favours' : 'favour'} the answers that the reference or the labels rank lower, beyond chance.`,
      ),
    duplicate > 0 &&
      about(
        'duplicate',
        ['duplicate'],
        `${criteriaCount(duplicate)} ${duplicate === 1 ? 'repeats' : 'repeat'} the verdicts of an earlier one, beyond chance.`,
      ),
    weak > 0 &&
      about(
        'weak',
        [],
        `Of those that never vary, ${weak === never + always ? 'each has' : `${count(weak)} ${weak === 1 ? 'has' : 'have'}`} fewer than ${FAIR_EVIDENCE} answers, which is weak evidence.`,
      ),
    unknown > 0 && few,
  ];
  return [[first], last.filter((sentence) => sentence !== false)];
}

/** Where prompts have too few answers each, a wording that they share can still be told over all of them. */
function aboutWordings(rollups: Rollup[]): { sentences: AuditSentence[]; named: Rollup[] } {
  const isDead = ({ by, counts, criteria, passRate, verdicts }: Rollup): boolean =>
    by === 'wording' &&
    2 * counts.unknown > criteria &&
    verdicts >= POOLED_VERDICTS &&
    (passRate === 0 || passRate === 1);
  const named = rollups.filter(isDead).slice(0, NAMED);
  const sentences = named.map((one) => ({
    kind: 'constantWording',
    sentence: `${nameOf(one)} is ${one.passRate ? 'always' : 'never'} met, over ${counted(one.verdicts, 'verdict')} on ${counted(one.prompts, 'prompt')}.`,
    query: { family: familyOf(one) },
  }));
  return { sentences, named };
}

export function countStatuses(table: AuditTable): { verdicts: number; criterionCounts: StatusCounts } {
  const { verdicts, counts } = totalsOf(table);
  return { verdicts, criterionCounts: counts };
}

/** Thousands of criteria as a few sentences. */
export function summarise(table: AuditTable): { verdicts: number; criterionCounts: StatusCounts; audit: AuditSummary } {
  const [totals, rollups] = [totalsOf(table), rollUp(table)];
  const noAdvantageShare = ratio(table.inGroups.constant, table.inGroups.verdicts);
  const [first, last] = aboutStatuses(
    totals,
    table.size,
    noAdvantageShare,
    rollups.some(({ by }) => by === 'wording'),
  );
  const kinds = [aboutSign(rollups, false), aboutSign(rollups, true), aboutWordings(rollups)];
  const largest = Object.keys(FAMILIES).flatMap((sort) =>
    rollups.filter(({ by }) => by === sort).slice(0, ROLLUPS_KEPT),
  );
  return {
    verdicts: totals.verdicts,
    criterionCounts: totals.counts,
    audit: {
      criteria: table.size,
      wastedShare: ratio(totals.wasted, totals.verdicts),
      noAdvantageShare,
      sentences: [...first, ...kinds.flatMap(({ sentences }) => sentences), ...last],
      rollups: [...new Set([...largest, ...kinds.flatMap(({ named }) => named)])],
    },
  };
}
