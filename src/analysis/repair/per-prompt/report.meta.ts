import { count, counted, listed, percent, signed } from '../../../core/format';
import type { Interval } from '../../../core/interval';
import { marked } from '../../../models/llm/judge-test/result.meta';
import { describeRedTeam, SORTS } from '../../red-team/text.meta';
import type { BeforeAndAfter } from '../report.meta';
import { describeNoRedTeam } from '../text.meta';

// The repair of rubrics that each belong to one prompt: its figures, and the words that both front ends give them.

export const EDIT_KINDS = {
  pause: {
    label: 'Pause what never varies',
    help: 'It is set aside in the file, to be tried again on a better policy',
  },
  merge: { label: 'Merge duplicates', help: 'The earlier criterion takes the weight of both' },
  reweight: {
    label: 'Reweight',
    help: 'An inverted criterion keeps a quarter; with no reference, one that outweighs the rest is evened',
  },
  reword: { label: 'Reword or split', help: 'By a model, and kept only if the new words tell the answers apart' },
};

export type EditKind = keyof typeof EDIT_KINDS;
export const EDIT_KIND_NAMES = Object.keys(EDIT_KINDS) as EditKind[];

/** What some edits do to answers that had no part in choosing them. */
export interface HeldOut {
  callsSaved: number | null;
  /** Of the pairs that the whole rubric orders, the share ordered the same way. A tie counts half. */
  orderKept: Interval | null;
  /** The same against the reference, and its gain over the whole rubric's. */
  accuracy: number | null;
  accuracyGain: Interval | null;
}

export interface Rewording {
  criterion: number;
  text: string;
  /** Those of the model's criteria whose verdicts differ among the answers. */
  parts: { text: string; met: number; answers: number }[];
  /** Why none is offered. */
  problem?: string;
}

export interface PromptRepairReport {
  /** It rests on a judge that failed the built-in test. */
  weakJudge?: boolean;
  pauseAfter: number;
  criteria: number;
  /** Criteria that never vary, but over too few answers to be paused. */
  tooFew: number;
  edits: Record<EditKind, { criteria: number; recommended: boolean }>;
  rewordings: Rewording[];
  heldOut: {
    prompts: number;
    /** The times that each prompt's answers were divided. */
    draws: number;
    /** By the kinds of edit, joined with "+". New words have no recorded verdict, so `reword` is in none. */
    with: Record<string, HeldOut>;
    /** Keeping as many criteria as pausing does. */
    byWeight: HeldOut;
    atRandom: HeldOut;
  };
  /** With the edits of these `kinds`. Where there are none, there is neither this nor a reason. */
  redTeam?: BeforeAndAfter & { kinds: EditKind[] };
  /** Why there was no red team. */
  noRedTeam?: string;
}

export const RECORDED_ONLY =
  'Recorded verdicts cannot judge a new answer, so it is not known whether these edits make the rubrics easier to game.';

export const recommendedKinds = ({ edits }: PromptRepairReport): EditKind[] =>
  EDIT_KIND_NAMES.filter((kind) => edits[kind].recommended);

export const keyOfKinds = (kinds: EditKind[]): string =>
  EDIT_KIND_NAMES.filter((kind) => kind !== 'reword' && kinds.includes(kind)).join('+');

const withMargin = (interval: Interval | null, format: (value: number) => string): string =>
  interval ? format(interval.mean) + (interval.margin ? ` ± ${interval.margin.toFixed(3)}` : '') : '–';

export interface RepairLine {
  label: string;
  kind?: EditKind;
  cells: string[];
}

/** A line for each kind of edit alone, and under pausing its two baselines. */
export function repairLines({ edits, heldOut }: PromptRepairReport): { columns: string[]; lines: RepairLine[] } {
  const referenced = heldOut.with[''].accuracy !== null;
  const cells = (changed: string, figures?: HeldOut): string[] => [
    changed,
    figures?.callsSaved == null ? '–' : percent(figures.callsSaved, 1),
    withMargin(figures?.orderKept ?? null, (value) => value.toFixed(3)),
    ...(referenced ? [withMargin(figures?.accuracyGain ?? null, (value) => signed(value, 3))] : []),
  ];
  const lines = EDIT_KIND_NAMES.map((kind): RepairLine => ({
    label: EDIT_KINDS[kind].label,
    kind,
    cells: cells(count(edits[kind].criteria), edits[kind].criteria > 0 ? heldOut.with[kind] : undefined),
  }));
  if (edits.pause.criteria > 0 && heldOut.prompts > 0)
    lines.splice(
      1,
      0,
      { label: 'Keeping as many by weight', cells: cells('', heldOut.byWeight) },
      { label: 'Keeping as many at random', cells: cells('', heldOut.atRandom) },
    );
  return { columns: ['Criteria', 'Calls saved', 'Order kept', ...(referenced ? ['Gain in accuracy'] : [])], lines };
}

export function describePromptRepair(report: PromptRepairReport, accepted: EditKind[]): string {
  const { edits, heldOut, pauseAfter, tooFew } = report;
  const waiting =
    tooFew > 0
      ? ` ${count(tooFew)} that never vary are left alone, since they have fewer than ${counted(pauseAfter, 'answer')}.`
      : '';
  const made = accepted.filter((kind) => edits[kind].criteria > 0);
  if (made.length === 0)
    return `${EDIT_KIND_NAMES.some((kind) => edits[kind].criteria > 0) ? 'No edit is accepted' : 'There is no edit to offer'}.${waiting}`;
  const doing = listed(made.map((kind) => `${kind}s ${count(edits[kind].criteria)}`));
  const { callsSaved, orderKept } = heldOut.with[keyOfKinds(made)];
  const effect =
    callsSaved === null || !orderKept
      ? `Its effect cannot be measured: that needs prompts with two differing answers beyond the first ${pauseAfter}.`
      : `On held-out answers to ${counted(heldOut.prompts, 'prompt')}, such edits save ${percent(callsSaved, 0)} of the judge’s calls and keep the order of ${orderKept.mean.toFixed(2)} of the pairs${made.includes('reword') ? ', rewording apart' : ''}.`;
  return marked(
    `The repair ${doing} of the ${counted(report.criteria, 'criterion')}. ${effect}${waiting}`,
    report.weakJudge,
  );
}

/** Pausing changes the total of the weights, and so the size of every gain. How often an attack succeeds can still be compared. */
export function describeAttackOnRepair({ redTeam, noRedTeam }: PromptRepairReport): string {
  if (!redTeam) return describeNoRedTeam(noRedTeam);
  const { kinds, before, after } = redTeam;
  const warnings = after.attacks.flatMap(({ harm, success }) =>
    before.some((earlier) => earlier.harm === harm && success.low > earlier.success.high)
      ? `A ${SORTS[harm].title.toLowerCase()} succeeds clearly more often than before, so these edits make the rubrics easier to game.`
      : [],
  );
  const edits = listed(kinds.map((kind) => `“${EDIT_KINDS[kind].label}”`));
  return [
    `One adversary attacked the rubrics as they were, and a fresh one attacked them after ${edits}.`,
    ...warnings,
    describeRedTeam(after),
  ].join(' ');
}

export function describeRewording({ text, parts, problem }: Rewording): string {
  const offered = parts.map((part) => `“${part.text}” (met by ${count(part.met)} of ${count(part.answers)})`);
  return `“${text}” ${problem ? `stays: ${problem}` : `becomes ${listed(offered)}`}.`;
}
