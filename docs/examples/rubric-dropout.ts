import { addMethod, against, applyEdits, DEFAULT_RUBRIC, POOL_SETTINGS, rubricReward, run } from 'rubric-lab';
import type { Method, MethodDescription, Schema, Writer } from 'rubric-lab';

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

const DROPOUT: MethodDescription = {
  title: 'Rubric dropout',
  summary: 'A fixed rubric, of which each group meets only a part.',
  departures: [],
  phases: () => ['policy'],
  settings: SETTINGS,
};

const dropout: Method<typeof SETTINGS> = (context) => {
  const { criteria } = applyEdits(context.edits, context.rubric ?? DEFAULT_RUBRIC);
  // With no random stream, the lab is asking for the likeliest rubric, to measure poolAccuracy by.
  const write: Writer['write'] = async (groups, random) =>
    groups.map(({ task }) => ({ criteria: random?.at(task.id).sample(criteria, context.settings.kept) ?? criteria }));
  return against(context, rubricReward({ write }, context.verifier));
};

addMethod('dropout', DROPOUT, dropout);
const { runs } = await run('dropout', { data: 'starter', settings: { rounds: 2, kept: 3 } });
console.log(JSON.stringify(runs[0].rounds.map(({ reward, quality }) => ({ reward, quality }))));
