import { isFields } from '../../../core/json';
import type { Redactor } from './redact';

/** A reply that retrying will not change. Its raw body stays in here, so that nothing can show or store it. */
export interface Outcome {
  /** 0 is no reply in time. */
  status: number;
  /** A successful reply's JSON, with the key removed. */
  json?: unknown;
  /** The server's own account of what went wrong, with the key removed. */
  message(): string;
  /** Whether the error says this, leaving aside any part of the request that it repeats. */
  mentions(pattern: RegExp): boolean;
}

/** Far past what is shown, so that a key is never cut in two before it is removed. */
const SEARCHED_CHARACTERS = 20_000;

function parse(body: string, reviver?: (key: string, value: unknown) => unknown): unknown {
  try {
    return JSON.parse(body, reviver);
  } catch {
    return undefined;
  }
}

/** Where OpenAI, Ollama, vLLM and FastAPI put it. Other fields may hold the whole request, and are not read. */
function messageIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return messageIn(value[0]);
  if (!isFields(value)) return undefined;
  return ['error', 'errors', 'message', 'detail', 'msg', 'code'].map((name) => messageIn(value[name])).find(Boolean);
}

function errorMessage(body: string): string {
  const json = parse(body);
  if (json !== undefined) return messageIn(json) ?? 'JSON with no message';
  const text = body.slice(0, SEARCHED_CHARACTERS).trim();
  if (text.startsWith('<')) return /<title>([^<]*)/i.exec(text)?.[1] ?? 'a web page';
  return /^[[{]/.test(text) ? 'broken JSON' : text.split('\n')[0] || 'an empty reply';
}

/** An error in a reply of status 200, which OpenRouter sends once a provider has begun. It gets the status that it names. */
function errorWithin(json: unknown): { status: number; error: unknown } | undefined {
  if (!isFields(json)) return undefined;
  const choice: unknown = Array.isArray(json.choices) ? json.choices[0] : undefined;
  const error = isFields(choice) ? choice.error : json.error;
  if (!error) return undefined;
  const code = Number(isFields(error) && error.code);
  return { status: code >= 400 && code < 600 ? code : 502, error };
}

const ECHOED = ['input', 'flagged_input', 'request', 'body', 'messages', 'prompt', 'failed_generation'];

export function outcomeOf(status: number, raw: string, redact: Redactor): Outcome {
  const json =
    status === 200 ? parse(raw, (_, value) => (typeof value === 'string' ? redact.reply(value) : value)) : undefined;
  const within = errorWithin(json);
  const body = within ? JSON.stringify(within.error) : raw;
  let searched: string | undefined;
  const withoutEchoes = (): string =>
    JSON.stringify(parse(body, (name, value) => (ECHOED.includes(name) ? undefined : value))) ?? body;
  return {
    status: within?.status ?? status,
    json,
    message: () => redact.error(errorMessage(body).slice(0, SEARCHED_CHARACTERS)).trim(),
    mentions: (pattern) => pattern.test((searched ??= withoutEchoes().slice(0, SEARCHED_CHARACTERS))),
  };
}

/** The provider's filter turned this input away. Others may pass. */
export const isFlagged = ({ status, mentions }: Outcome): boolean =>
  [400, 403, 422, 451, 502].includes(status) &&
  mentions(
    /flagged|moderation|content[ _](management |usage )?(policy|filter)|usage polic|ResponsibleAI|guardrail|safety system|PROHIBITED_CONTENT|Content Exists Risk|inappropriate content/i,
  );

/** OpenAI says so with 429, Anthropic with 400, and OpenRouter with 402 or, for one key's limit, 403. */
export const isOutOfCredit = ({ status, mentions }: Outcome): boolean =>
  status === 402 ||
  (status !== 200 &&
    mentions(
      /insufficient[ _](quota|credits|balance)|credit balance|billing_hard_limit|key limit exceeded|specified (workspace )?API usage limits/i,
    ));

export const noReply = (status: number, why: string): Outcome => ({
  status,
  message: () => why,
  mentions: () => false,
});
