// The page may load this file: each reader comes only when it is used.
import { sumBy } from 'es-toolkit';
import { count, counted } from '../core/format';
import type { Job } from '../core/job';
import { Refusal } from '../core/refusal';
import { CATALOG } from './catalog/catalog';
import type { Data } from './data';
import type { ColumnMap } from './import/columns';
import { summarisePool, type PoolSummary } from './pool';
import type { PublicPoolName } from './catalog/public-pools';
import type { PublicLogName } from './catalog/public-logs';
import type { FileBytes } from './logs/bytes';
import { countLog, describeLog, type LogCounts } from './logs/summary';
import { partsOf } from './questions';
import { STARTER_QUESTIONS } from './starter/questions/about';
import { STARTER } from './starter/about';
import { TRL_RUN } from './starter/trl-run/about';

export type { Data };
export type DataKind = Data['kind'];

export type BuiltInName = 'starter' | 'starter-questions' | 'trl-run';
export type PublicName = PublicPoolName | PublicLogName | 'hotpotqa' | 'tau-bench';
export type DataName = BuiltInName | PublicName;

/** Where data comes from, with the bytes that it needs. */
export type DataSource =
  | { name: BuiltInName }
  | { name: PublicName; files: Blob[] }
  | { name: 'file'; file: File; map?: ColumnMap }
  | { name: 'files'; files: FileBytes[]; map?: ColumnMap };

export interface NamedData {
  title: string;
  about: string;
  credit: string;
  kind: DataKind;
  /** It has to be downloaded, and CATALOG has it under the same name. */
  catalogued: boolean;
}

const catalogued = (name: PublicName, kind: DataKind): NamedData => ({ ...CATALOG[name], kind, catalogued: true });

export const DATA_SETS: Record<DataName, NamedData> = {
  starter: { ...STARTER, kind: 'pool', catalogued: false },
  'alpaca-eval': catalogued('alpaca-eval', 'pool'),
  pandalm: catalogued('pandalm', 'pool'),
  llmbar: catalogued('llmbar', 'pool'),
  'trl-run': { ...TRL_RUN, kind: 'log', catalogued: false },
  'healthbench-hard': catalogued('healthbench-hard', 'log'),
  'llm-rubric': catalogued('llm-rubric', 'log'),
  'starter-questions': { ...STARTER_QUESTIONS, kind: 'questions', catalogued: false },
  hotpotqa: catalogued('hotpotqa', 'questions'),
  'tau-bench': catalogued('tau-bench', 'trajectories'),
};

export const DATA_NAMES = Object.keys(DATA_SETS) as DataName[];
export const isPublic = (name: DataName): name is PublicName => DATA_SETS[name].catalogued;

/** What each kind of data is, and what its summary's `prompts` and `responses` count. */
export const DATA_KINDS: Record<DataKind, { what: string; prompts: string; responses: string }> = {
  pool: { what: 'a pool of answers', prompts: 'prompt', responses: 'answer' },
  questions: { what: 'questions with paragraphs to search', prompts: 'question', responses: 'paragraph' },
  trajectories: { what: 'an agent’s trajectories', prompts: 'task', responses: 'trajectory' },
  log: { what: 'a log of answers and their verdicts', prompts: 'prompt', responses: 'answer' },
};

/** A method trains on a log as on a pool. */
export const trainedAs = (kind?: DataKind): DataKind | undefined => (kind === 'log' ? 'pool' : kind);

export async function readData(source: DataSource, job: Job): Promise<Data> {
  switch (source.name) {
    case 'starter':
      return { kind: 'pool', ...(await (await import('./starter/compose')).starterPool()) };
    case 'starter-questions':
      return { kind: 'questions', ...(await import('./starter/questions/compose')).starterQuestions() };
    case 'trl-run':
      return (await import('./starter/trl-run/read')).readTrlRun(job);
    case 'hotpotqa':
      return { kind: 'questions', ...(await (await import('./catalog/public-agent-sets')).readHotpotQa(source.files)) };
    case 'tau-bench':
      return {
        kind: 'trajectories',
        ...(await (await import('./catalog/public-agent-sets')).readTauBench(source.files)),
      };
    case 'alpaca-eval':
    case 'pandalm':
    case 'llmbar':
      return {
        kind: 'pool',
        ...(await (await import('./catalog/public-pools')).readPublicPool(source.name, source.files)),
      };
    case 'healthbench-hard':
    case 'llm-rubric':
      return {
        kind: 'log',
        ...(await (await import('./catalog/public-logs')).readPublicLog(source.name, source.files, job)),
      };
    case 'file': {
      const files = await (await import('./joined-files')).splitFiles(source.file);
      return readData({ name: 'files', files, map: source.map }, job);
    }
    case 'files':
      return (await import('./read-files')).readFiles(source.files, job, source.map);
  }
}

/** Refuses data of any other kind. `user` names what needs it. */
export function dataAs<Kind extends DataKind>(
  data: Data,
  kinds: readonly Kind[],
  user = 'This',
): Extract<Data, { kind: Kind }> {
  if (kinds.some((kind) => kind === data.kind)) return data as Extract<Data, { kind: Kind }>;
  const needed = kinds.map((kind) => DATA_KINDS[kind].what).join(', or ');
  throw new Refusal(`${user} needs ${needed}, and ${data.title} holds ${DATA_KINDS[data.kind].what}.`);
}

export interface DataSummary extends PoolSummary {
  kind: DataKind;
  log?: LogCounts;
  /** Its answers keep their verdicts in training. */
  recorded?: boolean;
}

export const hasRecordedVerdicts = (data: Data): boolean =>
  data.kind === 'log' && !data.asImported && data.log.verdicts.count > 0;

export function summariseData(data: Data): DataSummary {
  const { kind, title, checksum, refused, notes } = data;
  const known = { kind, title, checksum, refused, notes, imported: data.imported };
  if (data.kind === 'pool') return { ...summarisePool(data), kind };
  if (data.kind === 'log') {
    const log = countLog(data.log);
    return {
      ...known,
      prompts: data.log.prompts.length,
      responses: data.log.answers.count,
      labelled: log.references,
      recorded: hasRecordedVerdicts(data),
      log,
    };
  }
  if (data.kind === 'trajectories')
    return {
      ...known,
      prompts: new Set(data.rows.map(({ trajectory }) => trajectory.taskId)).size,
      responses: data.rows.length,
      labelled: data.rows.filter(({ outcome, rating }) => (outcome ?? rating) !== undefined).length,
    };
  const { train, tuning, test } = partsOf(data);
  return {
    ...known,
    notes: [
      `${counted(train.length, 'question')} ${train.length === 1 ? 'is' : 'are'} for training, ${count(tuning.length)} for tuning and ${count(test.length)} for testing.`,
      ...notes,
    ],
    prompts: data.rows.length,
    responses: sumBy(data.rows, ({ question }) => question.paragraphs.length),
    labelled: sumBy(data.rows, ({ key }) => key.supporting.length),
  };
}

/** Such as "805 prompts, 12,880 answers, 12,880 labelled". */
export function describeCounts({ kind, prompts, responses, labelled, log }: DataSummary): string {
  const names = DATA_KINDS[kind];
  if (log) return [counted(prompts, 'prompt'), counted(responses, 'answer'), ...describeLog(log)].join(', ');
  return `${counted(prompts, names.prompts)}, ${counted(responses, names.responses)}, ${count(labelled)} ${kind === 'questions' ? 'supporting' : 'labelled'}`;
}
