import { range } from 'es-toolkit';
import * as tf from '../../compute/tf';
import type { Random } from '../../core/random';
import { mean } from '../../core/statistics';
import type { AgentContext } from '../../environments/search-agent/context';
import { answerOf } from '../../environments/search-agent/episode';
import { dense, type Weights } from '../../models/optim/network';
import { WarmNetwork } from '../../models/optim/warm-network';
import { answerDecision, optionProbabilities, type Decision } from '../../models/policies/search-agent/decisions';
import type { Episode } from '../../models/policies/search-agent/episode';
import type { Agent } from '../../models/policies/search-agent/roles';
import { normaliseAnswer } from '../../rubric/scoring/exact-match';
import type { ARCO_SETTINGS, ArcoSettings } from './description.meta';
import { imitationLoss, rubricLoss, type Heads } from './loss';
import { libraryFor, type Annotation, type StepLibrary } from './step-criteria';
import { SIGNS, signsOf, type Signs } from './step-signs';

type Name = 'trunk' | 'criteria' | 'scores' | 'common';

const WARM_UP = { batch: 256, rate: 0.03 };

export interface Judging {
  /** [episodes][steps]: each step's criteria, scored from −1 to 1, and their mean. */
  criteria: [text: string, score: number][][][];
  rewards: number[][];
  /** One step down the decomposition loss, given each episode's outcome. */
  learn(outcomes: number[]): void;
}

/** `x` is [steps, inputs]. */
function heads({ trunk, criteria, scores, common }: Weights<Name>, x: tf.Tensor): Heads {
  const hidden = tf.relu(tf.matMul(x, trunk));
  return {
    written: tf.logSoftmax(tf.matMul(hidden, criteria)),
    scored: tf.tanh(tf.add(tf.matMul(hidden, scores), tf.matMul(hidden, common))),
  };
}

const matrix = (rows: Float32Array[]): tf.Tensor => {
  const values = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, i) => values.set(row, i * row.length));
  return tf.tensor2d(values, [rows.length, rows[0].length]);
};

/** One trunk with two heads: one picks a step's criteria, and the other scores the step under them. */
export class RubricModel {
  readonly library: StepLibrary;
  private readonly network: WarmNetwork<Name>;
  private readonly settings: ArcoSettings;
  private readonly agent: Agent;
  private readonly signs: (keyof Signs)[];
  /** The signs, a constant, and for an answer the features that the agent sees in it. */
  private readonly width: number;

  constructor({ settings, agent, state, random }: AgentContext<typeof ARCO_SETTINGS>) {
    [this.settings, this.agent] = [settings, agent];
    this.library = libraryFor(settings, state);
    this.signs = state.members('stepFeatures', SIGNS);
    this.width = this.signs.length + 1 + agent.widths.answer;
    const [hidden, head] = [settings.writerHidden, { shape: [settings.writerHidden, this.library.criteria.length] }];
    const parameters = {
      trunk: dense(this.width, hidden),
      criteria: head,
      scores: head,
      common: { shape: [hidden, 1] },
    };
    this.network = new WarmNetwork(state, 'writer', parameters, random.at('rubric'));
  }

  /** `annotations` is [episodes][steps]. What it is at the end becomes its warm-up copy. */
  async warmUp(episodes: Episode[], annotations: Annotation[][], random: Random): Promise<void> {
    const inputs = await this.inputsOf(episodes);
    const examples = annotations.flat().map((marks, i) => ({
      input: inputs[i],
      shares: this.spread(marks.map(([place]) => [place, 1 / this.library.each])),
      targets: this.spread(marks),
    }));
    for (let step = 0; step < this.settings.writerWarmUp && examples.length > 0; step++) {
      const batch = random.at(step).sample(examples, WARM_UP.batch);
      const loss = (weights: Weights<Name>): tf.Tensor => {
        const [x, shares, targets] = (['input', 'shares', 'targets'] as const).map((part) =>
          matrix(batch.map((example) => example[part])),
        );
        return imitationLoss(heads(weights, x), shares, targets);
      };
      this.network.current.step(loss, WARM_UP.rate * (1 - step / this.settings.writerWarmUp));
    }
    await this.network.endWarmUp();
  }

  async judge(episodes: Episode[]): Promise<Judging> {
    const {
      network,
      settings,
      library: { criteria, each },
    } = this;
    const texts = criteria.map(({ text }) => text);
    const inputs = await this.inputsOf(episodes);
    const read = await network.current.read((weights) => tf.concat(Object.values(heads(weights, matrix(inputs)))));
    const at = (head: number, step: number, place: number): number =>
      read[(head * inputs.length + step) * texts.length + place];
    const chosen = inputs.map((_, step) =>
      range(texts.length)
        .sort((a, b) => at(0, step, b) - at(0, step, a))
        .slice(0, each),
    );
    const scored = chosen.map((places, step) =>
      places.map((place): [string, number] => [texts[place], at(1, step, place)]),
    );
    let next = 0;
    const ranges = episodes.map(({ turns }) => [next, (next += turns.length)] as const);

    const learn = (outcomes: number[]): void =>
      tf.tidy(() => {
        const x = matrix(inputs);
        const shares = matrix(chosen.map((places) => this.spread(places.map((place) => [place, 1 / each]))));
        const members = matrix(ranges.map(([from, to]) => new Float32Array(inputs.length).fill(1, from, to)));
        const batch = { shares, members, outcomes, reference: tf.exp(heads(network.warm.weights(), x).written) };
        network.current.step((weights) => rubricLoss(heads(weights, x), batch, settings.writerKl), settings.writerRate);
      });
    const episodeSteps = ranges.map(([from, to]) => scored.slice(from, to));
    return {
      criteria: episodeSteps.map((steps) => steps.map((step) => step.filter(([text]) => text !== ''))),
      rewards: episodeSteps.map((steps) => steps.map((step) => mean(step.map(([, score]) => score)))),
      learn,
    };
  }

  /** [library], zero but at the given places. */
  private spread(marks: Annotation): Float32Array {
    const row = new Float32Array(this.library.criteria.length);
    for (const [place, value] of marks) row[place] = value;
    return row;
  }

  /** A row for each step of each episode. */
  private async inputsOf(episodes: Episode[]): Promise<Float32Array[]> {
    const { settings } = this;
    const answering = settings.seesHistory ? episodes.filter(answerOf) : [];
    const decisions = answering.map(answerDecision);
    const beliefs = await this.agent.probabilities(decisions, 'warm');
    const answers = new Map(
      answering.map((episode, i) => [episode, readAnswer(answerOf(episode), decisions[i], beliefs[i])]),
    );
    return episodes.flatMap((episode) =>
      episode.turns.map(({ name }, step) => {
        const answer = name === 'Finish' ? answers.get(episode) : undefined;
        const signs = Object.assign(signsOf(episode, step, settings), settings.sharedBase && answer?.signs);
        const row = new Float32Array(this.width);
        this.signs.forEach((sign, i) => (row[i] = signs[sign] ?? 0));
        row[this.signs.length] = 1;
        if (answer) row.set(answer.features, this.signs.length + 1);
        return row;
      }),
    );
  }
}

/** What the warm-up agent makes of an answer, and the features of its likeliest mention. A person's may have none. */
function readAnswer(text: string, decision: Decision, rows: number[]): { signs: Signs; features: Float32Array } {
  const { options, optionOf, features } = decision.menu;
  const option = options.includes(text)
    ? options.indexOf(text)
    : options.map(normaliseAnswer).indexOf(normaliseAnswer(text));
  const chances = optionProbabilities(decision, rows);
  const likelihood = chances[option] ?? 0;
  const mentions = rows.map((chance, row) => (optionOf[row] === option ? chance : -1));
  const width = features.length / rows.length;
  const start = mentions.indexOf(Math.max(...mentions)) * width;
  return {
    signs: {
      likelihood,
      surprise: Math.min(2, -Math.log(likelihood) / 4),
      favourite: +(likelihood === Math.max(...chances)),
    },
    // Halved, as they run to about 2 and the signs to 1.
    features: features.subarray(start, option < 0 ? start : start + width).map((value) => value / 2),
  };
}
