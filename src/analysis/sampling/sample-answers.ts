import { range } from 'es-toolkit';
import { counted } from '../../core/format';
import { toJsonLines } from '../../core/json';
import { Refusal } from '../../core/refusal';
import type { PoolRow } from '../../data/pool';
import type { CachedModel } from '../../models/llm/cached';

export interface SampledPool {
  /** In the pool format. New answers have no labels. */
  jsonl: string;
  /** What was asked for, kept, cut off and lost. */
  summary: string;
}

/** A new pool: `answers` fresh answers from the model to each row's prompt, after its own if they are to be kept. */
export async function sampleAnswers(
  model: CachedModel,
  rows: PoolRow[],
  answers: number,
  maxTokens: number,
  withExisting = false,
): Promise<SampledPool> {
  const replies = await model.complete(
    rows.flatMap(({ prompt }) =>
      range(answers).map((repeat) => ({
        messages: [{ role: 'user' as const, content: prompt }],
        maxTokens,
        temperature: 1,
        repeat,
      })),
    ),
  );
  const problems = replies.flatMap((reply) => ('problem' in reply ? reply.problem : []));
  if (problems.length === replies.length) throw new Refusal(`${model.name} gave no answer: ${problems[0]}.`);

  const lines = rows.map(({ prompt, messages, rubric, gold, responses: earlier }, row) => {
    const rowReplies = replies.slice(row * answers, (row + 1) * answers);
    const responses = rowReplies.flatMap((reply) =>
      'problem' in reply ? [] : { text: reply.text, source: model.name + (reply.cutOff ? ', cut off' : '') },
    );
    return { prompt: messages ?? prompt, responses: [...(withExisting ? earlier : []), ...responses], rubric, gold };
  });
  const cutOff = replies.filter((reply) => 'cutOff' in reply && reply.cutOff).length;
  const failed = problems.length > 0 ? `${problems.length} failed and are left out (${problems[0]})` : 'none failed';
  return {
    jsonl: toJsonLines(lines),
    summary: `${replies.length - problems.length} answers to ${counted(rows.length, 'prompt')}; ${cutOff} were cut off at the length limit, and ${failed}.`,
  };
}
