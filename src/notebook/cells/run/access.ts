import type { AdvanceInput, DataInput } from '../../../../workers/pool';
import type { BackendName, Workload } from '../../../core/backends';
import { keyOf } from '../../../core/key';
import type { ModelSetup } from '../../../core/model-setup';
import type { RunSpec } from '../../../engine/plan';
import type { Checkpoint } from '../../../engine/run';
import { workloadOf } from '../../../models/kinds.meta';
import type { Cell } from '../../open/cell';
import { chosenBackend, labOn, type Lab } from '../../stores/compute';
import { currentSetup, identitiesFor } from '../../stores/models';
import type { RunCellSpec } from './spec';
import { segmentAt, type Variant, type VariantRun } from './variants';

/** A long run keeps every tenth checkpoint, and its last. The others are computed again when they are wanted. */
export const isStored = (round: number): boolean => round <= 50 || round % 10 === 0;
export const checkpointName = ({ recipe }: VariantRun, round: number): string => `${recipe.id} ${round}`;

/** The way from a Run cell's variants to their workers and their checkpoints. */
export abstract class RunAccess {
  constructor(readonly cell: Cell<RunCellSpec>) {}

  abstract get variants(): Variant[];

  /** Variants are compared, so they share a back end. */
  protected get workload(): Workload {
    return this.variants.some(({ spec }) => workloadOf(spec.settings) === 'large') ? 'large' : 'compact';
  }

  async backendOf({ run }: Variant): Promise<BackendName> {
    return (
      (run ?? this.variants.find(({ records }) => records.length > 1)?.run)?.backend ?? chosenBackend(this.workload)
    );
  }

  /** The worker that a variant computes on, and what any call about one of its rounds carries. */
  async reach(
    variant: Variant,
    round: number,
  ): Promise<{ lab: Lab; input: { id: string; spec: RunSpec; data: DataInput; models: ModelSetup } }> {
    const { models = {} } = variant.run ?? {};
    // The worker remembers a run's models, so this is all that keeps a run from calling one that was changed or removed.
    if (
      Object.entries(identitiesFor(variant.spec.settings)).some(
        ([role, identity]) => role in models && models[role] !== identity,
      )
    )
      throw new Error(
        'This run began with a model that is not set up now; go back to that one, or start again with Reset.',
      );
    const segment = segmentAt(variant, round);
    const data = this.cell.requireData().input;
    const id = keyOf([variant.segments.slice(0, segment + 1), data.key, identitiesFor(variant.spec.settings)]);
    return {
      lab: await labOn(await this.backendOf(variant)),
      input: { id, spec: variant.segments[segment].spec, data, models: currentSetup() },
    };
  }

  /** The state at the end of a round that the variant has. Runs repeat exactly, so one that is not stored is made again. */
  async checkpoint(variant: Variant, round: number): Promise<Checkpoint> {
    const stored = await this.cell
      .attachment<Checkpoint>(variant.resultKey, checkpointName(variant.run as VariantRun, round))
      .catch(() => undefined);
    if (stored) return stored;
    const { lab, input } = await this.again(variant, round);
    return (await lab.call('advance', input)).checkpoint;
  }

  /** The call that plays one of a variant's rounds once more, beside the run itself. */
  async again(variant: Variant, round: number): Promise<{ lab: Lab; input: AdvanceInput }> {
    const from = round > 0 ? await this.checkpoint(variant, round - 1) : undefined;
    const { lab, input } = await this.reach(variant, round);
    const spec = { ...input.spec, ids: variant.records[0].ids };
    return { lab, input: { ...input, spec, id: `${input.id} again`, from, stagesDone: 0, until: 'round' } };
  }
}
