import type { Schema } from '../../src/core/settings';
import { POOL_SETTINGS, type MethodDescription } from '../../src/methods/description';
import { against, rubricReward } from '../../src/methods/loop';
import type { Method } from '../../src/methods/method';
import type { Writer } from '../../src/models/players';
import { applyEdits } from '../../src/rubric/edits';
import { DEFAULT_RUBRIC } from '../../src/rubric/library';

const SETTINGS = {
  ...POOL_SETTINGS,
  kept: {
    type: 'integer',
    default: 2,
    min: 1,
    max: 200,
    group: 'Dropout',
    label: 'Criteria kept',
    help: 'Each group is graded on this many criteria, drawn at random.',
  },
} satisfies Schema;

export const DROPOUT: MethodDescription = {
  title: 'Rubric dropout',
  summary: 'A fixed rubric, of which each group meets only a part.',
  departures: [],
  phases: () => ['policy'],
  settings: SETTINGS,
};

export const dropout: Method<typeof SETTINGS> = (context) => {
  const { criteria } = applyEdits(context.edits, context.rubric ?? DEFAULT_RUBRIC);
  // With no random stream, the lab is asking for the likeliest rubric, to measure poolAccuracy by.
  const write: Writer['write'] = async (groups, random) =>
    groups.map(({ task }) => ({ criteria: random?.at(task.id).sample(criteria, context.settings.kept) ?? criteria }));
  return against(context, rubricReward({ write }, context.verifier));
};
