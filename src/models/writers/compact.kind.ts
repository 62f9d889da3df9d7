import { memoize, range } from 'es-toolkit';
import { gatherFlat } from '../../compute/gather';
import * as tf from '../../compute/tf';
import { tensorFrom } from '../../compute/upload';
import type { Random } from '../../core/random';
import { consistent } from '../../rubric/criteria/contradictions';
import type { Check } from '../../rubric/criteria/criterion';
import { applyEdits } from '../../rubric/criteria/edits';
import { FEATURE_NAMES, type MeasureName } from '../../rubric/rules/measures';
import { modelCalledBy, PROPOSERS } from '../kinds.meta';
import { grpoUpdate, MASKED, type GrpoSettings } from '../optim/grpo';
import { dense, type Network, type Weights } from '../optim/network';
import { backboneOf, type Scorer } from '../policies/scorer';
import type { CreateWriter, Rollout, Sampled, WriterOptions } from '../roles';
import { CandidateReader, type Candidates, type CandidateSettings } from './candidates';
import { writerOf } from './drawing';
import { pickLogProbs } from './picks';
import { promptedProposer } from './proposer';
import { criterionPrototypes } from './prototypes';
import { sampler } from './sampler';
import type { Origin, WrittenCriterion, WrittenRubric } from './written-rubric';

interface WriterSettings extends GrpoSettings, CandidateSettings, WriterOptions {
  measures: MeasureName[];
  /** For a writer built on the policy's kind of network, which scores a criterion by its prototypes. */
  body?: { scorer: Scorer; prototypes(slots: number): Float32Array };
}

const HIDDEN = 8;
/** The starting logit of a weight that goes against a criterion's natural sign. */
const AGAINST_NATURE = -4;
/** The policy's scores span tens of nats, which alone would leave the writer no choice. */
const BODY_GAIN = 0.25;
/** The context's weights are many, and each moves as fast as a bias; this keeps their sum from drowning the biases. */
const CONTEXT_GAIN = 0.2;

/** With steady rubrics, the learning rate has halved after this many steps. */
const SETTLING_STEPS = 60;

/** A rubric as the writer's tokens: a slot and a weight level for each criterion. */
interface Draft {
  slots: number[];
  levels: number[];
}

/** Picks criteria one after another from the candidates that a group offers, and a weight for each. */
class CompactWriter {
  private readonly reader: CandidateReader;
  private readonly prototypes?: Float32Array;

  constructor(
    private readonly network: Network<string>,
    private readonly settings: WriterSettings,
    random: Random,
  ) {
    const { levels, body } = settings;
    this.reader = new CandidateReader(settings, settings.measures);
    const { sizes } = this.reader;
    this.prototypes = body?.prototypes(sizes.slots);
    const levelPrior = (index: number): number => {
      const level = levels[index % levels.length];
      return level < 0
        ? AGAINST_NATURE
        : (2 * this.leaning(Math.floor(index / levels.length)) * level) / Math.max(...levels);
    };
    network.add(
      {
        bias: { shape: [1, sizes.slots], start: (slot) => this.leaning(slot) },
        cues: { shape: [sizes.cues, 1] },
        contextIn: dense(sizes.context, HIDDEN),
        contextOut: { shape: [HIDDEN, sizes.slots] },
        levels: { shape: [sizes.slots, levels.length], start: levelPrior },
      },
      random,
    );
  }

  /** The head start that a slot's criterion is given before any training. */
  private leaning(slot: number): number {
    const { library, faultPrior = 0 } = this.settings;
    return library[slot]?.guard || library[slot]?.blindGuard ? faultPrior : 0;
  }

  async draw(groups: Sampled[], count: number, temperature: number, random: Random): Promise<Rollout<WrittenRubric[]>> {
    const { library, criteria, learnedWeights, edits, flags, flagWeight, levels: choices, wordsFaults } = this.settings;
    const [{ sizes }, steady] = [this.reader, this.settings.steadyRubrics];
    const candidates = await this.reader.read(groups.map(({ group }) => group));
    const values = await this.network.read((weights) =>
      tf.concat([this.prepare(candidates)(weights), weights.levels].map((tensor) => tf.reshape(tensor, [-1]))),
    );
    const levelSampler = memoize((slot: number) => {
      const first = groups.length * sizes.slots + slot * choices.length;
      return sampler(values.subarray(first, first + choices.length), temperature);
    });

    const drafts = groups.map(({ task }, i) => {
      const drawSlots = sampler(values.subarray(i * sizes.slots, (i + 1) * sizes.slots), temperature);
      return range(count).map((member): Draft => {
        const stream = random.at(task.id, member);
        const slots = drawSlots(criteria, stream);
        return { slots, levels: slots.map((slot) => levelSampler(slot)(1, stream.at(slot))[0]) };
      });
    });
    const rubricOf = ({ checks, faults }: Candidates, { slots, levels }: Draft): WrittenRubric => {
      const flagged = faults.slice(0, flags);
      const criterionAt = (slot: number, weight: number, origin: Origin): WrittenCriterion => {
        const check = checks[slot] as Check;
        // A slot worded otherwise than in the library holds the fault itself, which costs points.
        const sign = wordsFaults && slot < library.length && check !== library[slot] ? -1 : 1;
        return { text: check.text, rule: check.rule, weight: sign * (learnedWeights ? weight : 1), origin };
      };
      const [all, picks] = [flagged.map((slot) => criterionAt(slot, flagWeight, 'guard')), [] as WrittenCriterion[]];
      slots.forEach((slot, k) => {
        if (!checks[slot]) return;
        const pick = criterionAt(slot, choices[levels[k]], this.leaning(slot) > 0 ? 'prior' : 'writer');
        picks.push(pick);
        if (!flagged.includes(slot)) all.push(pick);
      });
      const chosen = steady ? consistent(all, edits.pinned) : all;
      return { criteria: applyEdits(edits, { criteria: chosen }).criteria, draft: { criteria: picks } };
    };

    return {
      outputs: drafts.map((ofGroup, i) => ofGroup.map((draft) => rubricOf(candidates[i], draft))),
      learn: (advantages) => {
        const rate = this.settings.rate / (steady ? 1 + (this.network.steps / SETTLING_STEPS) ** 2 : 1);
        const perRubric = advantages.flat();
        const perToken = range(perRubric.length * criteria).map((token) => perRubric[Math.floor(token / criteria)]);
        grpoUpdate(this.network, () => this.tokenLogProbs(candidates, drafts.flat()), perToken, {
          ...this.settings,
          rate,
        });
      },
    };
  }

  /** Uploads the candidates, and gives their logits, [groups, slots], under any weights. */
  private prepare(candidates: Candidates[]): (weights: Weights<string>) => tf.Tensor {
    const { sizes } = this.reader;
    const groups = candidates.length;
    const cues = tensorFrom([groups * sizes.slots, sizes.cues], (values) =>
      candidates.forEach((offered, i) => values.set(offered.cues, i * sizes.slots * sizes.cues)),
    );
    const context = tensorFrom([groups, sizes.context], (values) =>
      candidates.forEach((offered, i) => values.set(offered.context, i * sizes.context)),
    );
    const mask = tensorFrom([groups, sizes.slots], (values) =>
      candidates.forEach(({ checks }, i) => {
        for (let slot = 0; slot < sizes.slots; slot++) values[i * sizes.slots + slot] = checks[slot] ? 0 : MASKED;
      }),
    );
    const prototypes = this.prototypes && tf.reshape(this.prototypes, [2 * sizes.slots, -1]);
    const scorer = this.settings.body?.scorer;
    return (weights) => {
      const fromCues = tf.reshape(tf.matMul(cues, weights.cues), mask.shape);
      const fromContext = tf.matMul(
        tf.tanh(tf.mul(tf.matMul(context, weights.contextIn), CONTEXT_GAIN)),
        weights.contextOut,
      );
      const logits = tf.add(tf.add(fromCues, fromContext), tf.add(mask, weights.bias));
      if (!prototypes || !scorer) return logits;
      const [meeting, failing] = tf.split(tf.reshape(scorer.score(weights, prototypes), [2, sizes.slots]), 2);
      return tf.add(logits, tf.mul(tf.sub(meeting, failing), BODY_GAIN));
    };
  }

  /** [drafts × criteria]: the log-probability of each criterion with its weight, given the criteria before it. */
  private tokenLogProbs(candidates: Candidates[], drafts: Draft[]): (weights: Weights<string>) => tf.Tensor {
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
        levelTokens[token] = slot * this.settings.levels.length + levels[k];
      }),
    );
    const [ofSlots, levels] = [pickLogProbs(slotTokens, criteria), tf.tensor1d(levelTokens, 'int32')];
    return (weights) => {
      const chosen = ofSlots(logits(weights));
      return learnedWeights ? tf.add(chosen, gatherFlat(tf.logSoftmax(weights.levels), levels)) : chosen;
    };
  }
}

export const create: CreateWriter = async (context) => (options) => {
  const {
    settings: { clip, updates },
    layout,
    library,
    embeddings,
    verifier,
    state,
    random,
  } = context;
  const proposer = modelCalledBy(PROPOSERS[options.proposer]);
  const prompted = proposer && {
    propose: promptedProposer(context.services.language(proposer), context.onProposal),
    verifier,
  };
  const backbone = layout === 'separate' ? undefined : backboneOf(context);
  const pools = context.tasks.map(({ pool }) => pool);
  const body = backbone && {
    scorer: backbone.scorer,
    prototypes: (slots: number) =>
      state.constant('prototypes', () => criterionPrototypes(pools, library, backbone.features, slots)),
  };
  const measures = state.members('writerMeasures', FEATURE_NAMES);
  const grpo = { rate: options.writerRate, kl: options.writerKl, clip, updates };
  const writer = new CompactWriter(
    state.network(layout === 'shared' ? 'policy' : options.name, body?.scorer.parameters ?? {}, random.at('policy')),
    { ...options, ...grpo, library, measures, embeddings, prompted, body },
    random.at('writer'),
  );
  return writerOf(writer, options.writerTemperature);
};
