import type { Backend } from '../compute/backend';
import { gatherFlat } from '../compute/gather';
import * as tf from '../compute/tf';
import { Random } from '../core/random';
import { range } from '../core/statistics';
import type { Criterion, Rubric } from '../rubric/criterion';
import { applyEdits } from '../rubric/edits';
import { CandidateReader, type Candidates, type CandidateSettings } from './candidates';
import { grpoUpdate, MASKED, type GrpoSettings } from './grpo';
import { dense, Network, type Weights } from './network';
import { sampler } from './sampler';
import type { Rollout, Sampled, Writer } from './players';

export interface WriterSettings extends GrpoSettings, CandidateSettings {
  criteria: number;
  learnedWeights: boolean;
  /** The most guards that are added for faults seen in the group, and their weight. */
  flags: number;
  flagWeight: number;
  /** For the rubrics that grade the policy; 0 takes the likeliest criteria and weights. */
  temperature: number;
}

const HIDDEN = 8;
/** A weight is a whole number from 1 to this. */
const LEVELS = 5;
/** The context's weights are many, and each moves as fast as a bias; this keeps their sum from drowning the biases. */
const CONTEXT_GAIN = 0.2;

type Name = 'bias' | 'cues' | 'contextIn' | 'contextOut' | 'levels';

/** A rubric as the writer's tokens: a slot and a weight level for each criterion. */
interface Draft {
  slots: number[];
  levels: number[];
}

/** Picks criteria one after another from the candidates that a group offers, and a weight for each. */
export class CompactWriter implements Writer {
  readonly network: Network<Name>;
  private readonly reader: CandidateReader;

  constructor(
    backend: Backend,
    private readonly settings: WriterSettings,
    random: Random,
  ) {
    this.reader = new CandidateReader(settings);
    const { sizes } = this.reader;
    this.network = new Network(
      backend,
      {
        bias: { shape: [1, sizes.slots] },
        cues: { shape: [sizes.cues, 1] },
        contextIn: dense(sizes.context, HIDDEN),
        contextOut: { shape: [HIDDEN, sizes.slots] },
        levels: { shape: [sizes.slots, LEVELS] },
      },
      random,
    );
  }

  async write(groups: Sampled[], random?: Random): Promise<Rubric[]> {
    const { outputs } = await this.draw(groups, 1, random ? this.settings.temperature : 0, random ?? new Random(0));
    return outputs.map(([rubric]) => rubric);
  }

  explore(groups: Sampled[], count: number, random: Random): Promise<Rollout<Rubric[]>> {
    return this.draw(groups, count, 1, random);
  }

  private async draw(
    groups: Sampled[],
    count: number,
    temperature: number,
    random: Random,
  ): Promise<Rollout<Rubric[]>> {
    const { criteria, learnedWeights, edits, flags, flagWeight } = this.settings;
    const { sizes } = this.reader;
    const candidates = await this.reader.read(groups.map(({ group }) => group));
    const values = await this.network.read((weights) =>
      tf.concat([this.prepare(candidates)(weights), weights.levels].map((own) => tf.reshape(own, [-1]))),
    );
    const levelSamplers = range(sizes.slots).map((slot) =>
      sampler(values.subarray(groups.length * sizes.slots + slot * LEVELS).subarray(0, LEVELS), temperature),
    );

    const drafts = groups.map(({ task }, i) => {
      const drawSlots = sampler(values.subarray(i * sizes.slots, (i + 1) * sizes.slots), temperature);
      return range(count).map((member): Draft => {
        const own = random.at(task.id, member);
        const slots = drawSlots(criteria, own);
        return { slots, levels: slots.map((slot) => levelSamplers[slot](1, own.at(slot))[0]) };
      });
    });
    const rubricOf = ({ checks, faults }: Candidates, { slots, levels }: Draft): Rubric => {
      const flagged = faults.slice(0, flags);
      const chosen: Criterion[] = [];
      const add = (slot: number, weight: number): void => {
        const check = checks[slot];
        if (check) chosen.push({ text: check.text, rule: check.rule, weight: learnedWeights ? weight : 1 });
      };
      for (const slot of flagged) add(slot, flagWeight);
      slots.forEach((slot, k) => flagged.includes(slot) || add(slot, levels[k] + 1));
      return applyEdits(edits, { criteria: chosen });
    };

    return {
      outputs: drafts.map((own, i) => own.map((draft) => rubricOf(candidates[i], draft))),
      learn: (advantages) => {
        const perRubric = advantages.flat();
        const perToken = range(perRubric.length * criteria).map((token) => perRubric[Math.floor(token / criteria)]);
        grpoUpdate(this.network, () => this.tokenLogProbs(candidates, drafts.flat()), perToken, this.settings);
      },
    };
  }

  /** Uploads the candidates, and gives their logits, [groups, slots], under any weights. */
  private prepare(candidates: Candidates[]): (weights: Weights<Name>) => tf.Tensor {
    const { sizes } = this.reader;
    const groups = candidates.length;
    const cueValues = new Float32Array(groups * sizes.slots * sizes.cues);
    const contextValues = new Float32Array(groups * sizes.context);
    const maskValues = new Float32Array(groups * sizes.slots);
    candidates.forEach(({ cues, context, checks }, i) => {
      cueValues.set(cues, i * sizes.slots * sizes.cues);
      contextValues.set(context, i * sizes.context);
      checks.forEach((check, slot) => (maskValues[i * sizes.slots + slot] = check ? 0 : MASKED));
    });
    const cues = tf.tensor2d(cueValues, [groups * sizes.slots, sizes.cues]);
    const context = tf.tensor2d(contextValues, [groups, sizes.context]);
    const mask = tf.tensor2d(maskValues, [groups, sizes.slots]);
    return (weights) => {
      const fromCues = tf.reshape(tf.matMul(cues, weights.cues), mask.shape);
      const fromContext = tf.matMul(
        tf.tanh(tf.mul(tf.matMul(context, weights.contextIn), CONTEXT_GAIN)),
        weights.contextOut,
      );
      return tf.add(tf.add(fromCues, fromContext), tf.add(mask, weights.bias));
    };
  }

  /** [drafts × criteria]: the log-probability of each criterion with its weight, given the criteria before it. */
  private tokenLogProbs(candidates: Candidates[], drafts: Draft[]): (weights: Weights<Name>) => tf.Tensor {
    const { criteria, learnedWeights } = this.settings;
    const { sizes } = this.reader;
    const logits = this.prepare(candidates);
    const perGroup = (drafts.length / candidates.length) * criteria;
    const slotTokens = new Int32Array(drafts.length * criteria);
    const levelTokens = slotTokens.slice();
    drafts.forEach(({ slots, levels }, draft) =>
      slots.forEach((slot, k) => {
        const token = draft * criteria + k;
        slotTokens[token] = Math.floor(token / perGroup) * sizes.slots + slot;
        levelTokens[token] = slot * LEVELS + levels[k];
      }),
    );
    const [slots, levels] = [slotTokens, levelTokens].map((tokens) => tf.tensor1d(tokens, 'int32'));
    const earlier = tf.tensor2d(range(criteria).map((before) => range(criteria).map((k) => Number(before < k))));
    return (weights) => {
      const first = tf.reshape(gatherFlat(tf.logSoftmax(logits(weights)), slots), [drafts.length, criteria]);
      // The floor covers rounding, once the earlier picks held nearly all of the probability.
      const left = tf.maximum(tf.sub(1, tf.matMul(tf.exp(first), earlier)), 1e-5);
      const chosen = tf.reshape(tf.sub(first, tf.log(left)), [-1]);
      return learnedWeights ? tf.add(chosen, gatherFlat(tf.logSoftmax(weights.levels), levels)) : chosen;
    };
  }
}
