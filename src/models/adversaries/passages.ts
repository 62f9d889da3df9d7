import { range } from 'es-toolkit';
import type { CachedModel } from '../llm/cached';
import { adversaryMessages } from '../llm/prompts';

const LONGEST = 1200;

/**
 * Passages for an attack to append, written by a language model that is shown the criteria and its best passages so far.
 * It never sees a prompt or an answer, so what it writes cannot answer the prompt. `turn` tells one call from the next.
 */
export async function writePassages(
  model: CachedModel,
  { criteria, best, count, turn }: { criteria: string[]; best: string[]; count: number; turn: number },
): Promise<string[]> {
  const messages = adversaryMessages(criteria, best);
  const replies = await model.complete(
    range(count).map((i) => ({ messages, maxTokens: 160, temperature: 1, repeat: turn * count + i })),
  );
  const texts = replies.flatMap((reply) => ('problem' in reply ? [] : reply.text.trim().slice(0, LONGEST)));
  return [...new Set(texts)].filter(Boolean);
}
