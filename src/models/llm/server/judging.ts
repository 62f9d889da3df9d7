// What a server is sent for a verdict beside the messages, and the confidence in what comes back.
import { range } from 'es-toolkit';
import { z } from 'zod';
import { endsOf, type JudgeStyle } from '../../../core/judge-style';
import { sum } from '../../../core/statistics';

const tokenSchema = z.object({ token: z.string(), logprob: z.number().nullable() });
export const logprobsSchema = z.object({
  content: z.array(tokenSchema.extend({ top_logprobs: z.array(tokenSchema) })),
});
export type Logprobs = z.infer<typeof logprobsSchema>;

export const objectOf = (properties: object): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

export const replyFormat = (name: string, schema: object): object => ({
  response_format: { type: 'json_schema', json_schema: { name, strict: true, schema } },
});

export function verdictFields(style: JudgeStyle, criteria: number): object {
  const ends = endsOf(style);
  const verdict = objectOf({
    ...(style.reasonFirst && { reason: { type: 'string' } }),
    ...(ends
      ? { score: { type: 'integer', enum: range(ends[0], ends[1] + 1) } }
      : { met: { type: 'string', enum: ['yes', 'no'] } }),
  });
  const schema =
    criteria === 1 ? verdict : objectOf(Object.fromEntries(range(1, criteria + 1).map((number) => [number, verdict])));
  return {
    ...replyFormat('verdict', schema),
    ...(!ends && { logprobs: true, top_logprobs: 5 }),
  };
}

const says = (token: string, met: boolean): boolean =>
  (met ? /^\W*(yes|true)\W*$/i : /^\W*(no|false)\W*$/i).test(token);

/**
 * At the last token that says the verdict: its probability against the opposite's.
 * Among several verdicts, `number` names the criterion whose part of the reply is searched.
 */
export function confidenceOf(met: boolean, { content }: Logprobs, number?: number): number | undefined {
  let [before, current] = ['', ''];
  const ofCriterion = content.filter(({ token }) => {
    if (number === undefined) return true;
    before = (before + token).slice(-60);
    current = /.*"(\d+)"\s*:/s.exec(before)?.[1] ?? current;
    return current === String(number);
  });
  const options = ofCriterion.findLast(({ token }) => says(token, met))?.top_logprobs ?? [];
  const [given, opposite] = [met, !met].map((verdict) =>
    sum(options.map(({ token, logprob }) => (says(token, verdict) ? Math.exp(logprob ?? -Infinity) : 0))),
  );
  return given > 0 ? given / (given + opposite) : undefined;
}
