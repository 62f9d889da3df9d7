import type { Tensor } from '@huggingface/transformers';
import type { Library, Loaded } from '../llm/transformers';

export interface ReadingCase {
  question: string;
  context: string;
}

/** Characters of the context, and the sum of the model's start and end logits. */
export type ReaderSpan = [from: number, to: number, score: number];

const SPANS = 8;
const LONGEST_SPAN = 12;
/** Readers are trained on 384 tokens. What a paragraph has beyond them is not read. */
const TOKENS = { all: 384, question: 96 };
/** As BERT's tokeniser splits a text. The library gives no offsets, so each word is tokenised by itself. */
const WORD = /[\p{L}\p{M}\p{N}]+|\S/gu;

/** A paragraph's likeliest answers, best first. It is read alone, so that quantised weights give the same whatever else is asked. */
export async function findSpans(
  library: Library,
  { tokenizer, model }: Loaded,
  { question, context }: ReadingCase,
): Promise<ReaderSpan[]> {
  const asked = tokenizer.encode(question);
  const separator = asked[asked.length - 1];
  const ids = [...asked.slice(0, -1).slice(0, TOKENS.question), separator];
  const opening = ids.length;
  const words: { from: number; to: number; first: number; last: number }[] = [];
  for (const { 0: word, index } of context.matchAll(WORD)) {
    const pieces = tokenizer.encode(word, { add_special_tokens: false });
    if (ids.length + pieces.length >= TOKENS.all) break;
    if (pieces.length > 0)
      words.push({ from: index, to: index + word.length, first: ids.length, last: ids.push(...pieces) - 1 });
  }
  ids.push(separator);

  const row = (values: number[]): Tensor =>
    new library.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
  const output = (await model({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map((_, at) => Number(at >= opening))),
  })) as Record<string, Tensor>;
  const [starts, ends] = [output.start_logits, output.end_logits].map(({ data }) => data as Float32Array);
  return words
    .flatMap((start, i) =>
      words
        .slice(i, i + LONGEST_SPAN)
        .map((end): ReaderSpan => [start.from, end.to, starts[start.first] + ends[end.last]]),
    )
    .sort((a, b) => b[2] - a[2])
    .slice(0, SPANS)
    .map(([from, to, score]) => [from, to, Number(score.toFixed(2))]);
}
