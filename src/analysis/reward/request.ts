import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { count } from '../../core/format';
import { describeIssue, isFields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import { promptOf, textOf, turnsOf, type PromptFields } from '../../data/import/values';
import type { ChatTurn } from '../../data/pool';
import type { Rubric } from '../../rubric/criteria/criterion';
import { FORMULA_NAMES } from '../../rubric/scoring/formulas';
import type { Rubrics } from './rubrics';
import { templatedTurns } from './templates';

const MAX_COMPLETIONS = 16_384;

const list = z.custom<unknown[]>(Array.isArray, 'expected a list');
const requestSchema = z.object({
  prompts: list,
  completions: list,
  rubrics: list.nullish(),
  references: z.array(z.number().nullable()).nullish(),
  step: z.number().nullish(),
  formula: z.enum(FORMULA_NAMES).nullish(),
  verdicts: z.boolean().nullish(),
});
export type RewardRequest = z.infer<typeof requestSchema>;

/** Refuses what is wrong with a request as a whole. What is wrong with one completion costs only its reward. */
export function parseRequest(body: unknown): RewardRequest {
  const { data, error } = requestSchema.safeParse(body);
  if (!data) throw new Refusal(`Send {"prompts": […], "completions": […]} (${describeIssue(error)}).`);
  const { length } = data.completions;
  if (length > MAX_COMPLETIONS) throw new Refusal(`A request holds at most ${count(MAX_COMPLETIONS)} completions.`);
  for (const name of ['prompts', 'rubrics', 'references'] as const)
    if (data[name] && data[name].length !== length)
      throw new Refusal(`Send one of "${name}" for each completion, and not ${data[name].length} for ${length}.`);
  return data;
}

/** Why a completion has no reward. */
export interface Cause {
  kind: 'prompt' | 'completion' | 'rubric' | 'verdict';
  message: string;
}

const OPENINGS = {
  prompt: 'The prompt cannot be read',
  completion: 'The completion cannot be read',
  rubric: 'There is no rubric',
  verdict: 'A verdict is missing',
};
export const causeOf = (kind: Cause['kind'], why: unknown): Cause => ({
  kind,
  message: `${OPENINGS[kind]}: ${messageOf(why).replace(/\.$/, '')}.`,
});

/** The completions of a request that share a prompt and a rubric. */
export interface RequestGroup extends PromptFields {
  /** The prompt with its template, which may have opened the reasoning. */
  sent: string;
  /** Absent where a writer is to write it. */
  rubric?: Rubric;
  /** Of each completion in the request. */
  places: number[];
  completions: string[];
}

export interface Unread extends Partial<PromptFields> {
  place: number;
  completion: string;
  cause: Cause;
}

/** A trainer's text is text, even where it looks like a transcript. */
function turnsIn(value: unknown): ChatTurn[] {
  if (typeof value !== 'string') return turnsOf(value, 'user');
  return templatedTurns(textOf(value)) ?? [{ role: 'user', content: value }];
}

/** Of a completion with tool calls, only the last assistant turn is the answer. */
function answerIn(completion: unknown): string {
  const last: unknown = Array.isArray(completion)
    ? completion.findLast((turn) => isFields(turn) && turn.role === 'assistant')
    : completion;
  return textOf(isFields(last) && 'role' in last ? (last.content ?? '') : last);
}

/** With `writes`, a group that was sent no rubric is left without one. */
export async function groupsOf(
  request: RewardRequest,
  rubrics: Rubrics,
  writes: boolean,
): Promise<{ groups: RequestGroup[]; unread: Unread[] }> {
  const groups = new Map<string, RequestGroup>();
  const unread: Unread[] = [];
  for (const [place, given] of request.completions.entries()) {
    const [prompt, rubric] = [request.prompts[place], request.rubrics?.[place]];
    let kind: Cause['kind'] = 'completion';
    let [completion, asked]: [string, PromptFields?] = [''];
    let group: RequestGroup | undefined;
    try {
      completion = answerIn(given);
      kind = 'prompt';
      const turns = turnsIn(prompt);
      if (!turns.some(({ content }) => /\S/.test(content))) throw new Error('it is empty');
      asked = promptOf(turns);
      kind = 'rubric';
      const rubricKey = rubric ? JSON.stringify(rubric) : '';
      const key = `${rubricKey}\n${asked.prompt}`;
      group = groups.get(key);
      if (!group) {
        const sentRubric = rubric ? await rubrics.sent(rubric, rubricKey) : undefined;
        const sent = typeof prompt === 'string' ? prompt : asked.prompt;
        const found = sentRubric ?? (writes ? undefined : rubrics.ofPrompt(turns));
        groups.set(key, (group = { ...asked, sent, rubric: found, places: [], completions: [] }));
      }
    } catch (error) {
      if (kind === 'completion') asked = attempt(() => promptOf(turnsIn(prompt)))[1] ?? undefined;
      unread.push({ ...asked, place, completion, cause: causeOf(kind, error) });
      continue;
    }
    group.completions.push(completion);
    if (group.places.push(place) > LIMITS.answersAPrompt)
      throw new Refusal(`A prompt takes at most ${count(LIMITS.answersAPrompt)} completions.`);
  }
  return { groups: [...groups.values()], unread };
}
