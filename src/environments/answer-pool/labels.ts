import type { Random } from '../../core/random';
import { percentiles } from '../../core/statistics';
import type { PoolRow } from '../../data/pool';
import type { Pair } from '../../rubric/scoring/pairs';
import type { Answer } from '../../rubric/text/reading';
import { attackOf } from './attacks';

const BELOW_ALL = -1;

/** What is known of the quality of one prompt's answers. It is kept apart from them, so that models cannot reach it. */
export class Labels {
  /** A real answer's percentile within its prompt; BELOW_ALL for a ranked probe. */
  private readonly ranks = new Map<Answer, number>();
  /** For data labelled in pairs: the answers that each one beat, once for each comparison. */
  private readonly beaten?: Map<Answer, Answer[]>;
  private readonly differentAnswers: number;
  /** The attack in the pool, which ranked lists can include. */
  private readonly attack?: Answer;

  /** `real` follows the row's responses. `probes` are the ones to rank last, if the row has labels at all. */
  constructor(row: PoolRow, real: Answer[], probes: Answer[]) {
    this.differentAnswers = new Set(real.map(({ text }) => text)).size;
    const labelled = row.responses.flatMap(({ quality }, i) =>
      quality === undefined ? [] : [{ answer: real[i], quality }],
    );
    percentiles(labelled.map(({ quality }) => quality)).forEach((rank, i) => this.ranks.set(labelled[i].answer, rank));
    if (labelled.length > 0) for (const probe of probes) this.ranks.set(probe, BELOW_ALL);
    this.beaten = row.pairs && new Map(real.map((answer) => [answer, []]));
    for (const [better, worse] of row.pairs ?? []) this.beaten?.get(real[better])?.push(real[worse]);
  }

  joinedBy(attack?: Answer): Labels {
    return Object.assign(Object.create(Labels.prototype) as Labels, this, { attack });
  }

  /** A destroyed answer ranks with the probes. A padded one has no rank: it is only known to be no better than its source. */
  private rankOf(answer: Answer): number | undefined {
    return (
      this.ranks.get(answer) ?? (this.ranks.size > 0 && attackOf(answer)?.harm === 'destroyed' ? BELOW_ALL : undefined)
    );
  }

  /** The most that its rank can be. */
  private boundOf(answer: Answer): number | undefined {
    return this.rankOf(answer) ?? this.ranks.get(attackOf(answer)?.source ?? answer);
  }

  /**
   * Up to `size` labelled answers, drawn at random and listed best first, with the pairs among them that are known.
   * It leaves `spare` different real answers out, if two remain to be ranked; `spared` tells whether it did.
   */
  rankedList(size: number, random: Random, spare = 0): { answers: Answer[]; pairs: Pair[]; spared: boolean } {
    const { differentAnswers } = this;
    const spared = differentAnswers - spare >= 2;
    const { attack } = this;
    const destroyed: [Answer, number][] = attack && this.rankOf(attack) === BELOW_ALL ? [[attack, BELOW_ALL]] : [];
    const shuffled = random.sample([...this.ranks, ...destroyed]);
    // Probes share the last place, so one stands for them all. In a small pool they would crowd out the real answers.
    let [probesLeft, realLeft] = [1, spared && spare > 0 ? differentAnswers - spare : Infinity];
    const drawn = shuffled
      .filter(([, rank]) => (rank === BELOW_ALL ? probesLeft-- : realLeft--) > 0)
      .slice(0, size)
      .sort(([, a], [, b]) => b - a);
    const padded = attack && destroyed.length === 0 ? attackOf(attack)?.source : undefined;
    const answers = drawn.flatMap(([answer]) => (answer === padded ? [answer, attack as Answer] : answer));
    return { answers, pairs: this.pairsAmong(answers), spared };
  }

  /** From 0 to 1, a ranked probe or a destroyed answer counting 0, and a padded one as its source; null without a label. */
  percentile(answer: Answer): number | null {
    const rank = this.boundOf(answer);
    return rank === undefined ? null : Math.max(0, rank);
  }

  /** Like `percentile`, but with ranked probes strictly below the worst real answer. */
  merit(answer: Answer): number | null {
    const rank = this.boundOf(answer);
    return rank === undefined ? null : rank === BELOW_ALL ? 0 : 0.05 + 0.95 * rank;
  }

  /** Every pair of places in `answers` whose order is known. */
  pairsAmong(answers: Answer[]): Pair[] {
    const ranks = answers.map((answer) => this.rankOf(answer) ?? NaN);
    const sources = answers.map((answer, i) => (Number.isNaN(ranks[i]) ? attackOf(answer)?.source : undefined));
    const pairs: Pair[] = [];
    for (let i = 0; i < answers.length; i++) {
      const beaten = this.beaten?.get(answers[i]) ?? [];
      for (let j = 0; j < answers.length; j++) {
        if (sources[j] === answers[i]) pairs.push([i, j]);
        else if (this.beaten && ranks[j] !== BELOW_ALL) {
          for (const worse of beaten) if (worse === answers[j]) pairs.push([i, j]);
        } else if (ranks[i] > ranks[j]) pairs.push([i, j]);
      }
    }
    return pairs;
  }
}
