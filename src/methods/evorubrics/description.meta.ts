import { withDefaults, type NumberSetting, type Schema } from '../../core/settings';
import { ADDITIONS, POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';
import { WITH_LANGUAGE_MODEL } from '../../environments/generation/settings.meta';
import type { MethodDescription } from '../../environments/method.meta';
import { FAULT_PRIOR, WRITER_SETTINGS } from '../../models/settings.meta';

function rewardWeight(label: string, help: string): NumberSetting {
  return {
    type: 'number',
    default: 0.25,
    min: 0,
    max: 10,
    group: 'The writer’s rewards',
    label,
    help: `${help} 0 switches it off.`,
  };
}

// prettier-ignore
export const EVORUBRICS_SETTINGS = {
  ...POOL_SETTINGS,
  ...withDefaults(WRITER_SETTINGS, { criteria: 10, rubrics: 4, seesGroup: false, writerRate: 0.01 }),
  faultPrior: FAULT_PRIOR,
  supervised: {
    type: 'switch', default: true, group: 'The writer’s rewards', label: 'Supervised',
    help: 'Off, there is no reference rubric and no label is read: alignment is dropped, and each rubric judges its own rewrites.',
  },
  discriminationWeight: rewardWeight('Discrimination', 'The spread of the scores that a rubric gives the answers.'),
  diversityWeight: rewardWeight('Diversity', 'How unlike each other a rubric’s criteria are.'),
  alignmentWeight: rewardWeight('Alignment', 'How near a rubric is to the reference: yours, or one derived from the prompt’s best answers.'),
  constructivenessWeight: rewardWeight('Constructiveness', 'How much better the policy answers with the rubric in view.'),
} satisfies Schema;

export const EVORUBRICS: MethodDescription = {
  title: 'EvoRubrics',
  summary: 'Two adapters on one frozen base learn together, from one matrix of answers × rubrics.',
  source: 'arXiv 2606.23038',
  phases: () => ['both'],
  weights: () => 'adapters',
  ownsRubric: true,
  readsRowRubrics: ({ supervised, constructivenessWeight }) => supervised === true && constructivenessWeight !== 0,
  settings: EVORUBRICS_SETTINGS,
  charts: [
    {
      title: 'The writer’s four rewards',
      help: 'Before weighting, over the round’s training steps.',
      lines: {
        discrimination: 'Discrimination',
        diversity: 'Diversity',
        alignment: 'Alignment',
        constructiveness: 'Constructiveness',
      },
    },
    {
      title: 'The curriculum',
      help: '1 − mean score under the current rubrics, on the round’s last batch.',
      lines: { hardnessAtStart: 'The starting policy', hardnessNow: 'The current policy' },
    },
  ],
  departures: [
    'The frozen base is a random hidden layer over features of text, with an adapter of rank 8 for each role; the paper’s is a fine-tuned 4B or 8B language model, with rank 32. The writer’s adapter scores a criterion by the typical answers that meet and fail it.',
    'The policy chooses among finished answers. To answer again with a rubric in view, it takes the answer that best joins its own preference, the rubric’s score and keeping what it had.',
    'The writer picks ten criteria from a library. It starts out leaning to give a criterion its natural sign: a sense of good and bad that a pretrained model has, and that uses no label.',
    'With no reference rubric of yours, a training prompt’s reference is the ten criteria that best separate its best answers from the rest. The paper’s are written by physicians.',
    'Alignment is a weighted match of like criteria, not a judge’s rating. Without the sentence encoder, criteria are alike by the measure that they read, or by their words.',
    'Groups of 8 answers on 32 prompts a step, as for every method here, against 4 on 4. Learning rates are 0.005 (policy) and 0.01 (writer), against 2e-5 and 5e-6; KL weights 0.01 and 0.1, against 1e-4; temperature 1, against 0.7.',
    'An unscored verdict leaves its answer out, where the released code counts it as not met or as −1. Scores follow the released code’s formula, not the paper’s.',
    ...ADDITIONS,
    WITH_LANGUAGE_MODEL,
  ],
};
