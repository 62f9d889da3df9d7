import { omit } from 'es-toolkit';
import type { ComponentType } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { CallOptions } from '../../../workers/connection';
import type { DataInput } from '../../../workers/pool';
import type { CellDoc, DataRef, NotebookDoc, Result, Results } from '../../core/notebook';
import type { DataSummary } from '../../data/sources';
import type { Autosave } from '../storage/autosave';
import type { Write } from '../storage/database';
import { track, type Activity } from '../stores/activity';

/** Data that has been read. */
export interface DataInUse {
  /** For the worker. */
  input: DataInput;
  summary: DataSummary;
  /** For a recipe. */
  ref: DataRef;
}

/** Where a cell's figures come from, as a saved table or chart states it. */
export interface Origin {
  methods: string[];
  data: string[];
  seeds: number[];
  /** How a tie is counted, and the same in a word or two for a file's name. */
  ties?: string;
  tiesInShort?: string;
}

/** A kind of cell's code, which loads when a notebook first holds one. */
export interface CellModule<Spec = unknown> {
  View: ComponentType<{ cell: Cell<Spec> }>;
  /** Begins what the cell does unasked, whether or not it is on show. It ends with `cell.signal`. */
  start?(cell: Cell<Spec>): void;
  /** What "Run all" waits for in a cell that has no outputs, such as reading data. */
  run?(cell: Cell<Spec>): Promise<void>;
  /** A number for a note, such as `2.quality`. Undefined until it has been computed, and while it is stale. */
  figure?(cell: Cell<Spec>, name: string): number | null | undefined;
  /** The parts of its origin that the recipes of its results do not tell. */
  origin?(cell: Cell<Spec>): Partial<Origin>;
  /** Goes back to its beginning for an audience, and loses nothing. */
  rewind?(cell: Cell<Spec>): void;
}

export interface CellState<Spec> {
  spec: Spec;
  results: Results;
  /** The cell that this one reads. It changes in the same step as `spec` and `data`, so they always agree. */
  source?: CellDoc;
  /** What that cell has read. In a Data cell, what it has read itself. */
  data?: DataInUse;
  /** Work that gives no result, such as reading a file. */
  activity: Activity;
  /** Absent while its code loads. */
  module?: CellModule<Spec>;
  loadError?: string;
}

/** The open notebook, as far as its cells need it. */
export interface CellHost {
  readonly doc: NotebookDoc;
  readonly cells: Cell[];
  readonly store: StoreApi<{ doc: NotebookDoc; presenting?: number }>;
  readonly autosave: Autosave;
  /** The nearest cell that fits above `from`, which is a cell's id or a place, or else the nearest below. */
  nearest<Spec>(from: string | number, fits: (cell: Cell) => boolean): Cell<Spec> | undefined;
  /** New specs by cell, as one step of undo. */
  changeCells(specs: Record<string, unknown>): void;
  /** Gives the new cell's id. */
  add(place: number, kind: string, spec?: unknown): string;
  /** Hands each cell its spec, its source and its data. */
  update(): void;
}

/** One cell of an open notebook. Its spec goes into links and undo; its results are stored, and go into the file. */
export class Cell<Spec = unknown> {
  readonly store;
  private life = new AbortController();

  constructor(
    readonly notebook: CellHost,
    readonly id: string,
    readonly kind: string,
    spec: Spec,
    results: Results,
  ) {
    this.store = createStore<CellState<Spec>>(() => ({ spec, results, activity: {} }));
  }

  get state(): CellState<Spec> {
    return this.store.getState();
  }

  /** Aborts when the cell is deleted or its notebook is closed. */
  get signal(): AbortSignal {
    return this.life.signal;
  }

  change(change: Partial<Spec>): void {
    this.notebook.changeCells({ [this.id]: { ...this.state.spec, ...change } });
  }

  requireData(): DataInUse {
    const { data } = this.state;
    if (!data) throw new Error('Choose the data first.');
    return data;
  }

  /** Runs long work as the cell's `activity`, in place of any that is under way. */
  work(work: (options: Required<CallOptions>) => Promise<void>): Promise<void> {
    return track((activity) => this.store.setState({ activity }), work, this.state.activity);
  }

  result<Value>(key: string): Value | undefined {
    return this.state.results[key] as Value | undefined;
  }

  /** Stores plain data under `key`. `quiet` is for what takes no work to make again, and does not save a lesson. */
  save(key: string, value: unknown, quiet = false): void {
    this.write({ ...this.state.results, [key]: value }, quiet, [
      { type: 'result', cell: this.id, key, part: -1, value },
    ]);
  }

  /** Adds to a result whose figures are a list, and writes only the new item. */
  append(key: string, item: unknown): void {
    const old = this.result(key) as Result<unknown[]>;
    this.write({ ...this.state.results, [key]: { ...old, figures: [...old.figures, item] } }, false, [
      { type: 'result', cell: this.id, key, part: old.figures.length, value: item },
    ]);
  }

  /** Removes results, with what is attached to them, at the next save. */
  forget(keys: string[]): void {
    if (keys.length === 0) return;
    const writes = keys.map((key): Write => ({ type: 'forget', cell: this.id, key }));
    this.write(omit(this.state.results, keys), true, writes);
  }

  /** Stores something large beside a result, out of memory; undefined removes it. It is committed with that result. */
  attach(key: string, name: string, value: unknown): void {
    const place = { cell: this.id, key, name };
    this.notebook.autosave.queue([
      value === undefined ? { type: 'detach', ...place } : { type: 'attach', ...place, value },
    ]);
  }

  attachment<Value>(key: string, name: string): Promise<Value | undefined> {
    return this.notebook.autosave.attachment({ cell: this.id, key, name }) as Promise<Value | undefined>;
  }

  /** Calls `ends`, such as those of subscriptions, when the cell stops. */
  onStop(...ends: (() => void)[]): void {
    this.signal.addEventListener('abort', () => ends.forEach((end) => end()));
  }

  stop(): void {
    this.state.activity.cancel?.();
    this.life.abort();
    // Undo can bring the cell back.
    this.life = new AbortController();
  }

  private write(results: Results, quiet: boolean, writes: Write[]): void {
    this.notebook.autosave[quiet ? 'queue' : 'save'](writes);
    this.store.setState({ results });
  }
}

export function useCell<Spec>(cell: Cell<Spec>): CellState<Spec> {
  return useStore(cell.store);
}
