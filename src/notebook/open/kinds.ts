import type { ComponentType } from 'react';
import type { Cell, DataInUse } from './cell';

/** A kind of cell's code, which loads when a notebook first holds one. */
export interface CellModule<Spec = unknown> {
  View: ComponentType<{ cell: Cell<Spec> }>;
  /** Begins what the cell does unasked, whether or not it is on show. It ends with `cell.signal`. */
  start?(cell: Cell<Spec>): void;
  /** Its part in "Run all". Resolves when it has finished, failed, or needs the person's consent. */
  run?(cell: Cell<Spec>, signal: AbortSignal): Promise<void>;
  /** The keys of the results that still belong to its spec; all of them by default. */
  current?(cell: Cell<Spec>): string[];
  /** A number for a note, such as `2.quality`. Undefined until it has been computed, and while it is stale. */
  figure?(cell: Cell<Spec>, name: string): number | null | undefined;
}

export interface CellKind<Spec = unknown> {
  name: string;
  label: string;
  help: string;
  /** Its place in the menu of cells to add. */
  order: number;
  /** A new cell's spec, given the data that it will read. */
  initial(data?: DataInUse): Spec;
  load(): Promise<CellModule<Spec>>;
}

/** Each folder of cells lists its own in kinds.ts. */
export const CELL_KINDS = new Map(
  Object.values(import.meta.glob<CellKind[]>('../cells/*/kinds.ts', { eager: true, import: 'kinds' }))
    .flat()
    .sort((a, b) => a.order - b.order)
    .map((kind) => [kind.name, kind]),
);
