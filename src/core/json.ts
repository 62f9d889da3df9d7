import type { ZodError } from 'zod';
import { LIMITS } from './limits';
import { messageOf } from './refusal';

function withLowerKeys(value: unknown, depth: number): unknown {
  if (value === null || typeof value !== 'object') return value;
  if (depth >= LIMITS.jsonDepth) throw new Error(`it is nested more than ${LIMITS.jsonDepth} deep`);
  if (Array.isArray(value)) return value.map((item) => withLowerKeys(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.trim().toLowerCase(), withLowerKeys(item, depth + 1)]),
  );
}

/** Parses someone's JSON. Keys come back in lower case, as every format here spells them. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = text.includes('\0')
      ? 'it is not UTF-8 text'
      : `it is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}`;
    throw new Error(cause, { cause: error });
  }
  return withLowerKeys(value, 0);
}

/** The first thing wrong, and where. */
export function describeIssue({ issues: [{ path, message }] }: ZodError): string {
  const place = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`)).join('');
  return (place ? `${place.replace(/^\./, '')}: ` : '') + message.replace(/^Invalid input: /, '');
}
