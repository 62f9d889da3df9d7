import type { Schema } from '../../core/settings';
import { POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';

/** For the cell that shows GRPO updates on one prompt. */
// prettier-ignore
export const UPDATE_SETTINGS = {
  prompt: {
    type: 'integer', default: 1, min: 1, max: 500_000, group: 'Update', label: 'Prompt',
    help: 'Which training prompt the policy answers. Numbers past the last prompt wrap around to the first.',
  },
  groupSize: { ...POOL_SETTINGS.groupSize, under: undefined },
  policyRate: { ...POOL_SETTINGS.policyRate, default: 0.01, under: undefined },
} satisfies Schema;
