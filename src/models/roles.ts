import type { Random } from '../core/random';
import type { Metrics } from '../core/run';
import type { ValuesOf } from '../core/settings';
import type { ChatTurn, PoolRow } from '../data/pool';
import type { Check, Rubric, VerdictTable } from '../rubric/criteria/criterion';
import type { RubricEdits } from '../rubric/criteria/edits';
import type { LibraryCheck } from '../rubric/criteria/library';
import type { Explanation } from '../rubric/rules/explain';
import type { Score } from '../rubric/scoring/scoring';
import type { Group } from '../rubric/text/group';
import type { Answer, Prompt } from '../rubric/text/reading';
import type { Embeddings } from './embeddings/embeddings';
import type { RunState } from './run-state';
import type { Services } from './services';
import type { Signals } from './signals/signals';
import type { ModelSettings, WeightLayout, WRITER_SETTINGS } from './settings.meta';
import type { WrittenRubric } from './writers/written-rubric';

// The three roles. A method sees only these, so it never knows which kind of model it has.
// Each takes the random stream of a step, and derives one for each prompt from it.

/** All that a method or a model may see of a prompt. Nothing in it leads to a label. */
export interface Task {
  /** The row's place in the data, which names its random streams. */
  id: number;
  /** Every answer that a pool policy can give, probes and an attack among them, unmarked. An adversary changes it between phases. */
  pool: Group;
  /** The prompt, if it is a conversation. */
  messages?: ChatTurn[];
  rubric?: Rubric;
}

/** A group of answers to a task. */
export interface Sampled {
  task: Task;
  group: Group;
}

/** What a model has produced, and the way to learn from it. */
export interface Rollout<Output> {
  outputs: Output[];
  /** One GRPO update. `advantages` is [prompts][members]; a null member is left out. */
  learn(advantages: Score[][]): void | Promise<void>;
}

export interface PolicyRollout extends Rollout<Sampled> {
  /** From a policy that chooses: for each task, the probability of each answer in its pool. */
  distributions?: number[][];
  /** From a policy that writes: what only it can tell of these answers, such as their divergence from its start. */
  measure?(): Promise<Metrics>;
}

export interface Policy {
  /** A policy that chooses gives none of a task's `withheld` answers. Such a rollout is not for learning from. */
  sample(
    tasks: Task[],
    size: number,
    random: Random,
    when?: 'initial' | 'current',
    withheld?: Answer[][],
  ): Promise<PolicyRollout>;
  /** [prompts][rubrics][answers]: each answer given again, greedily, with each rubric in view. */
  revise(groups: Sampled[], rubrics: Rubric[][], verifier: Verifier): Promise<Answer[][][]>;
}

/** How a method wants its rubrics written. */
export interface WriterStyle {
  /** The weights to choose from. A negative one goes against a criterion's natural sign. */
  levels: number[];
  /** Words a fault as itself, with a penalty, and not as its absence. */
  wordsFaults?: boolean;
  /** How strongly the untrained writer leans to guards, and to weighing them heavily. */
  faultPrior?: number;
  /** Where the writer's weights are shares of a whole: what the sizes of the person's weights are scaled to sum to. */
  pinnedTotal?: number;
}

export interface Writer {
  /** `count` rubrics for each group, sampled freely so that the writer can learn from them. */
  explore(groups: Sampled[], count: number, random: Random): Promise<Rollout<WrittenRubric[]>>;
  /** The rubric to grade each group by; with no random stream, the likeliest one. */
  write(groups: Sampled[], random?: Random): Promise<Rubric[]>;
}

export interface VerdictRequest {
  checks: Check[];
  answers: Answer[];
  /** "The other answers", for criteria that speak of them. */
  group: Group;
}

export interface Verifier {
  /** False if it can judge no answer to this prompt by the criterion, which then leaves that prompt's rubric. */
  applies(check: Check, prompt: Prompt): boolean;
  /** Verdicts are 0 or 1, or with `graded` anything between. */
  judge(questions: VerdictRequest[], scale?: 'graded'): Promise<VerdictTable[]>;
  explain(check: Check, answer: Answer, group: Group): Promise<Explanation>;
}

/** What a run hands the kinds of its policy and its writer. */
export interface ModelContext {
  settings: ModelSettings;
  layout: WeightLayout;
  /** The training prompts. */
  tasks: Task[];
  /** The library's criteria, as they were when the run began. */
  library: LibraryCheck[];
  verifier: Verifier;
  embeddings?: Embeddings;
  /** Fitted when first asked for. */
  signals(): Signals;
  services: Services;
  state: RunState;
  random: Random;
  /** Hears of each rubric or list that a language model writes, whether it held a criterion. */
  onProposal(readable: boolean): void;
}

export interface WriterOptions extends ValuesOf<typeof WRITER_SETTINGS>, WriterStyle {
  /** What its weights are saved under, unless they are the policy's. */
  name: string;
  edits: RubricEdits;
}

// Each KIND.kind.ts exports one of these as `create`.
export type CreatePolicy = (context: ModelContext) => Promise<Policy>;
export type CreateWriter = (context: ModelContext) => Promise<(options: WriterOptions) => Writer>;
export type CreateVerifier = (
  settings: Pick<ModelSettings, 'verifier' | 'samePoint' | 'judgeEverything'>,
  services: Services,
  rows: PoolRow[],
) => Verifier;
