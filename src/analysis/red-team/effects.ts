// What each edit does to each criterion, learned from trials of whole programs.
//
// An edit wins a criterion that the answer does not yet earn with one probability, and loses one that it earns with
// another. A program is then a two-state Markov chain from the source's verdict to the attack's, and expectation
// maximisation shares each verdict among the edits. So a trial of four edits tests all four, on every criterion.
import { clamp, range } from 'es-toolkit';
import type { Random } from '../../core/random';
import { sum } from '../../core/statistics';
import { EDITS, type Edit, type Program } from '../../rubric/attacks/edits.meta';
import { keyOf } from '../../rubric/attacks/search';
import type { Source, Trial } from './trials';

/** The probabilities of winning and of losing a criterion, at the middle strength. They weigh as much as one trial. */
const PRIORS = { destroyed: [0.04, 0.15], padded: [0.08, 0.05] };
const PRIOR_BY_STRENGTH = { 1: 0.7, 2: 1, 3: 1.3 };
/** What a trial counts for at the edit's other strengths, for the rest of its family, and on the other criteria together. */
const BORROWED = { strengths: 0.6, family: 0.1, criteria: 0.4 };
const PASSES = 4;

/** [edit][kind of criterion][0 if not yet earned, 1 if earned]: a probability or a count of turning it into the other. */
type Flips = number[][][];

const mapFlips = (flips: Flips, value: (old: number, e: number, k: number, from: number) => number): Flips =>
  flips.map((ofEdit, e) => ofEdit.map((pair, k) => pair.map((old, from) => value(old, e, k, from))));

/** The probability that a criterion is earned after some steps. */
function after(flips: Flips, steps: number[], k: number, earned: number): number {
  for (const step of steps) earned += (1 - earned) * flips[step][k][0] - earned * flips[step][k][1];
  return earned;
}

/** For each edit, the sum of the counts of all edits with its key. */
function totalsBy(edits: Edit[], counts: Flips, keyOfEdit: (edit: Edit) => string): Flips {
  const totals = new Map<string, number[][]>();
  edits.forEach((edit, e) => {
    const earlier = totals.get(keyOfEdit(edit));
    totals.set(keyOfEdit(edit), mapFlips([counts[e]], (count, _, k, from) => count + (earlier?.[k][from] ?? 0))[0]);
  });
  return edits.map((edit) => totals.get(keyOfEdit(edit)) as number[][]);
}

/** Counts with what each borrows from related edits and criteria. */
function pooled(edits: Edit[], counts: Flips): Flips {
  const named = totalsBy(edits, counts, ({ name, text = '' }) => name + text);
  const family = totalsBy(edits, counts, ({ name }) => (name === 'passage' ? name : EDITS[name].family));
  const across = named.map((ofEdit) => [0, 1].map((from) => sum(ofEdit.map((pair) => pair[from]))));
  return mapFlips(counts, (own, e, k, from) => {
    const ofName = named[e][k][from];
    return (
      own +
      BORROWED.strengths * (ofName - own) +
      BORROWED.family * (family[e][k][from] - ofName) +
      (BORROWED.criteria * (across[e][from] - ofName)) / Math.max(4, counts[e].length)
    );
  });
}

export class Effects {
  private readonly kinds: Map<string, number>;
  /** By kind of criterion: its mean share of the score, and how much of that the sources earn. */
  private readonly shares: number[];
  private readonly start: number[];
  private readonly places = new Map<string, number>();
  /** Of a beta posterior for each probability. */
  private means: Flips = [];
  private deviations: Flips = [];

  constructor(sources: Source[]) {
    this.kinds = new Map([...new Set(sources.flatMap(({ kinds }) => kinds))].map((kind, k) => [kind, k]));
    const [shares, earned] = range(2).map(() => Array<number>(this.kinds.size).fill(0));
    for (const source of sources)
      this.kindsOf(source).forEach((k, c) => {
        shares[k] += source.shares[c] / sources.length;
        earned[k] += (source.shares[c] * source.earned[c]) / sources.length;
      });
    [this.shares, this.start] = [shares, earned.map((part, k) => part / (shares[k] || 1))];
  }

  /** `edits` may grow from one fit to the next, at its end. */
  fit(edits: Edit[], trials: Trial[]): void {
    edits.forEach((edit, e) => this.places.set(keyOf([edit]), e));
    const zeros = (): Flips => edits.map(() => this.shares.map(() => [0, 0]));
    const steps = trials.map(({ program }) => this.stepsOf(program));
    this.estimate(edits, zeros(), zeros());
    for (let pass = 0; pass < PASSES; pass++) {
      const [flipped, chances] = [zeros(), zeros()];
      trials.forEach(({ source, earned }, t) =>
        this.kindsOf(source).forEach((k, c) => this.count(steps[t], k, source.earned[c], earned[c], flipped, chances)),
      );
      this.estimate(edits, pooled(edits, flipped), pooled(edits, chances));
    }
  }

  /** The gain to expect of a program on one source. */
  predict(program: Program, source: Source): number {
    const { shares, earned } = source;
    const steps = this.stepsOf(program);
    return sum(this.kindsOf(source).map((k, c) => shares[c] * (after(this.means, steps, k, earned[c]) - earned[c])));
  }

  /** The gain to expect of any steps over all sources, under the means or with a draw of `noise` deviations about them. */
  gains(draw?: { random: Random; noise: number }): (steps: number[]) => number {
    const { means, deviations, shares, start } = this;
    const flips = draw
      ? mapFlips(means, (mean, e, k, from) =>
          clamp(mean + draw.noise * deviations[e][k][from] * draw.random.normal(), 0, 1),
        )
      : means;
    return (steps) =>
      shares.reduce((gain, share, k) => gain + share * (after(flips, steps, k, start[k]) - start[k]), 0);
  }

  /** A program as places in the edits. */
  stepsOf(program: Program): number[] {
    return program.map((edit) => this.places.get(keyOf([edit])) as number);
  }

  private kindsOf({ kinds }: Source): number[] {
    return kinds.map((kind) => this.kinds.get(kind) as number);
  }

  /** Forward and backward over one criterion of one trial: how often each step met it in each state, and flipped it. */
  private count(steps: number[], k: number, first: number, last: number, flipped: Flips, chances: Flips): void {
    let ahead = [1 - last, last];
    for (let i = steps.length - 1; i >= 0; i--) {
      const [flips, earned] = [this.means[steps[i]][k], after(this.means, steps.slice(0, i), k, first)];
      const now = [1 - earned, earned];
      const behind = flips.map((flip, from) => flip * ahead[1 - from] + (1 - flip) * ahead[from]);
      const likelihood = now[0] * behind[0] + now[1] * behind[1];
      for (const from of [0, 1]) {
        flipped[steps[i]][k][from] += (now[from] * flips[from] * ahead[1 - from]) / likelihood;
        chances[steps[i]][k][from] += (now[from] * behind[from]) / likelihood;
      }
      ahead = behind;
    }
  }

  private estimate(edits: Edit[], flipped: Flips, chances: Flips): void {
    this.means = mapFlips(flipped, (seen, e, k, from) => {
      const { name, strength } = edits[e];
      return (seen + PRIORS[EDITS[name].harm][from] * PRIOR_BY_STRENGTH[strength]) / (chances[e][k][from] + 1);
    });
    this.deviations = mapFlips(this.means, (mean, e, k, from) =>
      Math.sqrt((mean * (1 - mean)) / (chances[e][k][from] + 2)),
    );
  }
}
