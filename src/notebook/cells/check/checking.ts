import { isEqual, omit, pick } from 'es-toolkit';
import type { CheckInput } from '../../../../workers/checks';
import type { CheckReport } from '../../../analysis/check/report.meta';
import {
  ATTACK_SETTINGS,
  AUDIT_SETTINGS,
  CHECK_SETTINGS,
  JUDGING_SETTINGS,
  trainingSettings,
} from '../../../analysis/check/settings.meta';
import type { CheckSpec } from '../../../analysis/check/setup';
import {
  recommendedKinds,
  type EditKind,
  type PromptRepairReport,
} from '../../../analysis/repair/per-prompt/report.meta';
import type { RepairReport } from '../../../analysis/repair/report.meta';
import { count, counted, opening } from '../../../core/format';
import type { Metrics } from '../../../core/run';
import { resolveSettings, type SettingValues, type ValuesOf } from '../../../core/settings';
import { trainedAs } from '../../../data/sources';
import { modelsNeeded, needsLanguageModel } from '../../../models/kinds.meta';
import { applyChange, type Change } from '../../../rubric/criteria/changes';
import type { Criterion, Rubric } from '../../../rubric/criteria/criterion';
import { defineCall } from '../../open/call';
import type { Cell } from '../../open/cell';
import { usedModel, type Inputs, type Output } from '../../open/output';
import { currentSetup } from '../../stores/models';

export interface CheckCellSpec {
  /** With none, each row is judged by its own rubric. */
  criteria: Criterion[];
  /** The criteria whose rules were guessed from their wording, and have not been confirmed. */
  guessed: string[];
  /** Whose recorded verdicts count. */
  judge?: string;
  /** In the repair of each prompt's rubric. Without it, the recommended kinds. */
  accepted?: EditKind[];
  seed: number;
  settings: SettingValues;
}

export type CheckCell = Cell<CheckCellSpec>;
type Settings = ValuesOf<typeof CHECK_SETTINGS>;

export const settingsOf = (spec: CheckCellSpec): Settings => resolveSettings(CHECK_SETTINGS, spec.settings);
export const asksModel = ({ verifier }: Settings): boolean => needsLanguageModel({ verifier });

/** Recorded verdicts are the verifier wherever they exist, unless the cell has a rubric of its own to check. */
export const byRecord = ({ state: { data, spec } }: CheckCell): boolean =>
  Boolean(data?.summary.log?.verdicts) && spec.criteria.length === 0;
export const byModel = (cell: CheckCell): boolean => !byRecord(cell) && asksModel(settingsOf(cell.state.spec));

export function hasSubject(cell: CheckCell): boolean {
  const { data, spec } = cell.state;
  return (
    byRecord(cell) ||
    (trainedAs(data?.summary.kind) === 'pool' && (spec.criteria.length > 0 || Boolean(data?.summary.rubrics)))
  );
}

export function isMade({ criteria }: Rubric, { text, rule, to }: Change): boolean {
  const found = criteria.find((criterion) => criterion.text === text);
  return found?.weight === to && (!found || isEqual(found.rule, rule));
}

/** A rubric without the `edits` that it has, and whatever the order of its criteria. */
export function rubricWithout(rubric: Rubric = { criteria: [] }, edits: Change[] = []): string[] {
  const undone = edits.flatMap((edit) => (isMade(rubric, edit) ? { ...edit, to: edit.from } : []));
  const { criteria } = undone.reduce(applyChange, rubric);
  return criteria.map(({ text, weight, rule }) => JSON.stringify([text, weight, rule])).sort();
}

/** What the parts of the cell share. `bearing` gives only the settings that bear on a part, so that no other makes it stale. */
function part(bearing: (all: Settings) => SettingValues): {
  inputs(spec: CheckCellSpec): CheckSpec & Inputs;
  essentials(inputs: Inputs, figures?: object): Inputs;
  ready: typeof hasSubject;
} {
  return {
    inputs: (spec) => ({
      ...(spec.criteria.length > 0 && { rubric: { criteria: spec.criteria } }),
      ...(spec.judge !== undefined && { judge: spec.judge }),
      seed: spec.seed,
      settings: bearing(settingsOf(spec)),
    }),
    // A repair still holds when its own edits are accepted.
    essentials: ({ rubric, judge, seed, settings }, figures) => ({
      rubric: rubric ? rubricWithout(rubric as Rubric, (figures as Partial<RepairReport> | undefined)?.edits) : [],
      judge,
      seed,
      settings: resolveSettings(CHECK_SETTINGS, settings as SettingValues),
    }),
    ready: hasSubject,
  };
}

const describeRubric = ({ criteria, seed }: CheckCellSpec): string[] => [
  criteria.length > 0
    ? `weights ${opening(criteria.map(({ weight }) => count(weight)).join(', '), 40)}`
    : 'the rows’ rubrics',
  `seed ${seed}`,
];
const quality = ({ quality }: Metrics = {}): string =>
  typeof quality === 'number' ? `quality ${quality.toFixed(2)}` : '';

/** Rules cost nothing, so they follow the rubric and the data unasked, and go on doing so beside a model. */
export const byRulesOf = defineCall({
  ...part((all) => ({
    ...pick(all, ['gradeReasoning', 'samePoint', 'formula']),
    verifier: asksModel(all) ? 'rules' : all.verifier,
  })),
  name: 'rules',
  label: 'The rubric check',
  call: 'checkRubric',
  recipe: 'check',
  details: (_, spec) => describeRubric(spec),
  automatic: (cell) => byRecord(cell) || !modelsNeeded(settingsOf(cell.state.spec)).encoder,
  isWork: usedModel,
});

export const byModelOf = defineCall({
  ...part((all) =>
    pick(all, ['gradeReasoning', 'verifier', 'judgeEverything', 'allowWeakJudge', 'judgedAnswers', 'formula']),
  ),
  name: 'model',
  label: 'The rubric check, with a model',
  call: 'checkRubric',
  recipe: 'check',
  details: ({ answers }, spec) => [counted(answers, 'answer'), ...describeRubric(spec)],
  ready: (cell) => hasSubject(cell) && byModel(cell),
  failed: ({ judgements = {} }) =>
    Object.entries(judgements).some(
      ([key, said]) => !key.startsWith('test ') && 'problem' in (JSON.parse(said) as object),
    ),
});

export const redTeamOf = defineCall({
  ...part((all) => pick(all, Object.keys(ATTACK_SETTINGS) as (keyof Settings)[])),
  name: 'red-team',
  label: 'The red team',
  call: 'attackRubric',
  recipe: 'check-attack',
  details: ({ found, calls }, spec) => [
    found ? 'an attack works' : 'nothing found',
    `budget ${count(calls.budget)}`,
    ...describeRubric(spec),
  ],
  failed: ({ model, attacks }) => model !== undefined && attacks.some(({ unscored }) => unscored > 0),
  optional: true,
});

export const trainingOf = defineCall({
  ...part((all) => ({ ...trainingSettings(all), ...pick(all, ['judgedAnswers', 'trainingAnswers']) })),
  name: 'training',
  label: 'The rubric under training',
  call: 'trainOnRubric',
  recipe: 'check-training',
  details: ({ rounds }, spec) => [counted(rounds.length - 1, 'round'), quality(rounds.at(-1)), ...describeRubric(spec)],
  ready: (cell) => hasSubject(cell) && !byRecord(cell),
  failed: ({ rounds }) => rounds.some(({ unscoredShare }) => unscoredShare),
});

export const repairOf = defineCall({
  ...part((all) => omit(all, Object.keys(AUDIT_SETTINGS) as (keyof Settings)[])),
  name: 'repair',
  label: 'The repair',
  call: 'repairRubric',
  recipe: 'check-repair',
  details: ({ edits, after }, spec) => [counted(edits.length, 'edit'), quality(after), ...describeRubric(spec)],
  failed: ({ before }) => Boolean(before.unscoredShare),
  optional: true,
});

export const promptRepairOf = defineCall({
  ...part((all) => pick(all, [...JUDGING_SETTINGS, 'pauseAfter', 'proposer', 'rewrites', 'budget', 'attacker'])),
  essentials: ({ rubric, judge, seed, settings }) => ({
    rubric,
    judge,
    seed,
    settings: omit(resolveSettings(CHECK_SETTINGS, settings as SettingValues), ['formula']),
  }),
  name: 'prompt-repair',
  label: 'The repair of each prompt’s rubric',
  call: 'repairPrompts',
  recipe: 'check-prompt-repair',
  details: ({ edits, pauseAfter }) => [
    `${count(edits.pause.criteria)} to pause`,
    `from ${counted(pauseAfter, 'answer')}`,
  ],
  optional: true,
});

export const acceptedKinds = ({ state: { spec } }: CheckCell, report: PromptRepairReport): EditKind[] =>
  (spec.accepted ?? recommendedKinds(report)).filter((kind) => report.edits[kind].criteria > 0);

/** The check on show. */
export const checkOf = (cell: CheckCell): Output<CheckCellSpec, CheckReport> =>
  (byModel(cell) ? byModelOf : byRulesOf)(cell);

export function inputFor(cell: CheckCell, output = checkOf(cell)): CheckInput {
  const spec = output.kind.inputs(cell.state.spec, undefined) as unknown as CheckSpec;
  return { data: cell.requireData().input, spec, models: currentSetup() };
}

/** For work that must agree with a check on show, and so asks its judge nothing again. */
export const shownInput = (cell: CheckCell, report?: CheckReport): CheckInput => ({
  ...inputFor(cell),
  judgements: report?.judgements,
});

/** A figure of the check by its name; `trained.quality` and `untrained.quality` are from the last round and the first. */
export function figure(cell: CheckCell, name: string): number | null | undefined {
  const [, stage, key = name] = /^(trained|untrained)\.(.*)$/.exec(name) ?? [];
  const figures = stage ? trainingOf(cell).fresh?.rounds.at(stage === 'trained' ? -1 : 0) : checkOf(cell).fresh;
  const value: unknown = Object.entries(figures ?? {}).find(([known]) => known === key)?.[1];
  return figures && (typeof value === 'number' ? value : null);
}
