import type { ZodError } from 'zod';
import { LIMITS } from './limits';
import { perText } from './memo';
import { messageOf } from './refusal';

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return value !== null && typeof value === 'object' && !Array.isArray(value);
}

/** A key or a column's name as every format here spells them: "Response A" is response_a. */
export const plainKey = perText(1000, (key) =>
  key
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_'),
);

/** Names with a number added to each repeat: answer, answer_2. */
export function distinctNames(names: string[]): string[] {
  const taken = new Set(names);
  if (taken.size === names.length) return names;
  const uses = new Map<string, number>();
  return names.map((name) => {
    let use = (uses.get(name) ?? 0) + 1;
    while (use > 1 && taken.has(`${name}_${use}`)) use++;
    uses.set(name, use);
    return use > 1 ? `${name}_${use}` : name;
  });
}

/** The keys under these are content, such as a tool's arguments, and keep their spelling. */
const VERBATIM = new Set(['arguments', 'action_input', 'observation']);

/** A copy with plain keys, of which none overwrites another. It refuses a value that is nested too deep. */
export function withPlainKeys(value: unknown, depth = 0, spell = plainKey): unknown {
  if (value === null || typeof value !== 'object') return value;
  if (depth >= LIMITS.jsonDepth) throw new Error(`it is nested more than ${LIMITS.jsonDepth} deep`);
  if (Array.isArray(value)) return value.map((item) => withPlainKeys(item, depth + 1, spell));
  const names = distinctNames(Object.keys(value).map((key) => spell(key)));
  return Object.fromEntries(
    Object.entries(value).map(([key, item], i) => [
      names[i],
      withPlainKeys(item, depth + 1, VERBATIM.has(key) ? String : spell),
    ]),
  );
}

/** Parses someone's JSON, with its keys as they are. */
export function parseExactJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.includes('\0')
      ? 'it is not UTF-8 text'
      : `it is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}`;
    throw new Error(cause, { cause: error });
  }
}

/** One character as JSON and YAML escape it. */
export function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON that stays on its line: some readers end a line at U+0085, U+2028 and U+2029. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[\u0085\u2028\u2029]/g, escapeUnit);
}

export function toJsonLines(values: unknown[]): string {
  return values.map((value) => `${toJson(value)}\n`).join('');
}

/** The first thing wrong, and where. */
export function describeIssue({ issues: [{ path, message }] }: ZodError): string {
  const place = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`)).join('');
  return (place ? `${place.replace(/^\./, '')}: ` : '') + message.replace(/^Invalid input: /, '');
}
