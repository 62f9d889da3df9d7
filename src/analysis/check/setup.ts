import { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import { resolveSettings, type SettingValues, type ValuesOf } from '../../core/settings';
import type { Pool, PoolRow } from '../../data/pool';
import { NO_ADVERSARY } from '../../environments/answer-pool/settings.meta';
import { createVerifier } from '../../models/create';
import type { Judgements } from './report.meta';
import { CHECK_SETTINGS, trainingSettings } from './settings.meta';
import { needsLanguageModel, VERIFIERS } from '../../models/kinds.meta';
import type { Verifier } from '../../models/roles';
import { applicable } from '../../models/verifiers/judge-rubrics';
import { ruleVerifier } from '../../models/verifiers/rules.kind';
import type { Prompt } from '../../rubric/text/reading';
import type { Rubric } from '../../rubric/criteria/criterion';
import type { FormulaName } from '../../rubric/scoring/formulas';
import type { RunSpec } from '../../engine/plan';
import type { Services } from '../../models/services';
import { withTestedJudges, type TestedServices } from '../../models/tested-judges';
import { recordingJudgements } from './judgements';

/** With the data, this decides a check entirely. */
export interface CheckSpec {
  /** Without one, each row is judged by its own. */
  rubric?: Rubric;
  /** Whose verdicts count, where several judges' are recorded. Without one, the first listed on each. */
  judge?: string;
  seed: number;
  settings: SettingValues;
}

/** A rubric and data, with all that cannot be judged left out. */
export interface CheckSetup {
  settings: ValuesOf<typeof CHECK_SETTINGS>;
  seed: number;
  byModel: boolean;
  verifier: Verifier;
  services: TestedServices;
  /** What the judge has said so far. It is never asked the same case twice. */
  judgements: Judgements;
  /** The criteria that can be judged, if the rubric is one for all rows. */
  rubric?: Rubric;
  /** The rows that have a rubric, each with the part of it that can be judged. */
  pool: Omit<Pool, 'rows'> & { rows: RuledRow[] };
  /** Every row, each with its whole rubric. */
  whole: PoolRow[];
  /** The criteria that have neither a rule nor a model. */
  unjudged: Rubric['criteria'];
}

export type RuledRow = PoolRow & { rubric: Rubric };

/** `earlier` is what the judge said in a check that this work must agree with. */
export function setUpCheck(
  pool: Pool,
  { rubric, seed, settings: given }: CheckSpec,
  models: Services,
  earlier?: Judgements,
): CheckSetup {
  const judgements = { ...earlier };
  const settings = resolveSettings(CHECK_SETTINGS, given);
  const services = withTestedJudges(recordingJudgements(models, judgements), settings);
  const byModel = needsLanguageModel({ verifier: settings.verifier });
  const needsNoRule = VERIFIERS[settings.verifier].judges.includes(rubric ? 'text' : 'rows');
  const judged = (whole: Rubric): Rubric => ({ criteria: whole.criteria.filter(({ rule }) => needsNoRule || rule) });
  const shared = rubric && judged(rubric);
  const rubrics = rubric ? [rubric] : pool.rows.flatMap((row) => row.rubric ?? []);
  if (rubrics.length === 0) throw new Refusal(`The rows of ${pool.title} have no rubrics of their own, so give one.`);
  const unjudged = rubrics.flatMap(({ criteria }) => criteria.filter(({ rule }) => !needsNoRule && !rule));
  return {
    settings,
    seed,
    byModel,
    // Made when it is used, so that a model's work can be counted before the model is there.
    get verifier() {
      return createVerifier(settings, services, pool.rows);
    },
    services,
    judgements,
    rubric: shared,
    pool: {
      ...pool,
      rows: pool.rows.flatMap((row) => {
        const kept = shared ?? (row.rubric && judged(row.rubric));
        return kept ? [{ ...row, rubric: kept }] : [];
      }),
    },
    whole: rubric ? pool.rows.map((row) => ({ ...row, rubric })) : pool.rows,
    unjudged: [...new Map(unjudged.map((criterion) => [criterion.text, criterion])).values()],
  };
}

/** A rubric without the criteria whose rules cannot apply to a prompt. A language model can judge any. */
export const judgeable = ({ byModel }: CheckSetup, rubric: Rubric, prompt: Prompt): Rubric =>
  byModel ? rubric : applicable(ruleVerifier, rubric, prompt);

/** Without logged rewards to go by, the formula is the lab's own. */
export const formulaOf = ({ settings: { formula } }: CheckSetup): FormulaName =>
  formula === 'auto' ? 'normalised' : formula;

export const isScored = ({ criteria }: Rubric): boolean => criteria.some(({ weight }) => weight !== 0);

/** The answered rows in a seeded order, up to the row at which they hold `answers` answers. A longer sample extends a shorter. */
export function drawRows({ pool, seed }: CheckSetup, answers: number): RuledRow[] {
  const rows = pool.rows.filter(({ responses }) => responses.length > 0);
  let left = answers;
  return new Random(seed)
    .at('check')
    .sample(rows)
    .filter(({ responses }, i) => (left -= responses.length) + responses.length > 0 || i < 2);
}

/** The data and the spec for a check's training. Data that is small enough is used whole, as `lab run` would use it. */
export function trainingOf(setup: CheckSetup): { pool: Pool; spec: RunSpec } {
  const { settings, seed, rubric, byModel } = setup;
  const drawn = new Set<PoolRow>(drawRows(setup, byModel ? settings.judgedAnswers : settings.trainingAnswers));
  const rows = setup.pool.rows.filter((row) => (drawn.has(row) || row.responses.length === 0) && isScored(row.rubric));
  if (drawn.size > 0 && rows.length === 0)
    throw new Refusal(
      'No criterion can be judged yet, so there is nothing to train on; give one a rule, or choose a model as the verifier.',
    );
  return {
    pool: { ...setup.pool, rows },
    spec: { method: 'fixed', seed, rubric, settings: { ...trainingSettings(settings), ...NO_ADVERSARY } },
  };
}
