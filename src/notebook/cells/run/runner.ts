import { createStore, type StoreApi } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { CallOptions } from '../../../../workers/connection';
import type { Advanced, Stop } from '../../../../workers/pool';
import type { Progress } from '../../../core/job';
import { perObject } from '../../../core/memo';
import { newId, type Result } from '../../../core/notebook';
import { messageOf } from '../../../core/refusal';
import type { RoundRecord } from '../../../core/run';
import { resolveSettings } from '../../../core/settings';
import { placeOf, stepAt } from '../../../core/steps';
import { trainedAs } from '../../../data/sources';
import type { FinishedRound } from '../../../engine/run';
import { ENVIRONMENTS } from '../../../environments/list.meta';
import { dataKindsOf, environmentOf } from '../../../methods/list.meta';
import type { Criterion } from '../../../rubric/criteria/criterion';
import type { Cell } from '../../open/cell';
import { defineOutput, resultOf, type Quote } from '../../open/output';
import { backendFor, isHalted, useCompute } from '../../stores/compute';
import { identitiesFor, isCostly, refreshUsage } from '../../stores/models';
import { createPlayback, playToEnd, type Playback } from '../../stores/playback';
import { checkpointName, isStored, RunAccess } from './access';
import { stepBeside, timeAt } from './curves';
import { Frames, isFilmed } from './frames';
import { quoteRuns } from './quote';
import type { RunCellSpec } from './spec';
import {
  describeRuns,
  lastRoundOf,
  nextTrainee,
  runOf,
  segmentsOf,
  titleOf,
  variantKey,
  type Passing,
  type Variant,
  type VariantRun,
} from './variants';

interface RunnerState {
  variants: Variant[];
  total: number;
  /** It is stale, lacks its data or waits for approval, so nothing may be computed, not even evidence. */
  held: boolean;
  /** The variant that is stepped and forked, and whose evidence is shown. */
  focus: number;
  /** The test prompt that the person chose to look at. */
  prompt?: number;
  /** The rubric on show, which a fork offers to edit. */
  shownCriteria: Criterion[];
  /** What each variant is computing, by its result’s key. */
  progressByKey: Record<string, Progress | undefined>;
}

/** Stages pass by hundreds a second; showing them all would strobe. */
const ACTIVITY_EVERY_MS = 350;

const NO_RECORDS: Variant['records'] = [];

/** Playing takes this long, so that the story can be followed, and less if there are only a few rounds. */
const PACE_MS = { run: 20_000, round: 3400 };

const SHORT_PHASE = 10;

/** A round, and the test prompt that its frames are of. */
type Computed = Advanced & { watch: number };

const isTrained = (run?: Result<RoundRecord[]>): boolean => (run?.figures.length ?? 0) > 1;

/** A snapshot has a key for each variant. */
export const roundsOf = defineOutput<RunCellSpec, RoundRecord[]>({
  name: 'rounds',
  stepped: true,
  resumable: true,
  inputs: (spec) => ({ settings: spec.variants.map((written) => variantKey(spec, written)) }),
  describe: describeRuns,
  ready: ({ state: { data, spec } }) =>
    data !== undefined && dataKindsOf(spec.variants[0].method)[0] === trainedAs(data.summary.kind),
  settings: ({ state: { spec } }) =>
    spec.variants.flatMap((written) => segmentsOf(spec, written).map((segment) => segment.spec.settings)),
  quote: (cell): Promise<Quote> => runnerOf(cell).quote(),
  compute: (cell, { signal }): Promise<undefined> => runnerOf(cell).finish(signal),
  isWork: isTrained,
});

/** Drives the variants of one Run cell. Rounds are the cell's results, and checkpoints are attached to them, out of memory. */
export class Runner extends RunAccess {
  readonly store = createStore<RunnerState>(() => ({
    variants: [],
    total: 1,
    held: true,
    focus: Infinity,
    shownCriteria: [],
    progressByKey: {},
  }));
  readonly playback: StoreApi<Playback>;
  readonly output;
  readonly frames = new Frames(this);
  /** Rounds that were begun ahead of their turn, by the run that they go on from. */
  private readonly upcoming = new Map<VariantRun | undefined, Promise<Computed>>();
  private readonly passing = new Map<string, Passing>();
  private live = false;
  private interruption = new AbortController();

  constructor(cell: Cell<RunCellSpec>) {
    super(cell);
    const { store } = this;
    this.output = roundsOf(cell);
    this.playback = createPlayback({
      computed: () => this.computed(),
      total: () => this.store.getState().total,
      ready: () => this.live && !isHalted() && !this.store.getState().held,
      extend: () => this.extend(),
      interrupt: () => this.interrupt(),
      prepare: () => this.prepare(),
      glides: () =>
        !matchMedia('(prefers-reduced-motion: reduce)').matches &&
        this.variants.some(({ records }) => records[this.playback.getState().cursor + 1]?.steps),
      get paceMs() {
        return Math.min(PACE_MS.round, PACE_MS.run / Math.min(100, store.getState().total));
      },
    });
    this.derive();
  }

  get variants(): Variant[] {
    return this.store.getState().variants;
  }

  start(): void {
    const { cell, playback } = this;
    cell.onStop(
      cell.store.subscribe(() => this.follow()),
      useCompute.subscribe(({ info, failure }, before) => {
        // What stopped a variant was the worker, which is starting again.
        if (before.failure && !failure)
          for (const { resultKey } of this.variants) this.note(resultKey, { error: undefined });
        if (info && info !== before.info) this.follow(true);
      }),
      () => {
        this.live = false;
        playback.getState().pause();
        this.interrupt();
      },
    );
    this.live = true;
    this.follow(true);
    playback.getState().seek(Math.max(0, this.computed()));
  }

  /** Plays to the last round, from the start if what is on show is stale. */
  async finish(signal: AbortSignal): Promise<undefined> {
    if (this.output.shown.stale) this.begin();
    await playToEnd(this.playback, signal);
  }

  /** `times` is how often each variant would be run. */
  async quote(times = 1): Promise<Quote> {
    const { total: rounds } = this.store.getState();
    // A fork is counted by the last of its stretches that uses a model.
    const runs = this.variants.flatMap(({ title, segments }) => {
      const spec = segments.findLast((segment) => isCostly(segment.spec.settings))?.spec;
      return spec ? { title, spec: { ...spec, settings: { ...spec.settings, rounds } } } : [];
    });
    return quoteRuns(runs, this.cell.requireData().input, await this.backendOf(this.variants[0]), times);
  }

  /** Takes up the round that each stopped variant was in. */
  retry(): void {
    const stopped = this.variants.filter(({ error }) => error);
    for (const { resultKey } of stopped) this.note(resultKey, { error: undefined });
    const { cursor, seek } = this.playback.getState();
    seek(Math.max(cursor, ...stopped.map(({ records }) => records.length)));
  }

  /** Moves the variant in focus part of the way through its next round. The others catch up when it ends the round. */
  async stepWithin(until: Exclude<Stop, 'round'>): Promise<void> {
    const { resultKey, records } = this.variants[this.store.getState().focus];
    const { time, cursor, seek } = this.playback.getState();
    const steps = records[cursor + 1]?.steps;
    if (steps) {
      const next = stepBeside(records, time, 1);
      const phase = stepAt(steps, time - cursor + 1e-6);
      const phases = steps.phases.map(({ trainee }) => trainee);
      return seek(until === 'stage' ? next : timeAt(cursor + 1, placeOf(phases, { ...phase, step: phase.steps })));
    }
    await this.advance(resultKey, until);
    const variant = this.variantIn(resultKey);
    if (variant?.part && !nextTrainee(variant)) this.playback.getState().step();
  }

  /** Drops the rounds that are under way. */
  interrupt(): void {
    this.interruption.abort();
    this.interruption = new AbortController();
    this.upcoming.clear();
  }

  private computed(): number {
    return lastRoundOf(this.variants);
  }

  private variantIn(resultKey: string): Variant | undefined {
    return this.variants.find((variant) => variant.resultKey === resultKey);
  }

  private async extend(): Promise<void> {
    const behind = this.variants.filter(({ error, records }) => !error && records.length - 1 === this.computed());
    if (behind.length === 0) throw new Error('No run can go on.');
    await Promise.all([...new Set(behind.map(({ resultKey }) => resultKey))].map((key) => this.advance(key, 'round')));
    // A short first round is computed while the person reads, so that Play starts at once.
    if (this.computed() === 0 && this.variants.every(({ spec }) => Number(spec.settings.steps) <= SHORT_PHASE))
      this.prepare();
  }

  /** A round that calls a model costs money, so it waits for its turn. */
  private prepare(): void {
    const { signal } = this.interruption;
    for (const variant of this.variants) {
      const { run, part, error, records, spec } = variant;
      if (part || error || isCostly(spec.settings) || records.length - 1 > this.computed() || this.upcoming.has(run))
        continue;
      const round = this.compute(variant, 'round', { signal });
      // One that fails is tried again when its turn comes.
      round.catch(() => this.upcoming.get(run) === round && this.upcoming.delete(run));
      this.upcoming.set(run, round);
    }
  }

  private note(key: string, change: Passing): void {
    this.passing.set(key, { ...this.passing.get(key), ...change });
    this.derive();
  }

  private derive(): void {
    const { spec } = this.cell.state;
    const { shown, ready, unapproved } = this.output;
    const before = this.store.getState();
    const variants = spec.variants.map((written, index): Variant => {
      const old = before.variants.at(index);
      const key = variantKey(spec, written);
      const resultKey = shown.snapshot?.keys[index] ?? key;
      const { run, segments = old?.key === key && !old.run ? old.segments : segmentsOf(spec, written) } =
        runOf(spec, written, shown.results[index] as VariantRun | undefined) ?? {};
      const { part, error } = this.passing.get(resultKey) ?? {};
      const variant: Variant = {
        ...{ key, resultKey, written, segments, run, part, error },
        title: titleOf(spec.variants, index),
        spec: segments[segments.length - 1].spec,
        records: run?.figures ?? NO_RECORDS,
      };
      // An unchanged variant keeps its identity, and its charts are not drawn again.
      return old && shallow(old, variant) ? old : variant;
    });
    this.store.setState({
      variants: shallow(variants, before.variants) ? before.variants : variants,
      total: Number(resolveSettings(ENVIRONMENTS[environmentOf(spec.variants[0].method)].settings, spec.shared).rounds),
      held: !shown.snapshot || Boolean(shown.stale) || !ready || unapproved,
      focus: Math.min(before.focus, variants.length - 1),
    });
  }

  /** Opens a snapshot in which each variant goes on from the newest run that still holds for it. */
  private begin(carrying = true): void {
    const { output } = this;
    const keys = new Map<string, string>();
    for (const old of carrying ? output.snapshots : [])
      for (const [index, written] of old.spec.variants.entries())
        if (!output.outdated(old, [this.cell.result(old.keys[index])]))
          keys.set(variantKey(old.spec, written), old.keys[index]);
    const { spec } = this.cell.state;
    const wanted = spec.variants.map((written) => variantKey(spec, written));
    for (const key of wanted) keys.set(key, keys.get(key) ?? newId());
    output.begin(wanted.map((key) => keys.get(key) as string));
  }

  /** After any change in the cell, or of back end. Runs that have not trained have nothing to lose, and follow that too. */
  private follow(newBackend = false): void {
    const { output, playback } = this;
    const before = this.store.getState();
    // Beginning changes the cell, and so comes back here.
    if (output.ready && output.shown.results.length < this.cell.state.spec.variants.length) return this.begin();
    this.derive();
    const { variants, held, total } = this.store.getState();
    const { info } = useCompute.getState();
    const untrained = variants.every(({ run, part }) => !isTrained(run) && !part);
    if (
      info &&
      output.ready &&
      untrained &&
      variants.some(({ run }) => run && run.backend !== backendFor(info, this.workload))
    )
      return this.begin(false);

    const keysOf = (all: Variant[]): string => all.map(({ resultKey }) => resultKey).join();
    const { time, target, playing, paced, seek } = playback.getState();
    const others = keysOf(variants) !== keysOf(before.variants);
    if (others || (held && !before.held)) this.interrupt();
    if (others) for (const [key, { part }] of this.passing) this.passing.set(key, { part });
    if (others) seek(Math.max(0, this.computed()));
    else if (newBackend || held !== before.held || total !== before.total)
      seek(held ? time : target, playing, playing && paced);
  }

  private async compute(variant: Variant, until: Stop, options: CallOptions): Promise<Computed> {
    const { records, part } = variant;
    const { lab, input } = await this.reach(variant, records.length);
    const from = records.length > 0 ? await this.checkpoint(variant, records.length - 1) : undefined;
    const watch = this.store.getState().prompt ?? 0;
    const filmed = isFilmed(variant) && until === 'round' && !part;
    const asked = { ...input, from, stagesDone: part?.stagesDone ?? 0, until, ...(filmed && { watch }) };
    return { ...(await lab.call('advance', asked, options).finally(() => refreshUsage(lab))), watch };
  }

  private async advance(key: string, until: Stop): Promise<void> {
    const { cell } = this;
    const { signal } = this.interruption;
    const variant = this.variantIn(key) as Variant;
    const begun = until === 'round' && !variant.part ? this.upcoming.get(variant.run) : undefined;
    this.upcoming.delete(variant.run);
    const show = (progress?: Progress): void =>
      this.store.setState(({ progressByKey }) => ({ progressByKey: { ...progressByKey, [key]: progress } }));
    let shown = 0;
    const onProgress = (progress: Progress): void => {
      if (progress.stage && performance.now() - shown < ACTIVITY_EVERY_MS) return;
      shown = performance.now();
      show(progress);
    };
    try {
      show({ done: 0, total: 1 });
      const [{ ref }, models] = [cell.requireData(), identitiesFor(variant.spec.settings)];
      const backend = await this.backendOf(variant);
      const result = await (begun ?? this.compute(variant, until, { signal, onProgress }));
      // Another step may have finished this round meanwhile.
      if (signal.aborted || this.variantIn(key)?.run !== variant.run) return;
      if (!('record' in result)) return this.note(key, { part: result });
      const recipe = { kind: 'rounds', id: newId(), data: ref, segments: variant.segments };
      const run = variant.run ?? resultOf({ label: variant.title, recipe, backend, models, figures: [] });
      this.frames.keep(run, result.record.round, result.watch, result.frames);
      this.saveRound(key, run, result);
    } catch (error) {
      if (!signal.aborted) this.note(key, { error: messageOf(error) });
    } finally {
      show(undefined);
    }
  }

  private saveRound(key: string, run: VariantRun, { record, checkpoint }: FinishedRound): void {
    const { cell, output } = this;
    const { round } = record;
    this.passing.delete(key);
    if (round === 0) output.save(key, { ...run, figures: [record] });
    else output.append(key, record);
    cell.attach(key, checkpointName(run, round), checkpoint);
    if (!isStored(round - 1)) cell.attach(key, checkpointName(run, round - 1), undefined);
  }
}

export const runnerOf = perObject((cell: Cell<RunCellSpec>) => new Runner(cell));
