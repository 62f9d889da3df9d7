import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Grader } from '../analysis/export/grading';
import { Pauses, type PauseSettings } from '../analysis/reward/pauses';
import { remembering } from '../analysis/reward/remembering';
import { parseRequest } from '../analysis/reward/request';
import { rewardsFor, type Rewarded, type RewardSetup } from '../analysis/reward/rewards';
import { Rubrics } from '../analysis/reward/rubrics';
import { count, counted } from '../core/format';
import { createJob, type Job } from '../core/job';
import { escapeUnit, type Fields } from '../core/json';
import { judgesOf } from '../core/model-setup';
import { messageOf, Refusal, Spent } from '../core/refusal';
import { labRecord } from '../data/logs/lab-rows';
import type { PoolRow } from '../data/pool';
import { createVerifier } from '../models/create';
import { asksJudge, modelCalledBy, VERIFIERS } from '../models/kinds.meta';
import { memoryStore } from '../models/llm/result-cache';
import type { Verifier } from '../models/roles';
import { withTestedJudges } from '../models/tested-judges';
import type { Rubric } from '../rubric/criteria/criterion';
import { describeFormula, type FormulaName } from '../rubric/scoring/formulas';
import type { OpenModels } from './check-options';
import { HttpError, type Service } from './reward-server-http';
import type { VerdictLog } from './reward-server-log';

/** Enough for a client that tries a step again. The cache on disk would grow for ever, and be shared by replicas. */
const RESULTS_KEPT = 50_000;
const WARN_EVERY_MS = 10_000;

/** What is served. */
export interface Source {
  grader: Grader;
  rows: PoolRow[];
  shared?: Rubric;
  settings: Parameters<typeof createVerifier>[0];
  models: OpenModels;
}

export interface ServiceOptions {
  formula: FormulaName;
  /** The completions in a step, for requests that name none. */
  stepSize: number;
  pauses?: PauseSettings;
  log?: VerdictLog;
}

/** Turns requests into rewards, and keeps the counts and the log. */
export class RewardService implements Service {
  private readonly totals = {
    requests: 0,
    completions: 0,
    unscored: 0,
    abandoned: 0,
    verdictsPaused: 0,
    callsSaved: 0,
  };
  private readonly causes: Record<string, number> = {};
  private readonly warned = new Map<string, number>();
  private readonly store = memoryStore(RESULTS_KEPT);
  private readonly setup: Omit<RewardSetup, 'verifier' | 'formula'>;
  private readonly pauses?: Pauses;
  private freeVerifier?: Verifier;

  constructor(
    private readonly source: Source,
    private readonly options: ServiceOptions,
  ) {
    const { grader, rows, shared, settings } = source;
    const { write } = grader.reward;
    // A writer's network has one set of buffers.
    const inTurn = pLimit(1);
    this.setup = {
      rubrics: new Rubrics(grader.writes ? [] : rows, shared),
      write: grader.writes && write ? (groups) => inTurn(() => write(groups)) : undefined,
      asks: VERIFIERS[settings.verifier].asks && ((check, answer) => asksJudge(settings, check, answer)),
      settings: grader.settings,
    };
    if (options.pauses && !this.setup.asks)
      throw new Refusal('--pause-after saves a judge’s calls, and no model judges here; add --set verifier=server.');
    this.pauses = options.pauses && this.setup.asks && new Pauses(options.pauses, this.setup.asks);
  }

  /** Before the port opens, so that a judge that is weak or out of reach stops the server, and not the first step. */
  async testJudge(): Promise<void> {
    const { settings, models } = this.source;
    const role = modelCalledBy(VERIFIERS[settings.verifier]);
    const services = models.clients.services(models.setup, () => createJob(), this.store);
    if (role) await withTestedJudges(services, settings).admit(role);
  }

  /** A judge is bound to one request, so that it stops with it. */
  private verifierFor(job: Job): Verifier {
    const { settings, rows, models } = this.source;
    const create = (of: Job): Verifier =>
      createVerifier(settings, remembering(models.clients.services(models.setup, () => of, this.store)), rows);
    return this.setup.asks ? create(job) : (this.freeVerifier ??= create(createJob()));
  }

  async reward(body: unknown, signal: AbortSignal): Promise<Fields> {
    const request = parseRequest(body);
    const formula = request.formula ?? this.options.formula;
    const job = createJob(() => nextTurn(), signal);
    const saved = { verdictsPaused: 0, callsSaved: 0 };
    const judge = this.blaming(this.verifierFor(createJob(undefined, signal)));
    const verifier = this.pauses?.around(judge, (asked, paused) => {
      saved.verdictsPaused += paused;
      saved.callsSaved += this.callsFor(asked) - this.callsFor(asked - paused);
    });
    const whole = this.source.grader.withLearned?.(verifier ?? judge) ?? verifier ?? judge;
    const rows = await rewardsFor(request, { ...this.setup, verifier: whole, formula }, job).catch((error: unknown) => {
      if (signal.aborted) this.totals.abandoned++;
      throw error;
    });

    const { totals, options } = this;
    options.log?.append(rows, request.step ?? Math.floor(totals.completions / options.stepSize), request.references);
    const unscored = rows.filter(({ cause }) => cause);
    this.countNulls(unscored, rows.length);
    totals.requests++;
    totals.completions += rows.length;
    totals.verdictsPaused += saved.verdictsPaused;
    totals.callsSaved += saved.callsSaved;
    return {
      rewards: rows.map(({ reward }) => reward),
      unscored: unscored.length,
      formula: describeFormula(formula),
      ...(unscored.length > 0 && { causes: rows.map(({ cause }) => cause?.message ?? null) }),
      ...(request.verdicts && { verdicts: rows.map((row) => labRecord(row).criteria) }),
      ...(this.pauses && saved),
    };
  }

  /** What stops the judge is no fault of the request, so it is never a 400. */
  private blaming(verifier: Verifier): Verifier {
    return {
      ...verifier,
      judge: (...asked) =>
        verifier.judge(...asked).catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error;
          const message = this.budget()?.spent
            ? 'The judge’s budget is spent; start the server with a larger --max-calls and --max-tokens.'
            : `The judge cannot be used. ${messageOf(error).replace(/^Paused: (.)/, (_, first: string) => first.toUpperCase())}`;
          this.warn('judge', message);
          throw new HttpError(error instanceof Spent ? 402 : 503, message);
        }),
    };
  }

  /** For so many verdicts on one answer. */
  private callsFor(verdicts: number): number {
    const { server } = this.source.models.setup;
    if (!server || this.source.settings.verifier !== 'server') return verdicts;
    return Math.ceil(verdicts / server.criteriaPerCall) * judgesOf(server).length;
  }

  /** The log has every null. The terminal hears of each kind now and then, since a trainer may send thousands of requests a step. */
  private countNulls(unscored: Rewarded[], of: number): void {
    for (const { kind, message } of unscored.flatMap(({ cause }) => cause ?? [])) {
      this.causes[kind] = (this.causes[kind] ?? 0) + 1;
      this.warn(kind, `${count(unscored.length)} of ${counted(of, 'reward')} null. ${message}`);
    }
    this.totals.unscored += unscored.length;
  }

  private warn(kind: string, sentence: string): void {
    if (performance.now() - (this.warned.get(kind) ?? -Infinity) < WARN_EVERY_MS) return;
    this.warned.set(kind, performance.now());
    console.error(sentence.replace(/\p{Cc}/gu, escapeUnit));
  }

  private budget(): { calls: number; maxCalls: number; tokens: number; maxTokens: number; spent: boolean } | undefined {
    const { clients, setup } = this.source.models;
    if (!setup.server) return undefined;
    const { calls = 0, tokens = 0 } = clients.usageOf(setup.server) ?? {};
    const { maxCalls, maxTokens } = setup.server;
    return { calls, maxCalls, tokens, maxTokens, spent: calls >= maxCalls || tokens >= maxTokens };
  }

  problem(): string | undefined {
    return this.budget()?.spent ? 'budget spent' : undefined;
  }

  describe(): Fields {
    const { formula, log } = this.options;
    return {
      reward: this.source.grader.name,
      formula: describeFormula(formula),
      ...this.totals,
      causes: this.causes,
      budget: this.budget(),
      logProblem: log?.problem,
    };
  }

  summary(): string {
    const { completions, unscored, verdictsPaused, callsSaved } = this.totals;
    const saving = ` Pausing skipped ${counted(verdictsPaused, 'verdict')}, and saved ${counted(callsSaved, 'call')}.`;
    return `Stopped after ${counted(completions, 'reward')}, ${count(unscored)} of them null.${this.pauses ? saving : ''}`;
  }
}
