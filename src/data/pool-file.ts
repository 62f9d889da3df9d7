import { z } from 'zod';
import { count, megabytes } from '../core/format';
import type { Job } from '../core/job';
import { describeIssue, parseJson } from '../core/json';
import { LIMITS } from '../core/limits';
import { messageOf, Refusal } from '../core/refusal';
import { rubricSchema } from '../rubric/rubric-file';
import { checksumOf } from './download';
import type { Pool, PoolRow, RefusedRow } from './pool';

const text = z.string().max(LIMITS.textCharacters, `a text holds at most ${count(LIMITS.textCharacters)} characters`);

/** A lone message is the prompt as it stands; a conversation keeps its roles. */
const messages = z
  .array(z.object({ role: z.string(), content: text }))
  .transform((turns) =>
    turns.length === 1 ? turns[0].content : turns.map(({ role, content }) => `${role}: ${content}`).join('\n\n'),
  );

/** Spreadsheets and scripts often write a number as text, and a missing one as null or as empty text. */
const quality = z.preprocess(
  (value) => (typeof value === 'string' ? (value.trim() === '' ? undefined : Number(value)) : (value ?? undefined)),
  z.number('expected a number').optional(),
);

const rowSchema = z.object({
  prompt: z
    .union([z.string(), messages], 'expected text or a list of chat messages')
    .pipe(text.regex(/\S/, 'it is empty')),
  responses: z
    .array(z.object({ text, quality, source: z.preprocess((value) => value ?? undefined, z.string().optional()) }))
    .nullish()
    .transform((responses) => responses ?? []),
  rubric: rubricSchema.nullish().transform((rubric) => rubric ?? undefined),
});

/** Each record with its row number, parsed when asked for. A file is one object a line, or a single list or object. */
function records(content: string): [row: number, parse: () => unknown][] {
  // U+2028 does not end a line: it may stand inside a string.
  const lines = content
    .split(/\r\n?|\n/)
    .flatMap((line, i): [number, () => unknown][] => (line.trim() ? [[i + 1, () => parseJson(line)]] : []));
  if (!/^\s*(\[|\{\s*\n)/.test(content)) return lines;
  return [parseJson(content)].flat().map((value, i) => [i + 1, () => value]);
}

/** Reads the lab's own pool format. A bad row is refused with its reason, and the rest are kept. */
export async function readPoolFile(file: File, job: Job): Promise<Pool> {
  const refuse = (cause: string): Refusal => new Refusal(`${file.name} cannot be used: ${cause}.`);
  if (file.size > LIMITS.fileBytes) throw refuse(`it is larger than the limit of ${megabytes(LIMITS.fileBytes)}`);
  const content = await file.text();
  let all: ReturnType<typeof records>;
  try {
    all = records(content);
  } catch (error) {
    throw refuse(messageOf(error));
  }

  const byPrompt = new Map<string, PoolRow>();
  const refused: RefusedRow[] = [];
  let answers = 0;
  for (const [index, [row, parse]] of all.entries()) {
    await job.report({ done: index, total: all.length });
    try {
      const parsed = rowSchema.safeParse(parse());
      if (!parsed.success) throw new Error(describeIssue(parsed.error));
      join(byPrompt, parsed.data);
      answers += parsed.data.responses.length;
    } catch (error) {
      refused.push({ row, reason: messageOf(error) });
    }
    if (answers > LIMITS.answers) throw refuse(`it has more than the limit of ${count(LIMITS.answers)} answers`);
  }
  if (byPrompt.size === 0) {
    throw refuse(
      refused.length > 0 ? `no row is in the pool format (row ${refused[0].row}: ${refused[0].reason})` : 'it is empty',
    );
  }

  const joined = all.length - refused.length - byPrompt.size;
  const notes = joined > 0 ? [`Rows that repeat a prompt, joined to its first row: ${joined}.`] : [];
  return { title: file.name, checksum: await checksumOf(file), rows: [...byPrompt.values()], refused, notes };
}

/** Rows with one prompt become one pool; apart, the prompt could land on both sides of the split. */
function join(byPrompt: Map<string, PoolRow>, row: PoolRow): void {
  const first = byPrompt.get(row.prompt) ?? { ...row, responses: [] };
  if (first.responses.length + row.responses.length > LIMITS.answersAPrompt) {
    throw new Error(`a prompt takes at most ${count(LIMITS.answersAPrompt)} answers`);
  }
  if (first.rubric && row.rubric && JSON.stringify(first.rubric) !== JSON.stringify(row.rubric)) {
    throw new Error('an earlier row gives the same prompt another rubric');
  }
  first.rubric ??= row.rubric;
  first.responses.push(...row.responses);
  byPrompt.set(row.prompt, first);
}
