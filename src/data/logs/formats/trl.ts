import { attempt, chunk, groupBy, range, sumBy } from 'es-toolkit';
import { isFields, type Fields } from '../../../core/json';
import { standardDeviation, sum } from '../../../core/statistics';
import { countedNotes, listed } from '../../notes';
import { labRow } from '../lab-rows';
import type { LogFile } from '../log-file';
import type { LogRow } from '../row';
import type { LogPart, LogSource } from '../source';
import { centred, explains, fitWeights, type CentredGroup, type FittedWeights } from './fit-weights';
import { filesOf, folderOf, numberOf, numericColumns, referenceIn } from './shared';

// What TRL's GRPO trainer writes with `log_completions`: a table for each logged step, with a column for each reward
// function, then any that those added with `log_extra`, then the advantage.

const FIXED = ['step', 'prompt', 'completion', 'advantage'];

/** The weights are settled from this many tables, spread over the run. */
const SAMPLED_TABLES = 16;

const promptAtStep = ({ step, prompt }: Fields): string => JSON.stringify([step, prompt]);
const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));

/** TRL's groups are blocks of `num_generations` rows, so a prompt that is drawn twice in a step has two. */
function groupsOf(table: Fields[]): Fields[][] {
  const prompts = table.map(promptAtStep);
  const starts = range(table.length + 1).filter((i) => i > 0 && prompts[i] !== prompts[i - 1]);
  const longest = starts.reduce(divisor, 0) || 1;
  // A table that was cut or sorted has no such blocks, and its groups are its runs of one prompt.
  if (longest === 1) return starts.map((end, i) => table.slice(starts[i - 1] ?? 0, end));
  const isGroupSize = (size: number): boolean => {
    const blocks = chunk(table, size).map((rows) => rows.map(({ advantage }) => numberOf(advantage) ?? 0));
    const varied = blocks.filter((advantages) => advantages.some(Boolean));
    const isWhole = (block: number[]): boolean =>
      Math.abs(sum(block)) < 1e-3 && Math.abs(standardDeviation(block, 1) - 1) < 0.01;
    return varied.length > 0 && varied.every(isWhole);
  };
  return chunk(table, range(2, longest).find((size) => longest % size === 0 && isGroupSize(size)) ?? longest);
}

/** The tables of one run. Its weights are settled once, from a sample of them, so that they do not seem to drift. */
export class TrlRun {
  /** The columns that are no part of the reward. */
  readonly unused: string[];
  /** The sample settled the weights, so they hold for later tables too. */
  settled = true;
  private readonly columns: string[];
  private readonly weights: number[];
  private readonly assumed: string[] = [];
  private readonly counts = { unexplained: 0, missing: 0 };

  constructor(
    sample: Fields[][],
    private readonly reference = 'reference',
  ) {
    const records = sample.flat();
    const names = [...new Set(records.flatMap(Object.keys))].filter((name) => !FIXED.includes(name));
    this.columns = numericColumns(records).filter((name) => names.includes(name));
    this.weights = this.settleWeights(sample.flatMap(groupsOf).map((group) => this.centre(group)));
    if (this.weights[this.columns.indexOf(reference)])
      this.assumed.push(`“${reference}” is part of the reward, so it is not an independent reference.`);
    this.unused = names.filter((name) => name !== reference && !this.weights[this.columns.indexOf(name)]);
  }

  /** Counts what is amiss in a table, and gives the group of each of its rows. */
  check(table: Fields[]): number[] {
    const groups = groupsOf(table);
    const rewards = this.columns.filter((_, k) => this.weights[k]);
    this.counts.unexplained += groups.filter((group) => !explains(this.weights, this.centre(group))).length;
    this.counts.missing += sumBy(table, (record) => rewards.filter((name) => numberOf(record[name]) === null).length);
    return groups.flatMap((records, group) => records.map(() => group));
  }

  rowOf(record: Fields, group?: number): LogRow {
    const criteria = this.columns.flatMap((text, k) =>
      this.weights[k] ? { text, weight: this.weights[k], met: numberOf(record[text]), scale: 'open' as const } : [],
    );
    const given = criteria.filter(({ met }) => met !== null);
    const { step, prompt, completion } = record;
    return {
      ...labRow({ step, prompt, completion, group, reference: numberOf(record[this.reference]) }),
      reward: given.length > 0 ? sumBy(given, ({ weight, met }) => weight * Number(met)) : null,
      criteria,
    };
  }

  /** About the tables read so far. */
  notes(): string[] {
    return [
      ...this.assumed,
      ...countedNotes([
        [this.counts.unexplained, 'Groups whose logged advantages do not follow from these weights'],
        [this.counts.missing, 'Values that a reward function left out, which are unscored and add nothing, as in TRL'],
      ]),
    ];
  }

  /** TRL leaves out an answer that no function scored, and counts any other missing value as 0. */
  private centre(group: Fields[]): CentredGroup {
    const missing = (record: Fields): boolean =>
      this.columns.every((name) => name === this.reference || numberOf(record[name]) === null);
    const scored = group.filter((record) => !missing(record) || numberOf(record.advantage));
    const column = (name: string): number[] => centred(scored.map((record) => numberOf(record[name]) ?? 0));
    return { values: this.columns.map(column), advantages: column('advantage') };
  }

  private settleWeights(groups: CentredGroup[]): number[] {
    const { columns, assumed } = this;
    // The simplest account first: without the reference, and then without the last columns, which may be extras.
    const ones = (count: number): number[] => columns.map((name, k) => Number(k < count && name !== this.reference));
    const choices = [...range(columns.length, 0, -1).map(ones), columns.map(() => 1)].filter((one) =>
      one.some(Boolean),
    );
    const usual = choices.find((weights) => groups.every((group) => explains(weights, group)));
    let fitted: FittedWeights | undefined;
    for (const chosen of usual ? [] : choices) fitted ??= fitWeights(groups, chosen);
    if (!fitted) {
      this.settled = usual !== undefined && groups.some(({ advantages }) => advantages.some(Boolean));
      assumed.push(
        `TRL does not log its reward weights. Each is taken as 1, ${usual ? 'which agrees with the logged advantages' : 'although the logged advantages say otherwise but do not determine the weights'}.`,
      );
      return usual ?? ones(columns.length);
    }
    const unknown = columns.filter((name, k) => Number.isNaN(fitted.weights[k]) && name !== this.reference);
    const found = columns.flatMap((name, k) => (fitted.weights[k] ? `${name} ${fitted.weights[k]}` : []));
    assumed.push(
      `TRL does not log its reward weights. The logged advantages give ${listed(found)}${fitted.absolute ? '' : ', up to a common factor'}.`,
      ...(unknown.length > 0
        ? [`These never vary within a group, so each is given a weight of 1: ${listed(unknown)}.`]
        : []),
    );
    return columns.map((name, k) => (unknown.includes(name) ? 1 : fitted.weights[k] || 0));
  }
}

async function tableOf(file: LogFile): Promise<Fields[]> {
  const table: Fields[] = [];
  // A row that cannot be read is refused later, with its reason.
  for await (const { parse } of (await file.records()).records()) table.push(...[attempt(parse)[1]].filter(isFields));
  return table;
}

/** A table is left on disk, unless it has a prompt in two groups, which only the places of its rows tell apart. */
function partOf(file: LogFile, run: TrlRun, table: Fields[]): LogPart {
  const groups = run.check(table);
  const part = {
    files: [file],
    unused: run.unused,
    get notes() {
      return run.notes();
    },
  };
  if (new Set(table.map(promptAtStep)).size === new Set(groups).size)
    return Object.assign(part, { rowOf: run.rowOf.bind(run) });
  const rows = table.map((record, i) => ({ file: file.name, row: i + 1, read: () => run.rowOf(record, groups[i]) }));
  return Object.assign(part, { rows: () => rows });
}

export const TRL: LogSource = {
  layout: 'TRL',
  async open(files, map, job, settled) {
    const isOurs = (record: Fields): boolean =>
      FIXED.every((name) => name in record) && !('criteria' in record || 'criterion' in record);
    const parts: LogPart[] = [];
    for (const [folder, tables] of Object.entries(groupBy(filesOf(files, map, isOurs), folderOf))) {
      const every = Math.ceil(tables.length / SAMPLED_TABLES);
      const run =
        (settled.get(`TRL ${folder}`) as TrlRun | undefined) ??
        new TrlRun(
          await Promise.all(tables.filter((_, i) => i % every === 0).map(tableOf)),
          referenceIn(numericColumns(tables[0].sample), map),
        );
      if (run.settled) settled.set(`TRL ${folder}`, run);
      for (const file of tables) {
        parts.push(partOf(file, run, await tableOf(file)));
        await job.report({ done: 0, total: 1 });
      }
    }
    return parts;
  },
};
