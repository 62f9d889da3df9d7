import type { BackendName } from './backends';

/** Of a notebook in a file, a link or the browser's storage. */
export const NOTEBOOK_VERSION = 2;
export const NOTEBOOK_DATABASE = 'rubric-lab-notebooks';
export const NOTEBOOK_EXTENSION = '.rubriclab';
/** Runs side by side in one Run cell. */
export const MAX_RUN_VARIANTS = 4;
/** Seeds that a Run cell draws as bands. A Compare cell takes more. */
export const MAX_RUN_SEEDS = 10;
/** Variants in one Compare cell. */
export const MAX_VARIANTS = 200;
/** Choices in one Prediction cell. */
export const MAX_CHOICES = 20;

/** A cell is data. No cell holds code. */
export interface CellDoc<Spec = unknown> {
  id: string;
  kind: string;
  spec: Spec;
}

/** What a person has written and chosen. A link carries this, and undo moves through it. */
export interface NotebookDoc {
  title: string;
  lede: string;
  /** Leaves only the controls that run a cell. */
  hideControls: boolean;
  cells: CellDoc[];
}

/** A set by its name, or `file` for an imported one. */
export interface DataSpec {
  name: string;
  /**
   * `checksum` is the SHA-256 of its bytes, under which the notebook keeps them. Several files are joined into one.
   * A log with `bytesOnDisk` is too large to keep, and its checksum is a fingerprint by which it is known again.
   */
  file?: { name: string; checksum: string; bytesOnDisk?: number };
  map?: Record<string, string>;
}

/** The data behind a result. */
export interface DataRef extends DataSpec {
  title: string;
  checksum: string;
}

/** All that decides a result. */
export interface Recipe {
  kind: string;
  data: DataRef;
  target?: DataRef;
}

/** A result with its origin, from which a replay computes it again. */
export interface Computation<R extends Recipe = Recipe, Figures = unknown> {
  label: string;
  recipe: R;
  backend: BackendName;
  device?: string;
  appVersion: string;
  /** The identities of the real models used, by role. Never a key. */
  models?: Record<string, string | undefined>;
  figures: Figures;
  /** In a file: it is not on show, so the command line passes over it. */
  inHistory?: boolean;
}

/** What a cell has computed. Without a recipe it cannot be replayed. */
export type Result<Figures, R extends Recipe = Recipe> = Omit<Computation<R, Figures>, 'recipe'> & { recipe?: R };

/** A cell as it stood when one of its outputs was computed, with the keys of the results. */
export interface Snapshot<Spec = unknown> {
  id: string;
  output: string;
  spec: Spec;
  /** The `DataRef` of its data, or else the spec of the cell that it read. */
  source?: unknown;
  savedAt: number;
  keys: string[];
}

/** Among a cell's results, the key of its snapshots, oldest first. */
export const SNAPSHOTS = 'snapshots';

/** A cell's results, by a key of its own choosing. */
export type Results = Record<string, unknown>;

/** Something large that belongs to a result and is read only when needed, such as a checkpoint. */
export interface Attachment {
  cell: string;
  key: string;
  name: string;
  value: unknown;
}

/** A judge's replies by their cache keys. They are attached under this name in place of a cell's. */
export type Replies = [key: string, reply: string][];
export const REPLIES = 'replies';

/** A notebook with everything that it needs. */
export interface Bundle {
  doc: NotebookDoc;
  /** By cell. */
  results: Record<string, Results>;
  attachments: Attachment[];
  /** Imported data, by checksum. */
  files: Record<string, Blob>;
}

export function isComputation(result: unknown): result is Computation {
  return typeof result === 'object' && result !== null && 'recipe' in result;
}

export function computationsOf(results: Bundle['results']): Computation[] {
  return Object.values(results).flatMap((ofCell) => Object.values(ofCell).filter(isComputation));
}

export function snapshotsOf<Spec>(results: Results): Snapshot<Spec>[] {
  return (results[SNAPSHOTS] ?? []) as Snapshot<Spec>[];
}

/** The imported data that a notebook needs, as names by checksum: for its Data cells, and for its results. */
export function filesNeeded({ doc, results }: Pick<Bundle, 'doc' | 'results'>): Map<string, string> {
  const specs = [
    ...Object.values(results).flatMap((cell) => snapshotsOf(cell).map(({ source }) => (source ?? {}) as DataSpec)),
    ...computationsOf(results).map(({ recipe }) => recipe.data),
    ...doc.cells.flatMap(({ kind, spec }) => (kind === 'data' ? [spec as DataSpec] : [])),
  ];
  return new Map(specs.flatMap(({ file }) => (file && !file.bytesOnDisk ? [[file.checksum, file.name] as const] : [])));
}

/** Other data, or the same file read by another column map, is another input. */
export function dataKey({ name, file, map }: DataSpec): string {
  return file ? JSON.stringify([file.checksum, map ?? {}]) : name;
}

export function newId(): string {
  // Not randomUUID, which a page without HTTPS lacks.
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join('');
}
