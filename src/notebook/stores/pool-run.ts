import { create } from 'zustand';
import type { DataInput, PartRound, Stop } from '../../../workers/pool';
import type { BackendName } from '../../core/backends';
import type { Progress } from '../../core/job';
import type { ModelSetup } from '../../core/model-setup';
import { messageOf } from '../../core/refusal';
import { endsPhase, type Trainee } from '../../core/run';
import { resolveSettings, type SettingValues } from '../../core/settings';
import type { Evidence } from '../../lab/evidence';
import type { RunSpec } from '../../lab/players';
import type { Checkpoint, FinishedRound } from '../../lab/pool-run';
import { POOL_SETTINGS } from '../../methods/description';
import { METHODS, type MethodName } from '../../methods/list';
import type { Estimate } from '../../methods/model-tools';
import { needsLanguageModel } from '../../methods/needs';
import type { Rubric } from '../../rubric/criterion';
import { currentLab, isHalted, labOn, useCompute } from './compute';
import { createPlayback } from './playback';
import { currentSetup, identitiesFor, refreshUsage } from './models';
import { dataInUse, usePoolData } from './pool-data';

/** A method as the person has set it up. The seed and the pool's settings are shared, so that a comparison is fair. */
export interface Entry {
  method: MethodName;
  settings: SettingValues;
  rubric?: Rubric;
}

/** One run on show, in a column of its own. */
export interface Lane {
  id: string;
  title: string;
  spec: RunSpec;
  rounds: FinishedRound[];
  /** The next round, if it has been stepped into. */
  part?: PartRound;
  fork?: { parent: Lane; round: number; changes: string[] };
  backend?: BackendName;
  models?: Record<string, string | undefined>;
  /** It would call a language model, and the person has not yet seen the count and said yes. */
  unapproved?: boolean;
  /** Why it cannot go on. The other lanes still can. */
  error?: string;
}

export interface PoolSetup {
  seed: number;
  shared: SettingValues;
  entries: Entry[];
}

interface PoolRunState extends PoolSetup {
  lanes: Lane[];
  /** The lane that the diagram and the evidence show. */
  focus: number;
  /** What each lane is computing, by its id. */
  activity: Record<string, Progress | undefined>;
}

export const MAX_LANES = 4;
/** Stages pass by hundreds a second; showing them all would strobe. */
const ACTIVITY_EVERY_MS = 350;

export const usePoolRun = create<PoolRunState>(() => ({
  seed: 0,
  shared: resolveSettings(POOL_SETTINGS),
  entries: [
    { method: 'fixed', settings: {} },
    { method: 'dynamic-rubric', settings: {} },
  ],
  lanes: [],
  focus: 1,
  activity: {},
}));

let lastId = 0;
let interruption = new AbortController();

function interrupt(): void {
  interruption.abort();
  interruption = new AbortController();
}

function inputOf({ id, spec }: Lane): { id: string; spec: RunSpec; data: DataInput; models: ModelSetup } {
  return { id, spec, data: dataInUse().input, models: currentSetup() };
}

/** The worker remembers a run's models, so this is all that keeps a run from calling one that was changed or removed. */
function requireSameModels({ spec, models = {} }: Lane): void {
  if (
    Object.entries(identitiesFor(spec.settings)).some(([role, identity]) => role in models && models[role] !== identity)
  ) {
    throw new Error('This run began with a model that is not set up now; go back to that one, or reset.');
  }
}

async function advance(lane: Lane, until: Stop): Promise<void> {
  const { signal } = interruption;
  const show = (progress?: Progress): void =>
    usePoolRun.setState(({ activity }) => ({ activity: { ...activity, [lane.id]: progress } }));
  // A lane that was reset or removed meanwhile is no longer in the list, and takes no update.
  const update = (change: Partial<Lane>): void =>
    usePoolRun.setState(({ lanes }) => ({ lanes: lanes.map((own) => (own === lane ? { ...lane, ...change } : own)) }));
  let shown = 0;
  const onProgress = (progress: Progress): void => {
    if (performance.now() - shown < ACTIVITY_EVERY_MS) return;
    shown = performance.now();
    show(progress);
  };
  try {
    show({ done: 0, total: 1 });
    requireSameModels(lane);
    const models = identitiesFor(lane.spec.settings);
    const backend = lane.backend ?? (await currentLab()).info.name;
    const input = {
      ...inputOf(lane),
      from: lane.rounds.at(-1)?.checkpoint,
      stagesDone: lane.part?.stagesDone ?? 0,
      until,
    };
    const lab = await labOn(backend);
    const result = await lab.call('advance', input, { signal, onProgress }).finally(() => refreshUsage(lab));
    update(
      'record' in result
        ? { backend, models, rounds: [...lane.rounds, result], part: undefined }
        : { models, part: result },
    );
  } catch (error) {
    if (!signal.aborted) update({ error: messageOf(error) });
  } finally {
    show(undefined);
  }
}

const working = (): Lane[] => usePoolRun.getState().lanes.filter(({ error }) => !error);

/** The last round that every working lane has; with none working, the last that any has. */
function computed(): number {
  const lengths = (lanes: Lane[]): number[] => lanes.map(({ rounds }) => rounds.length);
  return (
    (working().length > 0 ? Math.min(...lengths(working())) : Math.max(0, ...lengths(usePoolRun.getState().lanes))) - 1
  );
}

export const poolPlayback = createPlayback({
  computed,
  ready: () =>
    !isHalted() &&
    usePoolData.getState().inUse !== undefined &&
    !usePoolRun.getState().lanes.some(({ unapproved }) => unapproved),
  total: () => Number(usePoolRun.getState().shared.rounds),
  async extend() {
    const behind = working().filter(({ rounds }) => rounds.length - 1 === computed());
    if (behind.length === 0) throw new Error('No run can go on.');
    await Promise.all(behind.map((lane) => advance(lane, 'round')));
  },
  interrupt,
  paceMs: 400,
});

export function resetPool(change: Partial<PoolSetup> = {}): void {
  interrupt();
  const { seed, shared, entries, focus } = { ...usePoolRun.getState(), ...change };
  const lanes = entries.map(({ method, settings, rubric }, i): Lane => {
    const twin = entries.findIndex((entry) => entry.method === method) < i;
    const spec = { method, seed, settings: { ...shared, ...settings }, rubric };
    return {
      id: `run ${++lastId}`,
      title: METHODS[method].title + (twin ? ' (second)' : ''),
      spec,
      rounds: [],
      unapproved: needsLanguageModel(spec.settings),
    };
  });
  usePoolRun.setState({ seed, shared, entries, lanes, focus: Math.min(focus, lanes.length - 1) });
  poolPlayback.getState().seek(0);
}

/** More or fewer rounds leave the rounds so far as they are; any other change starts again. */
export function changeShared(shared: SettingValues): void {
  const before = usePoolRun.getState().shared;
  if (Object.keys(shared).some((key) => key !== 'rounds' && shared[key] !== before[key])) return resetPool({ shared });
  usePoolRun.setState({ shared });
  const { cursor, seek } = poolPlayback.getState();
  seek(Math.min(cursor, Number(shared.rounds)));
}

export function approveLanes(): void {
  usePoolRun.setState(({ lanes }) => ({
    lanes: lanes.map((lane) => (lane.unapproved ? { ...lane, unapproved: false } : lane)),
  }));
  poolPlayback.getState().seek(poolPlayback.getState().cursor);
}

/** Takes up the round that each stopped lane was in. */
export function retryLanes(): void {
  const { lanes } = usePoolRun.getState();
  usePoolRun.setState({ lanes: lanes.map((lane) => (lane.error ? { ...lane, error: undefined } : lane)) });
  const stoppedIn = lanes.flatMap(({ error, rounds }) => (error ? rounds.length : []));
  poolPlayback.getState().seek(Math.max(poolPlayback.getState().cursor, ...stoppedIn));
}

/** The player that a lane trains next; undefined when only the round's measuring is left. */
export function nextTrainee({ spec, rounds, part }: Lane): Trainee | undefined {
  const { phases, settings } = METHODS[spec.method];
  const order = phases(resolveSettings(settings, spec.settings), rounds.length);
  if (!part) return order[0];
  const { trainee } = part.stage;
  return endsPhase(part.stage) ? order[order.indexOf(trainee) + 1] : trainee;
}

/** Moves the lane in focus part of the way through its next round. The others catch up when it ends the round. */
export async function stepWithin(until: Exclude<Stop, 'round'>): Promise<void> {
  const { lanes, focus } = usePoolRun.getState();
  await advance(lanes[focus], until);
  const lane = usePoolRun.getState().lanes.find(({ id }) => id === lanes[focus].id);
  if (lane?.part && !nextTrainee(lane)) poolPlayback.getState().step();
}

/** Continues `parent` from the end of `round` under a changed spec, beside it. */
export function forkLane(parent: Lane, round: number, spec: RunSpec, changes: string[]): void {
  const { lanes, shared } = usePoolRun.getState();
  let number = 1;
  while (lanes.some(({ title }) => title === `Fork ${number}`)) number++;
  const rounds = parent.rounds.slice(0, round + 1);
  const lane: Lane = {
    id: `run ${++lastId}`,
    title: `Fork ${number}`,
    spec,
    rounds,
    backend: parent.backend,
    models: parent.models,
    unapproved: needsLanguageModel(spec.settings),
    fork: { parent, round, changes: [`${parent.title} until round ${round}`, ...changes] },
  };
  // A fork of the last round needs rounds to run into.
  const total = round < Number(shared.rounds) ? shared.rounds : Math.min(round + 5, POOL_SETTINGS.rounds.max);
  usePoolRun.setState({ lanes: [...lanes, lane], focus: lanes.length, shared: { ...shared, rounds: total } });
  poolPlayback.getState().seek(round);
  poolPlayback.getState().play();
}

export function removeLane(index: number): void {
  usePoolRun.setState(({ lanes, entries }) => ({
    lanes: lanes.toSpliced(index, 1),
    entries: entries.toSpliced(index, 1),
    focus: 0,
  }));
}

export async function fetchEvidence(lane: Lane, checkpoint: Checkpoint, prompt: number): Promise<Evidence> {
  requireSameModels(lane);
  return (await labOn(lane.backend ?? 'cpu')).call('evidence', { ...inputOf(lane), checkpoint, prompt });
}

export async function fetchEstimate(lane: Lane): Promise<Estimate> {
  const spec = { ...lane.spec, settings: { ...lane.spec.settings, rounds: usePoolRun.getState().shared.rounds } };
  return (await currentLab()).lab.call('estimate', inputOf({ ...lane, spec }));
}

export async function fetchTestPrompts(lane: Lane): Promise<string[]> {
  return (await labOn(lane.backend ?? 'cpu')).call('testPrompts', inputOf(lane));
}

resetPool();
usePoolData.subscribe(({ inUse }, before) => inUse !== before.inUse && resetPool());
// Runs that have not trained yet have nothing to keep, and follow the chosen back end.
useCompute.subscribe(({ info }) => {
  const { lanes } = usePoolRun.getState();
  const untrained = lanes.every(({ rounds, part }) => rounds.length <= 1 && !part);
  if (info && untrained && lanes.some(({ backend }) => backend && backend !== info.name)) resetPool();
});
