import type { Frame } from '../../../../workers/pool';
import { recent, RecentMap } from '../../../core/memo';
import { environmentOf } from '../../../methods/list.meta';
import { isCostly } from '../../stores/models';
import type { RunAccess } from './access';
import type { Variant, VariantRun } from './variants';

/** Enough for two runs of a lesson to be scrubbed without waiting. */
const ROUNDS_KEPT = 32;

const keyOf = (run: VariantRun | undefined, round: number, prompt: number): string =>
  [run?.recipe.id, round, prompt].join();

/** Whether a picture after each step is cheap enough to take. */
export const isFilmed = ({ spec }: Variant): boolean =>
  environmentOf(spec.method) === 'pool' && !isCostly(spec.settings);

/** The live picture's frames. They are never stored: runs repeat exactly, so a round that is not in memory is played again. */
export class Frames {
  private readonly rounds = new RecentMap<Frame[]>(ROUNDS_KEPT);
  private readonly loading = recent<Frame[]>(8);

  constructor(private readonly access: RunAccess) {}

  keep(run: VariantRun, round: number, prompt: number, frames: Frame[]): void {
    if (frames.length > 0) this.rounds.set(keyOf(run, round, prompt), frames);
  }

  known({ run }: Variant, round: number, prompt: number): Frame[] | undefined {
    return this.rounds.get(keyOf(run, round, prompt));
  }

  /** A frame for each step of a round. */
  async whole(variant: Variant, round: number, prompt: number): Promise<Frame[]> {
    const frames = await this.loading(keyOf(variant.run, round, prompt), async () => {
      const { lab, input } = await this.access.again(variant, round);
      const played = await lab.call('advance', { ...input, watch: prompt });
      return 'frames' in played ? played.frames : [];
    });
    this.keep(variant.run as VariantRun, round, prompt, frames);
    return frames;
  }

  /** Only a round's start and its end, or as far as it has been stepped. Checkpoints give these at once. */
  ends(variant: Variant, round: number, prompt: number): Promise<Frame[]> {
    const part = round === variant.records.length ? variant.part : undefined;
    const frameAt = async (at: number): Promise<Frame> => {
      const { lab, input } = await this.access.reach(variant, round - 1 + at);
      const checkpoint = (at === 1 && part?.checkpoint) || (await this.access.checkpoint(variant, round - 1 + at));
      return { ...(await lab.call('picture', { ...input, checkpoint, prompt })), at: part ? 0 : at };
    };
    // Part-way through a round, a language model would have to judge the whole pool anew.
    const moments = round === 0 ? [1] : part && !isFilmed(variant) ? [0] : [0, 1];
    return this.loading(`${keyOf(variant.run, round, prompt)} ends ${part?.stagesDone}`, async () => {
      const frames = [];
      for (const at of moments) frames.push(await frameAt(at));
      return frames;
    });
  }
}
