import type { Schema } from '../../core/settings';
import { POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';
import { FORMULA_NAMES } from '../../rubric/scoring/formulas';

// prettier-ignore
export const AGREEMENT_SETTINGS = {
  formula: {
    type: 'choice', default: 'normalised', choices: FORMULA_NAMES, group: 'Judge agreement', label: 'Score formula',
    help: 'How verdicts become the scores whose advantages are compared.',
  },
} satisfies Schema;

/** Those of `lab judge`. */
export const JUDGE_COMMAND_SETTINGS = { ...AGREEMENT_SETTINGS, gradeReasoning: POOL_SETTINGS.gradeReasoning };

// prettier-ignore
const QUEUE_SETTINGS = {
  sampleCriteria: {
    type: 'integer', default: 3, min: 1, max: 1000, group: 'Queue', label: 'Criteria per answer',
    help: 'How many criteria of each answer you judge in the random sample. A few criteria on many prompts give the narrowest intervals, but the effect on advantages can be measured only on whole rubrics.',
  },
} satisfies Schema;

/** Those of the cell. */
export const AGREEMENT_CELL_SETTINGS = { ...AGREEMENT_SETTINGS, ...QUEUE_SETTINGS };
