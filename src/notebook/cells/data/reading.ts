import { createStore, type StoreApi } from 'zustand';
import type { CallOptions } from '../../../../workers/connection';
import { perObject } from '../../../core/memo';
import { dataKey, type DataSpec } from '../../../core/notebook';
import { messageOf } from '../../../core/refusal';
import type { CatalogName } from '../../../data/catalog/catalog';
import type { ColumnMap } from '../../../data/import/columns';
import { NO_DATA_FILES } from '../../../data/logs/bytes';
import type { DataSource } from '../../../data/sources';
import type { Cell, DataInUse } from '../../open/cell';
import { currentLab, useCompute } from '../../stores/compute';
import { dataWorker, useData } from '../../stores/data';
import { closeMapper, openMapper } from '../import/mapping';
import { sourceOf } from './source';

type DataCell = Cell<DataSpec>;

/** The tab on show, where it is not the data in use: that changes only once the new data is read, so a bad file loses nothing. */
export const wantedIn = perObject<DataCell, StoreApi<{ name?: string }>>(() => createStore(() => ({})));
const readings = new WeakMap<DataCell, Promise<void>>();
/** The files that each cell read last, which "Your files" goes back to. */
const lastFiles = new WeakMap<DataCell, DataSpec>();

export async function readSource(spec: DataSpec, source: DataSource, options: CallOptions): Promise<DataInUse> {
  const input = { key: dataKey(spec), source };
  const summary = await (await currentLab()).lab.call('dataSummary', input, options);
  return { input, summary, ref: { ...spec, title: summary.title, checksum: summary.checksum } };
}

function provide(cell: DataCell, data: DataInUse | undefined): void {
  cell.store.setState({ data });
  cell.notebook.update();
}

function adopt(cell: DataCell, spec: DataSpec, data: DataInUse): void {
  if (spec.file) lastFiles.set(cell, spec);
  cell.store.setState({ data });
  if (dataKey(spec) !== dataKey(cell.state.spec)) cell.notebook.changeCells({ [cell.id]: spec });
  wantedIn(cell).setState({ name: undefined });
  cell.notebook.update();
}

/** Takes data into use. Where a person's file cannot be read as it is, the mapper opens in place of an error. */
async function take(cell: DataCell, spec: DataSpec, source: DataSource, options: CallOptions): Promise<void> {
  closeMapper(cell);
  try {
    const data = await readSource(spec, source, options);
    if (source.name === 'file' && spec.file) cell.notebook.autosave.addFile(spec.file.checksum, source.file);
    adopt(cell, spec, data);
  } catch (error) {
    if (source.name !== 'file') throw error;
    await openMapper(cell, { ...source, failure: messageOf(error) }, options).catch(() => Promise.reject(error));
  }
}

function read(cell: DataCell, spec: DataSpec): void {
  const reading = cell.work(async (options) => {
    const source = await sourceOf(spec, cell.notebook);
    options.signal.throwIfAborted();
    if (source) await take(cell, spec, source, options);
    else if (spec.file && !spec.file.bytesOnDisk)
      throw new Error(`${spec.file.name} is not in this browser any more; choose it again.`);
  });
  readings.set(cell, reading);
}

/** Shows a tab, and takes its data into use if this browser has it. */
export function chooseData(cell: DataCell, name: string): void {
  const inUse = cell.state.data?.ref.name === name;
  cell.state.activity.cancel?.();
  cell.store.setState({ activity: {} });
  wantedIn(cell).setState({ name: inUse ? undefined : name });
  const { spec } = cell.state;
  const next = name === 'file' ? lastFiles.get(cell) : { name };
  if (!inUse && next) read(cell, next);
  else if (!cell.state.data && spec.file) read(cell, spec);
}

/** Reads a person's files and, if that works, stores them with the notebook. `picked` may be files that were joined. */
export function chooseFiles(cell: DataCell, picked: File[] | File, given?: ColumnMap): Promise<void> {
  closeMapper(cell);
  wantedIn(cell).setState({ name: 'file' });
  const reading = cell.work(async (options) => {
    const files = Array.isArray(picked) ? picked : await dataWorker().call('splitFiles', picked, options);
    if (files.length === 0) throw new Error(NO_DATA_FILES);
    const { spec: before, data } = cell.state;
    const { file, known } = await dataWorker().call('takeFiles', { files, map: given }, options);
    // Files that were missing are read as they were before, so that the results still hold.
    const map = (given ??
      (!data && before.file?.checksum === known.checksum ? before.map : undefined)) as DataSpec['map'];
    await take(cell, { name: 'file', file: known, ...(map && { map }) }, { name: 'file', file, map }, options);
    // A file that had gone missing leaves the spec as it was.
    if (cell.state.data?.ref.file?.checksum === known.checksum) cell.notebook.autosave.save();
  });
  readings.set(cell, reading);
  return reading;
}

/** Gives a file to the Data cell that `reader` reads. */
export function supplyFile<Spec>(reader: Cell<Spec>, file: File): void {
  const cell = reader.notebook.nearest<DataSpec>(reader.id, ({ kind }) => kind === 'data');
  if (cell) void chooseFiles(cell, [file]);
}

export function start(cell: DataCell): void {
  const follow = (): void => {
    const { spec, data } = cell.state;
    if (data?.input.key === dataKey(spec)) return;
    provide(cell, undefined);
    wantedIn(cell).setState({ name: undefined });
    read(cell, spec);
  };
  cell.onStop(
    cell.store.subscribe(({ spec }, before) => spec !== before.spec && follow()),
    useCompute.subscribe(
      ({ info }, before) => info && !before.info && cell.state.activity.error && !cell.state.data && follow(),
    ),
    useData.subscribe((sets, before) => {
      const name = (wantedIn(cell).getState().name ?? cell.state.spec.name) as CatalogName;
      if (sets[name]?.loaded !== before[name]?.loaded && !cell.state.activity.cancel) read(cell, { name });
    }),
  );
  follow();
}

export async function run(cell: DataCell): Promise<void> {
  await readings.get(cell);
}
