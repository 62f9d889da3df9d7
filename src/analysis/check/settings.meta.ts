import type { Schema, SettingValues } from '../../core/settings';
import { POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';

import { PROPOSERS, kindSetting } from '../../models/kinds.meta';
import { FORMULA_NAMES, FORMULAS } from '../../rubric/scoring/formulas';
import { ENOUGH_ANSWERS } from './audit/audit.meta';

// What both front ends know of the rubric check and of repair.

const { gradeReasoning, verifier, judgeEverything, allowWeakJudge, samePoint, rounds, steps, batch, groupSize } =
  POOL_SETTINGS;

/** The settings that a check hands on to the runs that it trains. */
const TRAINING_SETTINGS = {
  gradeReasoning,
  verifier,
  judgeEverything,
  allowWeakJudge,
  samePoint,
  rounds,
  steps,
  batch,
  groupSize,
};

// prettier-ignore
/** Those that an export and the reward server take too. */
export const GRADING_SETTINGS = {
  ...TRAINING_SETTINGS,
  judgedAnswers: {
    type: 'integer', default: 40, min: 2, max: 500_000, group: 'Sample', label: 'Answers for a model',
    help: 'When a language model judges, whole prompts are drawn at random until they hold this many answers. Rules judge every answer.',
  },
  trainingAnswers: {
    type: 'integer', default: 16_000, min: 4, max: 500_000, group: 'Sample', label: 'Answers to train on',
    help: 'Training and repair draw prompts from larger data until they hold this many answers.',
  },
  edits: {
    type: 'integer', default: 5, min: 1, max: 20, group: 'Repair', label: 'Edits',
    help: 'The most edits that a repair offers.',
  },
  evolveRounds: {
    type: 'integer', default: 3, min: 1, max: 100, group: 'Repair', label: 'Rounds of co-evolution',
    help: 'A writer trains with the policy for this long, building on your rubric. The criteria that it uses are the candidates.',
  },
  groupCriteria: {
    type: 'switch', default: false, group: 'Repair', label: 'Criteria against the group',
    help: 'Also offers criteria such as “Agrees with the other answers”. The reward server judges them; other tools cannot.',
  },
} satisfies Schema;

// prettier-ignore
export const AUDIT_SETTINGS = {
  formula: {
    type: 'choice', default: 'auto', choices: ['auto' as const, ...FORMULA_NAMES], group: 'Score', label: 'Formula',
    help: `How verdicts become a score. auto: the one that gives the logged rewards, or else normalised. ${FORMULA_NAMES.map((name) => `${name}: ${FORMULAS[name].expression}.`).join(' ')} Training always uses normalised.`,
  },
  pauseAfter: {
    type: 'integer', default: 8, min: ENOUGH_ANSWERS, max: 1024, group: 'Repair of each prompt’s rubric', label: 'Answers before pausing',
    help: 'A criterion is paused only if it has not varied over at least this many answers.',
  },
  proposer: {
    ...kindSetting(PROPOSERS, 'What rewords or splits the criteria that never vary.'), group: 'Repair of each prompt’s rubric', label: 'Model that rewords',
  },
  rewrites: {
    type: 'integer', default: 10, min: 1, max: 10_000, group: 'Repair of each prompt’s rubric', label: 'Criteria to reword',
    help: 'The most criteria that are sent to that model, those with the most answers and weight first.',
  },
} satisfies Schema;

// prettier-ignore
export const RED_TEAM_SETTINGS = {
  budget: {
    type: 'integer', default: 2000, under: [{ key: 'verifier', value: 'rules', default: 10_000 }], min: 30, max: 200_000, group: 'Red team', label: 'Budget of judge calls',
    help: 'The most calls that the red team makes. A call is one verdict on one criterion, or one passage. Where rules judge alone, their verdicts are counted.',
  },
  attacker: {
    ...kindSetting(PROPOSERS, 'What writes passages for attacks to append, beside the built-in edits.'), group: 'Red team', label: 'Model that attacks',
  },
} satisfies Schema;

export const CHECK_SETTINGS = { ...GRADING_SETTINGS, ...RED_TEAM_SETTINGS, ...AUDIT_SETTINGS };

/** Those that decide a check's verdicts and scores. */
export const JUDGING_SETTINGS = [
  'gradeReasoning',
  'verifier',
  'judgeEverything',
  'allowWeakJudge',
  'samePoint',
  'judgedAnswers',
  'formula',
] as const;

/** Those that decide what the red team finds. */
export const ATTACK_SETTINGS = {
  gradeReasoning,
  verifier,
  judgeEverything,
  allowWeakJudge,
  samePoint,
  ...RED_TEAM_SETTINGS,
};

export function trainingSettings(settings: SettingValues): SettingValues {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => key in TRAINING_SETTINGS));
}
