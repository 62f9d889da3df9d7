import type { Random } from '../../../core/random';
import type { Choice, Choices, Decision } from './decisions';
import type { Actor } from './episode';

/** The agent, as a method sees it. */
export interface Agent {
  /** The features in a row of each kind of menu. */
  widths: Record<Decision['head'], number>;
  /** For each decision, the probability of each row, now or under the warm-up copy. */
  probabilities(decisions: Decision[], copy?: 'current' | 'warm'): Promise<number[][]>;
  /** Samples, noting what it chose in `choices`. */
  explore(choices: Choices, random: Random): Actor;
  likeliest: Actor;
  /** One step down Σ −weight · ln π(turn) + kl · KL(warm-up ‖ π), over turns. */
  learn(turns: { choices: Choice[]; weight: number }[], rate: number, kl: number): Promise<void>;
  /** For each list of choices, ln π − ln π_warm-up. */
  logRatios(lists: Choice[][]): Promise<number[]>;
}
