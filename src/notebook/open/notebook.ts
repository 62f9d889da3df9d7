import { attempt } from 'es-toolkit';
import { createStore } from 'zustand';
import { shallow } from 'zustand/shallow';
import {
  computationsOf,
  dataKey,
  filesNeeded,
  newId,
  REPLIES,
  SNAPSHOTS,
  snapshotsOf,
  type Bundle,
  type CellDoc,
  type DataSpec,
  type NotebookDoc,
  type Replies,
  type Results,
} from '../../core/notebook';
import { messageOf } from '../../core/refusal';
import { Autosave, type Stored } from '../storage/autosave';
import { track, type Activity } from '../stores/activity';
import { Cell, type CellHost } from './cell';
import { CELL_KINDS, outputsOf } from './kinds';

interface NotebookState {
  doc: NotebookDoc;
  past: NotebookDoc[];
  future: NotebookDoc[];
  runAll: Activity;
  /** The slide on show, while presenting. */
  presenting?: number;
}

const UNDO_STEPS = 200;
/** Edits to one thing that follow each other this closely, such as typing, are one step of undo. */
const SAME_EDIT_MS = 800;

/** A cell's results. Those that are only in its history are marked as such, or left out. */
function resultsOf(cell: Cell, withHistory: boolean): Results {
  const { results, module } = cell.state;
  const all = snapshotsOf(results);
  if (!module || all.length === 0) return results;
  const shown = outputsOf(cell).flatMap((output) => output.shown.snapshot ?? []);
  const onShow = new Set(shown.flatMap(({ keys }) => keys));
  const snapshots = withHistory ? all : shown;
  const held = snapshots.flatMap(({ keys }) => keys).filter((key) => results[key]);
  const marked = held.map((key) => [key, { ...cell.result<object>(key), inHistory: !onShow.has(key) || undefined }]);
  return { ...(Object.fromEntries(marked) as Results), [SNAPSHOTS]: snapshots };
}

/** A notebook on show: its cells, its undo and its saving. */
export class OpenNotebook implements CellHost {
  /** Tells one opening from another. */
  readonly key = newId();
  readonly store;
  readonly autosave: Autosave;
  /** Deleted cells stay until the notebook is closed, so that undo brings back their results. */
  private readonly all = new Map<string, Cell>();
  private readonly started = new Map<Cell, Promise<void>>();
  private readonly savedReplies = new Set<string>();
  private lastEdit = { of: '', at: 0 };

  constructor(
    doc: NotebookDoc,
    private readonly stored: Stored = { id: newId(), revision: 0, results: {} },
  ) {
    this.store = createStore<NotebookState>(() => ({ doc, past: [], future: [], runAll: {} }));
    this.autosave = new Autosave(stored, () => ({
      doc: this.doc,
      results: Object.fromEntries([...this.all].map(([id, cell]) => [id, cell.state.results])),
      // Results from a file may be too odd to describe, and must be saved all the same.
      summary: attempt(() => this.summary())[1] ?? undefined,
    }));
    for (const [cell, results] of Object.entries(stored.results))
      if (!doc.cells.some(({ id }) => id === cell))
        this.autosave.queue(Object.keys(results).map((key) => ({ type: 'forget', cell, key })));
    this.follow();
  }

  get doc(): NotebookDoc {
    return this.store.getState().doc;
  }

  get cells(): Cell[] {
    return this.doc.cells.map(({ id }) => this.all.get(id) as Cell);
  }

  nearest<Spec>(from: string | number, fits: (cell: Cell) => boolean): Cell<Spec> | undefined {
    const { cells } = this;
    const place = typeof from === 'number' ? from : cells.findIndex(({ id }) => id === from);
    const other = (cell: Cell): boolean => cell.id !== from && fits(cell);
    return (cells.slice(0, place).findLast(other) ?? cells.slice(place).find(other)) as Cell<Spec> | undefined;
  }

  /** `of` names what is edited. */
  edit(change: Partial<NotebookDoc>, of = newId()): void {
    const { doc, past } = this.store.getState();
    const continued = of === this.lastEdit.of && performance.now() - this.lastEdit.at < SAME_EDIT_MS;
    this.lastEdit = { of, at: performance.now() };
    this.show({ ...doc, ...change }, continued ? past : [...past.slice(1 - UNDO_STEPS), doc], []);
  }

  changeCells(specs: Record<string, unknown>): void {
    const cells = this.doc.cells.map((cell) => (cell.id in specs ? { ...cell, spec: specs[cell.id] } : cell));
    this.edit({ cells }, Object.keys(specs).join());
  }

  /** Without a spec, the kind's first one. */
  add(place: number, kind: string, spec?: unknown): string {
    const data = this.nearest(place, (cell) => cell.kind === 'data')?.state.data;
    const cell: CellDoc = { id: newId(), kind, spec: spec ?? CELL_KINDS.get(kind)?.initial(data) };
    this.edit({ cells: this.doc.cells.toSpliced(place, 0, cell) });
    return cell.id;
  }

  move(from: number, to: number): void {
    const { cells } = this.doc;
    this.edit({ cells: cells.toSpliced(from, 1).toSpliced(to, 0, cells[from]) });
  }

  remove(place: number): void {
    this.edit({ cells: this.doc.cells.toSpliced(place, 1) });
  }

  undo(): void {
    const { doc, past, future } = this.store.getState();
    this.lastEdit.of = '';
    if (past.length > 0) this.show(past[past.length - 1], past.slice(0, -1), [doc, ...future]);
  }

  redo(): void {
    const { doc, past, future } = this.store.getState();
    if (future.length > 0) this.show(future[0], [...past, doc], future.slice(1));
  }

  /** Opens on the title slide, with nothing that a rehearsal left on show. */
  present(): void {
    for (const cell of this.cells) cell.state.module?.rewind?.(cell);
    this.store.setState({ presenting: 0 });
  }

  /** Resolves once a cell's code has loaded and begun. */
  async whenStarted(cell: Cell): Promise<void> {
    await this.started.get(cell);
  }

  /** Data first, since a cell may read one below it; then each cell in turn. */
  runAll(): Promise<void> {
    const isData = (cell: Cell): boolean => cell.kind.endsWith('data');
    const cells = this.cells.toSorted((a, b) => Number(isData(b)) - Number(isData(a)));
    return track(
      (runAll) => this.store.setState({ runAll }),
      async ({ signal, onProgress }) => {
        for (const [done, cell] of cells.entries()) {
          onProgress({ done, total: cells.length });
          await this.started.get(cell);
          if (this.started.has(cell)) await cell.state.module?.run?.(cell);
          for (const output of outputsOf(cell)) {
            signal.throwIfAborted();
            if (this.started.has(cell) && !output.kind.optional) await output.runIfDue(signal);
          }
        }
      },
    );
  }

  /** Stores what a judge said for this notebook, so that its file can be replayed without the judge. */
  saveReplies(replies: Replies): void {
    const value = replies.filter(([key]) => !this.savedReplies.has(key) && this.savedReplies.add(key));
    if (value.length > 0) this.autosave.queue([{ type: 'attach', cell: REPLIES, key: '', name: newId(), value }]);
  }

  /** The notebook as it stands. Its history can hold data that the person has since replaced, so it goes only if asked for. */
  content(withHistory = false): Pick<Bundle, 'doc' | 'results'> {
    return {
      doc: this.doc,
      results: Object.fromEntries(this.cells.map((cell) => [cell.id, resultsOf(cell, withHistory)])),
    };
  }

  /** The same, with its checkpoints, replies and imported data. */
  async bundle(withHistory: boolean): Promise<Bundle> {
    await Promise.all(this.started.values());
    const content = this.content(withHistory);
    const judged = computationsOf(content.results).some(({ models = {} }) => 'llm' in models || 'server' in models);
    const attachments = (await this.autosave.attachments()).filter(({ cell, key }) =>
      cell === REPLIES ? judged : content.results[cell]?.[key] !== undefined,
    );
    const files: Bundle['files'] = {};
    for (const checksum of filesNeeded(content).keys()) {
      const file = await this.autosave.file(checksum).catch(() => undefined);
      if (file) files[checksum] = file;
    }
    return { ...content, attachments, files };
  }

  update(): void {
    for (const [i, cell] of this.cells.entries()) {
      const { spec } = this.doc.cells[i];
      const { reads = 'data' } = CELL_KINDS.get(cell.kind) ?? {};
      const from = this.nearest(i, (other) => other !== cell && other.kind === reads);
      const source = this.doc.cells.find(({ id }) => id === from?.id);
      const read = from?.state.data;
      // A Data cell still holds its old data for a moment after its spec has changed.
      const data = read && read.input.key === dataKey(source?.spec as DataSpec) ? read : undefined;
      const next = cell.kind === 'data' ? { spec } : { spec, source, data };
      if (!shallow({ ...cell.state, ...next }, cell.state)) cell.store.setState(next);
    }
  }

  close(): Promise<void> {
    this.store.getState().runAll.cancel?.();
    for (const cell of this.started.keys()) cell.stop();
    this.started.clear();
    return this.autosave.close();
  }

  /** The first work on show, which tells this notebook from others of its title. */
  private summary(): string | undefined {
    for (const { kind, shown } of this.cells.flatMap((cell) => outputsOf(cell)))
      if (shown.snapshot && shown.results.some((result) => result && (kind.isWork?.(result) ?? true)))
        return kind.describe(shown.snapshot, shown.results).filter(Boolean).join(' · ');
  }

  private show(doc: NotebookDoc, past: NotebookDoc[], future: NotebookDoc[]): void {
    // Cells come to be before anything can ask for them.
    this.create(doc);
    this.store.setState({ doc, past, future });
    this.follow();
    this.autosave.save();
  }

  private create({ cells }: NotebookDoc): void {
    for (const { id, kind, spec } of cells)
      if (!this.all.has(id)) this.all.set(id, new Cell(this, id, kind, spec, this.stored.results[id] ?? {}));
  }

  /** Brings the cells in line with the document. */
  private follow(): void {
    this.create(this.doc);
    const { cells } = this;
    for (const cell of [...this.started.keys()].filter((started) => !cells.includes(started))) {
      cell.stop();
      this.started.delete(cell);
    }
    this.update();
    for (const cell of cells) if (!this.started.has(cell)) this.started.set(cell, this.start(cell));
  }

  private async start(cell: Cell): Promise<void> {
    const { signal } = cell;
    try {
      const module = await CELL_KINDS.get(cell.kind)?.load();
      if (!module) throw new Error('this version does not know its kind');
      if (signal.aborted) return;
      for (const output of outputsOf(cell, module)) output.start();
      module.start?.(cell);
      cell.store.setState({ module });
    } catch (error) {
      cell.store.setState({ loadError: messageOf(error) });
    }
  }
}
