import { createStore, type StoreApi } from 'zustand';
import { perObject } from '../../../core/memo';
import { newId, type DataSpec } from '../../../core/notebook';
import type { ColumnMap } from '../../../data/import/columns';
import type { Cell } from '../../open/cell';
import { dataWorker } from '../../stores/data';
import { chooseFile } from '../data/reading';

/** A file whose columns are being named. */
export interface Mapping {
  key: string;
  file: File;
  map: ColumnMap;
}

export const mappingIn = perObject<Cell<DataSpec>, StoreApi<{ mapping?: Mapping }>>(() => createStore(() => ({})));

/** Opens the column mapper, unless the file has no columns that can be read at all. */
export async function openMapper(cell: Cell<DataSpec>, file: File, map?: ColumnMap): Promise<void> {
  const key = newId();
  const { task } = cell.state;
  const preview = await dataWorker()
    .call('previewFile', { key, file, map })
    .catch(() => undefined);
  // Another file may have been chosen meanwhile.
  if (preview && cell.state.task === task) mappingIn(cell).setState({ mapping: { key, file, map: preview.map } });
}

export async function importFile(cell: Cell<DataSpec>, file: File, map?: ColumnMap): Promise<void> {
  mappingIn(cell).setState({ mapping: undefined });
  await chooseFile(cell, file, map);
  if (cell.state.task.error) await openMapper(cell, file, map);
}
