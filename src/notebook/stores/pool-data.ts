import { create } from 'zustand';
import type { DataInput } from '../../../workers/pool';
import type { PoolSummary } from '../../data/pool';
import type { PoolSource } from '../../data/sources';
import { currentLab } from './compute';
import { useData } from './data';
import { runTask, type Task } from './task';

export type PoolChoice = PoolSource['name'];

interface PoolDataState {
  /** The tab on show. The data in use changes only once the new data has been read, so a bad file loses nothing. */
  choice: PoolChoice;
  inUse?: { input: DataInput; summary: PoolSummary };
  task: Task;
}

export const usePoolData = create<PoolDataState>(() => ({ choice: 'starter', task: {} }));

let reads = 0;

function read(source: PoolSource): Promise<void> {
  const ticket = ++reads;
  const input = { key: source.name === 'file' ? `file ${ticket}` : source.name, source };
  usePoolData.getState().task.cancel?.();
  return runTask(
    (task) => ticket === reads && usePoolData.setState({ task }),
    async (options) => {
      const summary = await (await currentLab()).lab.call('poolSummary', input, options);
      usePoolData.setState({ inUse: { input, summary } });
    },
  );
}

export function choosePool(choice: PoolChoice): void {
  usePoolData.getState().task.cancel?.();
  usePoolData.setState({ choice, task: {} });
  if (choice === 'file' || usePoolData.getState().inUse?.input.key === choice) return;
  if (choice === 'starter') return void read({ name: choice });
  const files = useData.getState()[choice]?.loaded?.files;
  if (files) void read({ name: choice, files });
}

export function choosePoolFile(file: File): void {
  usePoolData.setState({ choice: 'file' });
  void read({ name: 'file', file });
}

useData.subscribe((sets, before) => {
  const { choice } = usePoolData.getState();
  if (choice !== 'starter' && choice !== 'file' && sets[choice]?.loaded !== before[choice]?.loaded) choosePool(choice);
});

export function dataInUse(): NonNullable<PoolDataState['inUse']> {
  const { inUse } = usePoolData.getState();
  if (!inUse) throw new Error('Choose the data first.');
  return inUse;
}
