import { create } from 'zustand';
import type { LabHandlers } from '../../../workers/lab.worker';
import {
  BACKEND_CHOICES,
  type BackendChoice,
  type BackendInfo,
  type BackendName,
  type Workload,
} from '../../core/backends';
import type { Replies } from '../../core/notebook';
import { messageOf } from '../../core/refusal';
import { Connection } from '../../../workers/connection';

export type Lab = Connection<LabHandlers>;

export interface StartedLab {
  lab: Lab;
  info: BackendInfo;
}

interface ComputeState {
  choice: BackendChoice;
  /** Absent while the chosen back end starts, and after it has failed. */
  info?: BackendInfo;
  failure?: string;
}

const asked = new URLSearchParams(location.search).get('backend');
export const useCompute = create<ComputeState>(() => ({
  choice: BACKEND_CHOICES.find((choice) => choice === asked) ?? 'auto',
}));

const workers = new Map<BackendChoice, Promise<StartedLab>>();

let onReplies: ((replies: Replies) => void) | undefined;

/** `listener` hears what a judge says in any worker. */
export function hearReplies(listener: (replies: Replies) => void): void {
  onReplies = listener;
}

const devices = new Map<BackendName, string | undefined>();

export const deviceOf = (name: BackendName): string | undefined => devices.get(name);

function connect(onDeath: (message: string) => void): Lab {
  return new Connection(
    new Worker(new URL('../../../workers/lab.worker.ts', import.meta.url), { type: 'module', name: 'lab' }),
    onDeath,
    (replies) => onReplies?.(replies),
  );
}

/** A worker of the caller's own, who ends it. Its death shows as the failure of its calls. */
export function extraLab(name: BackendName): { lab: Lab; started: Promise<Lab> } {
  const lab = connect(() => {});
  return { lab, started: lab.call('start', name).then(() => lab) };
}

async function spawn(choice: BackendChoice): Promise<StartedLab> {
  let running = false;
  const lab = connect((failure) => {
    workers.delete(choice);
    // A run from another device may ask for a back end that this one lacks. That stops only that run.
    if (!running && useCompute.getState().choice !== choice) return;
    useCompute.setState((state) => ({ failure, info: state.choice === choice ? undefined : state.info }));
  });
  try {
    const info = await lab.call('start', choice);
    running = true;
    devices.set(info.name, info.device);
    if (useCompute.getState().choice === choice) useCompute.setState({ info });
    return { lab, info };
  } catch (error) {
    lab.die(messageOf(error));
    throw error;
  }
}

function workerFor(choice: BackendChoice): Promise<StartedLab> {
  const started = workers.get(choice) ?? spawn(choice);
  workers.set(choice, started);
  return started;
}

/** The worker for new work, started afresh if the last one died. */
export function currentLab(): Promise<StartedLab> {
  return workerFor(useCompute.getState().choice);
}

export const backendFor = (info: BackendInfo, workload: Workload): BackendName =>
  workload === 'large' ? info.large : info.name;

const faster = new Map<Workload, Promise<BackendName>>();

async function timeOnBoth(workload: Workload): Promise<BackendName> {
  const lab = connect(() => {});
  try {
    return await lab.call('fasterFor', workload);
  } catch {
    return 'cpu';
  } finally {
    lab.die('The timing has ended.');
  }
}

/** The back end for new work of this kind. Only small networks are timed at the start; other work is when it first comes. */
export async function chosenBackend(workload: Workload): Promise<BackendName> {
  const { info } = await currentLab();
  if (!info.timed || workload === 'compact') return info.name;
  if (!faster.has(workload)) faster.set(workload, timeOnBoth(workload));
  const name = await (faster.get(workload) as Promise<BackendName>);
  if (workload === 'large' && info.large !== name)
    useCompute.setState((state) => (state.info?.timed ? { info: { ...state.info, large: name } } : {}));
  return name;
}

/** The worker for a run under way, which keeps the back end that it started on. */
export async function labOn(name: BackendName): Promise<Lab> {
  const current = await currentLab().catch(() => undefined);
  return (current?.info.name === name ? current : await workerFor(name)).lab;
}

/** Also restarts a back end that has failed. */
export async function chooseBackend(choice: BackendChoice): Promise<void> {
  useCompute.setState({ choice, info: undefined, failure: undefined });
  // A failure reaches the page through the store.
  const started = await workerFor(choice).catch(() => undefined);
  if (useCompute.getState().choice === choice) useCompute.setState({ info: started?.info });
}

/** After a failure, playing stops until the person has seen it and restarted. */
export function isHalted(): boolean {
  return useCompute.getState().failure !== undefined;
}
