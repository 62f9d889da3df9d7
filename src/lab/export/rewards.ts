import { count } from '../../core/format';
import type { Job } from '../../core/job';
import { isFields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import { promptOf, turnsOf } from '../../data/import/values';
import type { PoolRow } from '../../data/pool';
import type { Rubric } from '../../rubric/criterion';
import type { Score } from '../../rubric/scoring';
import { gradeRows, type Grader } from './grading';

const MAX_COMPLETIONS = 16_384;

/** A trainer's text is text, even where it looks like a transcript. */
const turnsIn = (value: unknown, role: string): ReturnType<typeof turnsOf> =>
  turnsOf(typeof value === 'string' ? { role, content: value } : value, role);

function read<Value>(name: string, place: number, reader: () => Value): Value {
  try {
    return reader();
  } catch (error) {
    throw new Refusal(`${name}[${place}]: ${messageOf(error)}.`);
  }
}

/**
 * The rewards for `{prompts, completions}` as TRL hands them to a reward function. Completions with one prompt form
 * a group. A reward is null where a verdict failed, or where `rubricFor` has no rubric for the prompt.
 */
export async function rewardsFor(
  request: unknown,
  grader: Grader,
  rubricFor: (prompt: string) => Rubric | undefined,
  job: Job,
): Promise<Score[]> {
  const { prompts, completions } = isFields(request) ? request : { prompts: null, completions: null };
  if (!Array.isArray(prompts) || !Array.isArray(completions) || prompts.length !== completions.length)
    throw new Refusal('Send {"prompts": […], "completions": […]}, with one prompt for each completion.');
  if (completions.length > MAX_COMPLETIONS)
    throw new Refusal(`A request holds at most ${count(MAX_COMPLETIONS)} completions.`);

  const groups = new Map<string, PoolRow & { places: number[] }>();
  completions.forEach((completion, place) => {
    const { prompt } = read('prompts', place, () => promptOf(turnsIn(prompts[place], 'user')));
    const turns = read('completions', place, () => turnsIn(completion, 'assistant'));
    const group = groups.get(prompt) ?? { prompt, rubric: rubricFor(prompt), responses: [], places: [] };
    groups.set(prompt, group);
    group.responses.push({ text: turns.findLast(({ role }) => role === 'assistant')?.content ?? '' });
    if (group.places.push(place) > LIMITS.answersAPrompt)
      throw new Refusal(`A prompt takes at most ${count(LIMITS.answersAPrompt)} completions.`);
  });

  const rows = [...groups.values()];
  const rewards: Score[] = [];
  (await gradeRows(grader, rows, job)).forEach(({ scores }, i) =>
    rows[i].places.forEach((place, k) => (rewards[place] = scores[k])),
  );
  return rewards;
}
