import { z } from 'zod';
import { describeIssue, isFields, type Fields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf } from '../../core/refusal';
import { rubricOfValue } from '../../rubric/rubric-file';
import type { PoolRow, Response, Turn } from '../pool';
import type { Comparison } from '../preference-pairs';
import { namesFor, type ColumnMap, type Role } from './columns';
import { isChat, isTranscript, promptOf, scoreOf, textOf, TOO_LONG, turnsOf, valueAt, winnerOf } from './values';
import type { PromptFields, Winner } from './values';

/** What one record says: a prompt with some answers, or a prompt with two that were compared. */
export type Entry = PromptFields & Pick<PoolRow, 'rubric'> & ({ responses: Response[] } | Omit<Comparison, 'prompt'>);

/** Reads a column, and names it in the reason if that fails. */
function from<Value>(record: Fields, column: string | undefined, read: (value: unknown) => Value): Value {
  try {
    return read(valueAt(record, column));
  } catch (error) {
    throw new Error(`${column ?? 'prompt'}: ${messageOf(error)}`, { cause: error });
  }
}

const optionalText = (value: unknown): string | undefined =>
  value === null || value === undefined || value === '' ? undefined : textOf(value);

function rubricIn(record: Fields, column?: string): PoolRow['rubric'] {
  return from(record, column, (value) => (value ? rubricOfValue(value).rubric : undefined));
}

const text = z.string().max(LIMITS.textCharacters, TOO_LONG);

/** Spreadsheets and scripts often write a number as text, and a missing one as null or as empty text. */
const quality = z.preprocess(
  (value) => (typeof value === 'string' ? (value.trim() === '' ? undefined : Number(value)) : (value ?? undefined)),
  z.number('expected a number').optional(),
);

const poolRow = z.object({
  prompt: z.union(
    [z.string(), z.array(z.object({ role: z.string(), content: z.unknown() }))],
    'expected text or a list of chat messages',
  ),
  responses: z
    .array(z.object({ text, quality, source: z.preprocess((value) => value ?? undefined, z.string().optional()) }))
    .nullish(),
});

/** A row in the lab's own format. */
export function poolEntry(record: Fields): Entry {
  const parsed = poolRow.safeParse(record);
  if (!parsed.success) throw new Error(describeIssue(parsed.error));
  const { prompt, responses } = parsed.data;
  const turns = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
  return {
    ...from(record, 'prompt', () => promptOf(turns.map(({ role, content }) => ({ role, content: textOf(content) })))),
    responses: responses ?? [],
    rubric: rubricIn(record, 'rubric'),
  };
}

/** The turns that the columns for the prompt give. */
function leadingTurns(record: Fields, map: ColumnMap): Turn[] {
  const system = from(record, map.system, optionalText);
  const input = from(record, map.input, optionalText);
  const turns =
    map.prompt === undefined
      ? []
      : from(record, map.prompt, (value) =>
          turnsOf(input?.trim() && !isChat(value) ? `${textOf(value)}\n\n${input}`.trim() : value, 'user'),
        );
  // A transcript that is a prompt ends with the assistant's cue, which is no turn.
  if (
    turns.at(-1)?.role === 'assistant' &&
    turns.at(-1)?.content.trim() === '' &&
    isTranscript(valueAt(record, map.prompt))
  )
    turns.pop();
  // Alpaca's earlier turns are pairs of texts.
  const history = map.prompt === 'instruction' && Array.isArray(record.history) ? record.history.flat() : [];
  return [
    ...(system && turns[0]?.role !== 'system' ? [{ role: 'system', content: system }] : []),
    ...history.map((own, i) => ({ role: i % 2 === 0 ? 'user' : 'assistant', content: textOf(own) })),
    ...turns,
  ];
}

/** Cuts a conversation before its final assistant turn, never within a turn. */
function cut(turns: Turn[]): { before: Turn[]; answer: string } {
  const last = turns.at(-1);
  if (last?.role !== 'assistant') throw new Error('it does not end with an assistant turn');
  return { before: turns.slice(0, -1), answer: last.content };
}

/** The prompt of an answer whose own field holds the turns `before` it: the whole conversation, or only its end. */
function promptBefore(record: Fields, map: ColumnMap, before: Turn[]): PromptFields {
  const whole = before.length > 0 && before[0].role !== 'assistant';
  const leading = leadingTurns(record, whole ? { system: before[0].role === 'system' ? undefined : map.system } : map);
  return from(record, map.prompt, () => promptOf([...leading, ...before]));
}

/** An item of a list of answers, or the one answer of a row. */
function responseOf(item: unknown, score: number | undefined, source: string | undefined): Response {
  if (!isFields(item) || isChat(item))
    return { text: isChat(item) ? cut(turnsOf(item, '')).answer : textOf(item), quality: score, source };
  const own = (role: Role): unknown =>
    namesFor(role)
      .map((name) => item[name])
      .find((value) => value !== undefined);
  return responseOf(item.text ?? own('answer'), scoreOf(own('score')) ?? score, optionalText(own('source')) ?? source);
}

/** A row with one answer, a list of answers, a conversation that ends in the answer, or no answer yet. */
export function answersEntry(record: Fields, map: ColumnMap): Entry {
  const rubric = rubricIn(record, map.rubric);
  const source = from(record, map.source, (value) => (typeof value === 'object' ? undefined : optionalText(value)));
  const scores = from(record, map.score, (value) => [value].flat().map(scoreOf));
  const value = valueAt(record, map.answer);
  if (map.answer === undefined) {
    const turns = leadingTurns(record, map);
    const last = turns.at(-1)?.role === 'assistant' ? turns.pop() : undefined;
    const responses = last ? [{ text: last.content, quality: scores[0], source }] : [];
    return { ...from(record, map.prompt, () => promptOf(turns)), responses, rubric };
  }
  if (Array.isArray(value) && !isChat(value) && !(isFields(value[0]) && 'type' in value[0])) {
    if (scores.some((score) => score !== undefined) && scores.length !== value.length)
      throw new Error(`it has ${value.length} answers but ${scores.length} in ${map.score}`);
    const responses = from(record, map.answer, () => value.map((item, i) => responseOf(item, scores[i], source)));
    return { ...promptBefore(record, map, []), responses, rubric };
  }
  const { before, answer } = from(record, map.answer, () => cut(turnsOf(value, 'assistant')));
  return { ...promptBefore(record, map, before), responses: [{ text: answer, quality: scores[0], source }], rubric };
}

export const IDENTICAL = 'its two answers are identical';

/** A row with two answers. `decide` reads the winner where no one column holds it. */
export function pairEntry(record: Fields, map: ColumnMap, decide?: (record: Fields) => Winner): Entry {
  const chosen = map.chosen !== undefined;
  const sides = (chosen ? [map.chosen, map.rejected] : [map.a, map.b]).map((column) =>
    from(record, column, (value) => cut(turnsOf(value, 'assistant'))),
  );
  if (JSON.stringify(sides[0].before) !== JSON.stringify(sides[1].before))
    throw new Error('its two conversations differ before their last turn, so the answers have no prompt in common');
  const prompt = promptBefore(record, map, sides[0].before);
  if (sides[0].answer === sides[1].answer) throw new Error(IDENTICAL);
  const sources = [record.model_a ?? record.generator_1, record.model_b ?? record.generator_2].map((name) =>
    typeof name === 'string' ? name : undefined,
  );
  return {
    ...prompt,
    answers: [sides[0].answer, sides[1].answer],
    winner: chosen
      ? 0
      : decide
        ? decide(record)
        : from(record, map.winner, (value) => winnerOf(value, sources, map.aWins)),
    sources,
    rubric: rubricIn(record, map.rubric),
  };
}
