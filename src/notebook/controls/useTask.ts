import { useEffect, useRef, useState } from 'react';
import type { CallOptions } from '../../../workers/connection';
import { runTask, type Task } from '../stores/task';

/** Long work that belongs to a component, and is cancelled with it. */
export function useTask(): [Task, (work: (options: Required<CallOptions>) => Promise<unknown>) => void] {
  const [task, setTask] = useState<Task>({});
  const latest = useRef<Task>({});
  useEffect(() => () => latest.current.cancel?.(), []);
  const show = (next: Task): void => setTask((latest.current = next));
  return [task, (work) => void runTask(show, async (options) => void (await work(options)))];
}
