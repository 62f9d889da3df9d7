import { onAbort, sleep } from '../../../core/abort';
import { counted } from '../../../core/format';
import type { ServerSetup, ServerUsage } from '../../../core/model-setup';
import { messageOf, Refusal, Spent, Unavailable } from '../../../core/refusal';
import { cleanAddress, routeAt } from '../../../core/server-address';
import { excerpt } from '../replies';
import { headersFor } from './headers';
import { isFlagged, isOutOfCredit, noReply, outcomeOf, type Outcome } from './outcome';
import { Pace } from './pace';
import { redactor } from './redact';

/** What a front end hands in so that the lab can reach a server. */
export interface Network {
  fetch: typeof fetch;
  /** The page's origin, in a browser. It decides CORS and mixed content. */
  origin?: string;
}

const ATTEMPTS = 4;
/** While other calls get through, the server is up and a call's failures are bad luck, so it gets more tries. */
const ATTEMPTS_WHILE_UP = 10;
const LONGEST_BACKOFF_S = 2;
/** After a 429 with no Retry-After, which CORS often hides from a page. Rate limits are mostly by the minute. */
const BUSY_WAITS_S = [5, 20, 40, 60];
const LONGEST_WAIT_S = 120;
/** A lone failure leaves one verdict unscored; failures on this many inputs in a row mean that the server is down. */
export const FAILURES_IN_A_ROW = 3;
const UNREACHABLE = -1;

/** Retry-After is a number of seconds or a date. */
function secondsToWait(header: string | null): number | undefined {
  const seconds = header?.trim()
    ? /^[\d.]+$/.test(header.trim())
      ? Number(header)
      : (Date.parse(header) - Date.now()) / 1000
    : NaN;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/**
 * Calls to one server: bounded, timed, retried and counted. A Refusal from here pauses the work, which can resume.
 * A call that waits to be tried again holds no place, and aborting a signal ends only the calls that were given it.
 */
export class Transport {
  /** What the server has turned out to need: fields that it refuses, and how far its thinking has been dealt with. */
  readonly learnt = { refused: new Set<string>(), thinking: 0, chats: false, oddInputs: new Set<string>() };
  private readonly pace = new Pace(() => this.setup.concurrency);
  private answers = 0;
  private readonly failing = new Set<string>();
  private halted?: Refusal;
  private redactor = { key: '', redact: redactor('') };

  /** `setup` can be replaced between calls, to raise the budget. Judges that vote share one `usage`. */
  constructor(
    private readonly network: Network,
    public setup: ServerSetup,
    readonly usage: ServerUsage = { calls: 0, tokens: 0, notes: [] },
  ) {}

  get address(): string {
    const address = cleanAddress(this.setup.address);
    if (!address) throw new Refusal('The server’s address must start with http:// or https://.');
    return address;
  }

  note(sentence: string): void {
    if (!this.usage.notes.includes(sentence)) this.usage.notes.push(sentence);
  }

  /** Calls that are still waiting would meet the same, so they end with it too, unsent. Later calls start afresh. */
  halt(refusal: Refusal): never {
    throw (this.halted = refusal);
  }

  /** One request, as it is. A redirect is not followed, since it could carry the key away. */
  async request(path: string, signal: AbortSignal, payload?: object): Promise<Outcome & { retryAfter?: number }> {
    const key = this.setup.key.trim();
    if (/[^\x21-\x7e]/.test(key))
      throw new Refusal('The key holds a space or a character that no key has; paste it again.');
    if (this.redactor.key !== key) this.redactor = { key, redact: redactor(key) };
    const { redact } = this.redactor;
    const url = routeAt(this.address, path);
    signal.throwIfAborted();
    const call = new AbortController();
    const timer = setTimeout(() => call.abort(), 1000 * this.setup.timeout);
    const forget = onAbort(signal, () => call.abort());
    try {
      const response = await this.network.fetch(url.href, {
        ...(payload && { method: 'POST', body: JSON.stringify(payload) }),
        headers: {
          ...(payload && { 'content-type': 'application/json' }),
          ...headersFor(url, key, this.network.origin !== undefined),
        },
        redirect: 'error',
        credentials: 'omit',
        signal: call.signal,
      });
      return {
        ...outcomeOf(response.status, await response.text(), redact),
        retryAfter: secondsToWait(response.headers.get('retry-after')),
      };
    } catch (error) {
      signal.throwIfAborted();
      if (call.signal.aborted) return noReply(0, `no reply in ${this.setup.timeout} seconds`);
      throw error;
    } finally {
      clearTimeout(timer);
      forget();
    }
  }

  /** `input` names what is being asked about, so that many calls on one bad answer count as one failure. */
  async post(path: string, payload: () => object, signal: AbortSignal, input: string): Promise<Outcome> {
    const { halted } = this;
    let [answers, unlucky] = [this.answers, 0];
    for (let attempt = 1; ; attempt++) {
      const next = await this.pace.inTurn(signal, attempt > 1, async () => {
        if (this.halted && this.halted !== halted) throw this.halted;
        if (attempt === 1) answers = this.answers;
        this.charge();
        const outcome = await this.request(path, signal, payload()).catch((error: unknown) => {
          if (signal.aborted || error instanceof Refusal) throw error;
          return noReply(UNREACHABLE, messageOf(error));
        });
        // Failures in a row, with no other call answered in between.
        unlucky = this.answers > answers ? 1 : unlucky + 1;
        answers = this.answers;
        return this.afterTry(outcome, input, { attempt, unlucky });
      });
      if (typeof next !== 'number') return next;
      await sleep(next - Date.now(), signal);
    }
  }

  /** The outcome if it is final, or else the time of the next try. */
  private afterTry(
    outcome: Outcome & { retryAfter?: number },
    input: string,
    { attempt, unlucky }: { attempt: number; unlucky: number },
  ): Outcome | number {
    const { status } = outcome;
    if (isOutOfCredit(outcome) && !isFlagged(outcome))
      this.halt(new Spent(`Paused: the account’s credit or quota is spent (${excerpt(outcome.message())}).`));
    if ((status > 0 && status < 500 && status !== 429 && status !== 408) || isFlagged(outcome)) {
      this.answers++;
      this.failing.clear();
      this.pace.answered();
      return outcome;
    }
    const down = unlucky === ATTEMPTS;
    const backoff = status === 429 ? BUSY_WAITS_S[unlucky - 1] : Math.min(0.25 * 2 ** attempt, LONGEST_BACKOFF_S);
    const wait = outcome.retryAfter ?? backoff;
    // Jitter, so that calls that were turned away together do not come back together.
    const until = Date.now() + 1000 * Math.min(wait, LONGEST_WAIT_S) * (1 + Math.random() / 10) + 25 * Math.random();
    if (status === 429) {
      if (down || wait > LONGEST_WAIT_S)
        this.halt(
          new Unavailable(
            `Paused: the server is limiting the rate of calls; go on in ${Math.ceil(wait)} seconds or more.`,
          ),
        );
      this.pace.busy(until);
      return until;
    }
    if (!down && attempt < ATTEMPTS_WHILE_UP) return until;
    if (!down || (status !== UNREACHABLE && this.failing.add(input).size < FAILURES_IN_A_ROW)) return outcome;
    const cause =
      status === UNREACHABLE
        ? `${this.address} cannot be reached (${outcome.message()})`
        : `the server keeps failing (${status || outcome.message()})`;
    return this.halt(new Unavailable(`Paused: ${cause}; test the connection, then go on.`));
  }

  private charge(): void {
    const { usage, setup } = this;
    const spent =
      usage.calls >= setup.maxCalls
        ? `${counted(setup.maxCalls, 'call')}`
        : usage.tokens >= setup.maxTokens && `${counted(setup.maxTokens, 'token')}`;
    if (spent)
      throw new Spent(`Paused: the budget of ${spent} is spent; raise it and go on, and nothing will be asked twice.`);
    usage.calls++;
  }
}
