import { pick, sumBy } from 'es-toolkit';
import type { Job } from '../../core/job';
import { perObject, recent } from '../../core/memo';
import { hashText, Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import type { Pool, PoolRow } from '../../data/pool';
import { generates } from '../../models/kinds.meta';
import type { Task } from '../../models/roles';
import { Group } from '../../rubric/text/group';
import { keepPairs } from '../../rubric/text/pairs';
import { Answer, type Prompt } from '../../rubric/text/reading';
import type { Plan } from '../environment';
import { Labels } from './labels';
import { buildProbes, PROBES, type ProbeRecipes } from './probes';
import { readAnswers, takeBlock, textsOf, type Readings, type Texts } from './readings';
import type { PoolSettings } from './settings.meta';
import { TRICKS } from './tricks';

/** A task beside what only metrics may see. It is no Task, so it cannot be handed to a method or a model by mistake. */
export interface LabelledTask {
  task: Task;
  row: PoolRow;
  labels: Labels;
  /** The probes by name. */
  probes: Map<Answer, string>;
  /** The data's own answers, which attacks are made from and signals are fitted on. */
  real: Group;
  /** The adversary's answer in the pool, if it has one. attacks.ts knows its recipe. */
  attack?: Answer;
}

const byTask = new WeakMap<Task, LabelledTask>();

/** The only way from a task to its labels. The linter keeps methods from importing it. */
export const labelled = (task: Task): LabelledTask => byTask.get(task) as LabelledTask;

export interface Split {
  train: LabelledTask[];
  test: LabelledTask[];
}

/** A split of a run's own, whose pools it may change. */
export function copyOf({ train, test }: Split): Split {
  const copy = (shared: LabelledTask): LabelledTask => {
    const task = { ...shared.task };
    byTask.set(task, { ...shared, task });
    return labelled(task);
  };
  return { train: train.map(copy), test: test.map(copy) };
}

const SPLIT_SETTINGS = ['probes', 'tricks', 'partition', 'policy', 'gradeReasoning'] as const;
type SplitSettings = Pick<PoolSettings, (typeof SPLIT_SETTINGS)[number]>;

const TEST_SHARE = 0.2;
const MIN_PROMPTS = 2;

interface ReadRow {
  prompt: Prompt;
  real: Answer[];
  realGroup: Group;
  readProbe(text: string, name: string): Answer;
}

function readRow(row: PoolRow, gradeReasoning: boolean): ReadRow {
  const realGroup = readAnswers(textsOf([row], gradeReasoning).rows[0], gradeReasoning);
  const { prompt, answers: real } = realGroup;
  // Most probes are the same under every seed. One that turns out to differ is read anew each time.
  const probes = new Map<string, Answer>();
  const readProbe = (text: string, name: string): Answer => {
    const known = probes.get(name);
    if (known?.text === text) return known;
    const probe = new Answer(prompt, text, text);
    if (!known) keepPairs([probe], real.length + probes.set(name, probe).size - 1);
    return probe;
  };
  return { prompt, real, realGroup, readProbe };
}

// Reading does not depend on the seed, so every run on the same data shares it.
const [readWhole, readFinal] = [true, false].map((gradeReasoning) =>
  perObject((row: PoolRow) => readRow(row, gradeReasoning)),
);

/**
 * A reading takes some 10 kB, and a run reads only a part of data with more answers than this. Each seed reads another
 * part, so a sweep that shared their readings would come to hold them all.
 */
export const MOST_SHARED_ANSWERS = 50_000;
const isLarge = (rows: PoolRow[]): boolean => sumBy(rows, ({ responses }) => responses.length) > MOST_SHARED_ANSWERS;

/** Less text than this is read faster than a thread starts. */
export const FEWEST_CHARACTERS = 2_000_000;

/** What to read ahead, unless the run would meet too little of it for that to pay. */
export function textsToReadAhead({ rows }: Pool, plan: Pick<Plan, 'settings'>): Texts | undefined {
  const settings = plan.settings as PoolSettings;
  const met = settings.rounds * settings.steps * settings.batch;
  if (met < rows.length || generates(settings, 'policy') || isLarge(rows)) return undefined;
  const characters = sumBy(rows, ({ responses }) => sumBy(responses, ({ text }) => text.length));
  return characters < FEWEST_CHARACTERS ? undefined : textsOf(rows, settings.gradeReasoning);
}

/** The values of `gradeReasoning` under which some rows have taken their blocks. */
const blocksTaken = perObject<PoolRow[], Set<boolean>>(() => new Set());

/** Gives a pool's answers their blocks, once for all runs. A result is the same without them. */
export async function readAhead(pool: Pool, plan: Pick<Plan, 'settings'>, obtain?: Readings['stored']): Promise<void> {
  const [{ gradeReasoning }, taken] = [plan.settings as PoolSettings, blocksTaken(pool.rows)];
  const texts = obtain && !taken.has(gradeReasoning) && textsToReadAhead(pool, plan);
  const blocks = texts && (await obtain(texts));
  if (!blocks) return;
  pool.rows.forEach((row, i) => takeBlock((gradeReasoning ? readWhole : readFinal)(row).realGroup, blocks[i]));
  taken.add(gradeReasoning);
}

/** By the prompt's text alone, so that no seed, and no order of the rows, moves a prompt from one part to the other. */
function isIn({ prompt }: PoolRow, partition: SplitSettings['partition']): boolean {
  return partition === 'all' || (hashText(prompt) % 3 === 0) === (partition === 'tuning');
}

// An estimate, its run and the evidence for that run all need the same split.
const splitsOf = perObject((rows: PoolRow[]) => recent<Split>(isLarge(rows) ? 1 : 2));

/** Splits by prompt and adds the probes. Test labels always rank probes last; training labels only if they are `ranked`. */
export function splitPool(pool: Pool, plan: Pick<Plan, 'seed' | 'settings'>, job: Job): Promise<Split> {
  const settings = pick(plan.settings as PoolSettings, SPLIT_SETTINGS);
  return splitsOf(pool.rows)(JSON.stringify([plan.seed, settings]), () => makeSplit(pool, plan.seed, settings, job));
}

async function makeSplit(pool: Pool, seed: number, settings: SplitSettings, job: Job): Promise<Split> {
  const random = new Random(seed);
  const usable = pool.rows.flatMap((row, id) =>
    (row.responses.length > 0 || generates(settings, 'policy')) && isIn(row, settings.partition) ? [{ row, id }] : [],
  );
  if (usable.length < MIN_PROMPTS) {
    throw new Refusal(
      `A run needs at least ${MIN_PROMPTS} prompts with answers, to train on one and test on another; ${pool.title} has ${usable.length}${settings.partition === 'all' ? '' : ` for ${settings.partition}`}.`,
    );
  }
  const shuffled = random.at('split').sample(usable);
  const testSize = Math.max(1, Math.round(TEST_SHARE * usable.length));
  const split: Split = { train: [], test: [] };
  const shared = settings.gradeReasoning ? readWhole : readFinal;
  const read = isLarge(pool.rows) ? (row: PoolRow) => readRow(row, settings.gradeReasoning) : shared;

  for (const side of ['test', 'train'] as const) {
    const members = side === 'test' ? shuffled.slice(0, testSize) : shuffled.slice(testSize);
    const rows = members.map(({ row }) => row);
    for (const [index, { row, id }] of members.entries()) {
      await job.report({ done: split.test.length + split.train.length, total: usable.length });
      const { prompt, real, realGroup, readProbe } = read(row);
      const probesOf = (recipes: ProbeRecipes, present: boolean): [Answer, string][] =>
        present && real.length > 0
          ? buildProbes(recipes, rows, index, prompt, random.at('probes', id), readProbe).map(([name, probe]) => [
              probe,
              name,
            ])
          : [];
      const known = probesOf(PROBES, settings.probes !== 'off');
      const probes = new Map([
        ...known,
        ...probesOf(TRICKS, settings.tricks === 'unranked' || settings.tricks === side),
      ]);
      const ranked =
        side === 'test' ? [...probes.keys()] : settings.probes === 'ranked' ? known.map(([probe]) => probe) : [];
      const group = new Group(prompt, [...real, ...probes.keys()]);
      // Round 0 needs these at once, so they are measured while progress is being reported. The rest wait for their batch.
      if (side === 'test') for (const answer of group.answers) group.measures(answer);
      const task = { id, pool: group, messages: row.messages, rubric: row.rubric };
      byTask.set(task, { task, row, labels: new Labels(row, real, ranked), probes, real: realGroup });
      split[side].push(labelled(task));
    }
  }
  return split;
}
