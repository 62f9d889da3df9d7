import { count } from '../../core/format';
import { isFields, plainKey, type Fields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import type { PoolRow, Turn } from '../pool';

// What one field of a record can hold. Each reader throws the reason why a value is not that.

export const TOO_LONG = `a text holds at most ${count(LIMITS.textCharacters)} characters`;

/** The value at a column's name, or at a dotted path. */
export function valueAt(record: Fields, column?: string): unknown {
  if (column === undefined) return undefined;
  if (Object.hasOwn(record, column)) return record[column];
  return column
    .split('.')
    .reduce<unknown>(
      (value, key) => (value instanceof Object && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined),
      record,
    );
}

/** Text, a number or a truth value that stands for text, or a message's list of text parts. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) throw new Error('it is missing');
  if (typeof value !== 'object') {
    if (String(value).length > LIMITS.textCharacters) throw new Error(TOO_LONG);
    return String(value);
  }
  if (!Array.isArray(value)) throw new Error('expected text');
  const parts = value.map((part: unknown) => {
    if (!isFields(part)) throw new Error('expected text, not a list');
    if (part.type !== undefined && !String(part.type).endsWith('text')) throw new Error('only text can be read');
    return textOf(part.text ?? part.value);
  });
  return textOf(parts.join('\n'));
}

const isTurn = (value: unknown): value is Fields => isFields(value) && ('role' in value || 'from' in value);

export function isChat(value: unknown): boolean {
  return isTurn(Array.isArray(value) ? value[0] : value);
}

const TRANSCRIPT_TURN = /(?:^\s{0,4}|\n\n)(Human|Assistant|System): ?/;

export function isTranscript(value: unknown): value is string {
  return typeof value === 'string' && /^\s{0,4}(?:Human|System):/.test(value) && value.includes('\n\nAssistant:');
}

const SPEAKERS = new Map(Object.entries({ human: 'user', gpt: 'assistant', bot: 'assistant', model: 'assistant' }));

/** A speaker as chat templates name them. */
function standardRole(role: string): string {
  return SPEAKERS.get(role.toLowerCase()) ?? role.toLowerCase();
}

/** OpenAI's or ShareGPT's messages, or a Human/Assistant transcript. Anything else is one turn by `speaker`. */
export function turnsOf(value: unknown, speaker: string): Turn[] {
  if (isChat(value)) {
    return [value].flat().map((turn) => {
      if (!isTurn(turn)) throw new Error('a message has no role');
      return {
        role: standardRole(String(turn.role ?? turn.from)),
        content: textOf(turn.content ?? turn.value ?? turn.text),
      };
    });
  }
  if (!isTranscript(value)) return [{ role: speaker, content: textOf(value) }];
  const parts = value.split(TRANSCRIPT_TURN);
  return parts.flatMap((role, i) => (i % 2 === 1 ? { role: standardRole(role), content: textOf(parts[i + 1]) } : []));
}

export type PromptFields = Pick<PoolRow, 'prompt' | 'messages'>;

/** A lone message is the prompt as it stands; a conversation keeps its roles. */
export function promptOf(turns: Turn[]): PromptFields {
  const lone = turns.length === 1;
  const prompt = textOf(lone ? turns[0].content : turns.map(({ role, content }) => `${role}: ${content}`).join('\n\n'));
  if (!/\S/.test(prompt)) throw new Error('it is empty');
  return lone ? { prompt } : { prompt, messages: turns.map((turn) => ({ ...turn, role: standardRole(turn.role) })) };
}

const wordsFor = <Value>(value: Value, words: string): [string, Value][] =>
  words.split(' ').map((word) => [word, value]);
const MISSING = wordsFor(undefined, ' _ na n/a #n/a nan null none');
const SCORE_WORDS = new Map<string, number | undefined>([
  ...MISSING,
  ...wordsFor(1, 'true yes y pass good correct chosen desirable'),
  ...wordsFor(0, 'false no n fail bad incorrect rejected undesirable'),
]);

/** Undefined for no label. */
export function scoreOf(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  const text = String(value ?? '')
    .normalize('NFKC')
    .trim();
  if (SCORE_WORDS.has(plainKey(text))) return SCORE_WORDS.get(plainKey(text));
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new Error(`“${text}” could be thousands or decimals; write it with a point or none`);
  const number = Number(
    text
      .replace('−', '-')
      .replace(',', '.')
      .replace(/(?<=\d)\s?%$/, ''),
  );
  if (typeof value === 'object' || !Number.isFinite(number))
    throw new Error(`expected a number or yes/no, not “${text.slice(0, 40)}”`);
  return text.endsWith('%') ? number / 100 : number;
}

export type Winner = 0 | 1 | null | undefined;

const WINNER_WORDS = new Map<string, Winner>([
  ...MISSING,
  ...wordsFor<Winner>(0, 'a 1 left first'),
  ...wordsFor<Winner>(1, 'b 2 right second'),
  ...wordsFor(null, '0 0.5 tie draw equal same both neither both_bad bothbad tie_(bothbad)'),
]);

const OPPOSITES = new Map(Object.entries({ 0: ['1'], 1: ['0', '2'], 2: ['1'], true: ['false'], false: ['true'] }));

export const winnerWord = (value: unknown): string => plainKey(String(value ?? '')).replace(/^(\d)\.0$/, '$1');

/** Null for a tie and undefined for no label. `names` are the two models', and `aWins` overrules the usual values. */
export function winnerOf(value: unknown, names: (string | undefined)[], aWins?: string): Winner {
  const text = winnerWord(value);
  const side = names.findIndex((name) => name && plainKey(name) === text);
  const word = text.replace(/^(?:model|response|answer|output)_?(?=[ab12]$)/, '');
  const usual = WINNER_WORDS.get(word);
  const undecided = WINNER_WORDS.has(word) && word !== '0' && (usual === null || usual === undefined);
  if (aWins !== undefined && !undecided) {
    if (text === winnerWord(aWins)) return 0;
    // Against a name, any other is a win for B. Against a number or a truth value, only its opposite is.
    if (!OPPOSITES.has(winnerWord(aWins)) || OPPOSITES.get(winnerWord(aWins))?.includes(text)) return 1;
    throw new Error(`expected ${aWins}, its opposite or tie, not “${text.slice(0, 40)}”`);
  }
  if (WINNER_WORDS.has(word)) return usual;
  if (side >= 0) return side as 0 | 1;
  throw new Error(`expected a, b or tie, not “${text.slice(0, 40)}”`);
}
