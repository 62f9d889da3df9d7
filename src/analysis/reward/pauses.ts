// A criterion on which all of a group's answers agree adds nothing to their advantages, yet costs a call for each.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { uniqBy } from 'es-toolkit';
import { RecentMap } from '../../core/memo';
import type { Verifier } from '../../models/roles';
import type { Check, Verdict } from '../../rubric/criteria/criterion';
import type { Answer } from '../../rubric/text/reading';

const PAIRS_KEPT = 250_000;
/** A retry pauses again only after this many verdicts, since some trainers send one answer at a time. */
const RETRY_VERDICTS = 4;

export interface PauseSettings {
  /** Equal verdicts in a row that pause a criterion for a prompt. */
  pauseAfter: number;
  /** Answers that it then sits out. */
  retryAfter: number;
}

/** Of one criterion under one prompt. */
interface Streak {
  verdict: number;
  length: number;
  skipped: number;
}

/** For an answer: how many verdicts the judge would have been asked for, and how many of those were paused. */
export type OnSaving = (asked: number, paused: number) => void;

export class Pauses {
  private readonly streaks = new RecentMap<Streak>(PAIRS_KEPT);

  constructor(
    private readonly settings: PauseSettings,
    /** Whether a verdict costs a call. Free ones are never paused. */
    private readonly asks: (check: Check, answer: Answer) => boolean,
  ) {}

  /** The verdict that is reused for a paused criterion, if it is paused. */
  private reusedVerdict(key: string, answers: number): number | undefined {
    const { pauseAfter, retryAfter } = this.settings;
    const streak = this.streaks.get(key);
    if (!streak || streak.length < pauseAfter) return undefined;
    if (streak.skipped < retryAfter) return ((streak.skipped += answers), streak.verdict);
    Object.assign(streak, { skipped: 0, length: Math.max(0, pauseAfter - RETRY_VERDICTS) });
  }

  private record(key: string, given: Verdict[]): void {
    const verdicts = given.filter((verdict) => verdict !== null);
    if (verdicts.length === 0) return;
    const [verdict] = verdicts;
    const earlier = this.streaks.get(key);
    const before = earlier?.verdict === verdict ? earlier.length : 0;
    // A group that varied is no part of a streak, however it ended.
    const length = verdicts.every((other) => other === verdict) ? before + verdicts.length : 0;
    this.streaks.set(key, { verdict, length, skipped: 0 });
  }

  /** For one request. A paused criterion keeps the verdict that it last had, so rewards keep their level. */
  around(verifier: Verifier, onSaving: OnSaving): Verifier {
    const pausedFor = new Map<Answer, Set<Check>>();
    return {
      ...verifier,
      judge: async (questions, scale) => {
        const plans = questions.map(({ checks, answers, group }) => {
          const rows = checks.map((check) => {
            if (!answers.every((answer) => this.asks(check, answer))) return { check };
            const key = bytesToHex(sha256(utf8ToBytes(`${check.text}\n${group.prompt.text}`)).subarray(0, 10));
            return { check, key, reusedVerdict: this.reusedVerdict(key, answers.length) };
          });
          const paused = new Set(
            rows.flatMap(({ check, reusedVerdict }) => (reusedVerdict === undefined ? [] : check)),
          );
          for (const answer of answers) pausedFor.set(answer, paused);
          // Answers that are the same would have been asked about once.
          for (const answer of uniqBy(answers, ({ text }) => text))
            onSaving(checks.filter((check) => this.asks(check, answer)).length, paused.size);
          return { rows, question: { answers, group, checks: checks.filter((check) => !paused.has(check)) } };
        });
        const tables = await verifier.judge(
          plans.map(({ question }) => question),
          scale,
        );
        return plans.map(({ rows, question }, i) => {
          let next = 0;
          return rows.map(({ key, reusedVerdict }) => {
            if (reusedVerdict !== undefined) return question.answers.map(() => reusedVerdict);
            if (key) this.record(key, tables[i][next]);
            return tables[i][next++];
          });
        });
      },
      explain: async (check, answer, group) =>
        pausedFor.get(answer)?.has(check)
          ? {
              reason: 'Paused: this criterion had stopped varying for this prompt, so its last verdict is reused.',
              spans: [],
            }
          : verifier.explain(check, answer, group),
    };
  }
}
