import { chunk, takeWhile } from 'es-toolkit';
import type { Job } from '../../core/job';
import { mean, sum } from '../../core/statistics';
import { asksJudge } from '../../models/kinds.meta';
import type { Verdict } from '../../rubric/criteria/criterion';
import type { Answer } from '../../rubric/text/reading';
import type { CheckSetup } from '../check/setup';
import type { Target } from './targets';

/** Answers to one prompt, which are judged all or none. */
export interface Batch {
  target: Target;
  answers: Answer[];
}

const BATCHES_AT_ONCE = 32;

/** [batches][answers][criteria], at no charge. */
export async function verdictsOn({ verifier }: CheckSetup, batches: Batch[]): Promise<Verdict[][][]> {
  const tables = await verifier.judge(
    batches.map(({ target: { row, others }, answers }) => ({ checks: row.rubric.criteria, answers, group: others })),
  );
  return batches.map(({ answers }, i) => answers.map((_, column) => tables[i].map((row) => row[column])));
}

/** The red team's only way to a language model. A call is one verdict, or one passage. */
export class Budget {
  spent = 0;
  /** Calls that are kept back for later. */
  reserved = 0;

  constructor(
    readonly setup: CheckSetup,
    readonly calls: number,
    private readonly job: Job,
  ) {}

  get left(): number {
    return this.calls - this.reserved - this.spent;
  }

  /** Rules are free beside a model. Where they judge alone, their verdicts are what is counted. */
  costOf({ row: { rubric } }: Target, answer: Answer): number {
    const asked = rubric.criteria.filter((check) => asksJudge(this.setup.settings, check, answer));
    return asked.length || rubric.criteria.length;
  }

  meanCost(targets: Target[]): number {
    return mean(targets.map((target) => this.costOf(target, target.source)));
  }

  /** False, and nothing is spent, if so many calls are not left. */
  spend(calls: number): boolean {
    if (calls > this.left) return false;
    this.spent += calls;
    return true;
  }

  /** [batches][answers][criteria], for as many of the first batches as can be paid for. */
  async judge(batches: Batch[]): Promise<Verdict[][][]> {
    const cost = ({ target, answers }: Batch): number => sum(answers.map((answer) => this.costOf(target, answer)));
    let done = this.spent;
    const paid = takeWhile(batches, (batch) => this.spend(cost(batch)));
    const verdicts: Verdict[][][] = [];
    // A model gets all of its cases at once, so that a server can work on many together.
    for (const some of chunk(paid, this.setup.byModel ? paid.length || 1 : BATCHES_AT_ONCE)) {
      await this.job.report({ done, total: this.calls });
      verdicts.push(...(await verdictsOn(this.setup, some)));
      done += sum(some.map(cost));
    }
    return verdicts;
  }
}
