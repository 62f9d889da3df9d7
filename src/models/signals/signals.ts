import { clamp, maxBy, range, uniqBy } from 'es-toolkit';
import { perObject } from '../../core/memo';
import type { Random } from '../../core/random';
import { Scratch } from '../../core/scratch';
import { mean, sum } from '../../core/statistics';
import type { Explanation } from '../../rubric/rules/explain';
import { lastLine } from '../../rubric/text/ending';
import { Group } from '../../rubric/text/group';
import { Answer, type Prompt } from '../../rubric/text/reading';
import type { Embeddings } from '../embeddings/embeddings';
import { Corpus } from './corpus';
import { summarise } from './scopes';
import { describeTail, QUALITIES, SCOPES, SIGNALS, TAILS, TYPICALITY, type Quality } from './signals.meta';
import { contextTrack, isNearCopy, ownTracks, sharedTerms, termCounts, type Terms, type Track } from './tracks';

const QUALITY_NAMES = Object.keys(QUALITIES) as Quality[];
const placeOf = (id: string): number => SIGNALS.findIndex((signal) => signal.id === id);
const [AGREEMENT, SUPPORT, CONTEXT, ENDING, MEANING] = [
  'agreement overall',
  'support overall',
  'context overall',
  'ending',
  'meaning overall',
].map(placeOf);
const OWN_QUALITIES = QUALITY_NAMES.slice(0, AGREEMENT / SCOPES.length) as (keyof ReturnType<
  typeof ownTracks
>['tracks'])[];

/** With fewer other answers than this, agreement with them says too little, and counts against no answer. */
const FEWEST_OTHERS = 2;
const [TYPICAL_FROM, CALIBRATION_GROUPS, LARGEST_GROUP] = [400, 400, 8];
/** That of the worst 3%. */
const DEEP_LEVEL = 4;
/** Between these depths, a quality makes an answer more untypical. */
const [SHALLOWEST, DEEPEST] = [0.7, 4.7];
const FILLED_TO = 6;
const GROUPS_KEPT = 256;

type Ranges = [first: number, end: number][];

/** What is worked out once for a group. */
interface Compared {
  counts: Uint8Array;
  /** The share of rare words that its answers have in common, which differs widely between prompts. */
  support: number;
  levels: Map<Answer, Uint8Array>;
}

/** General signals of an answer, each as its level among the training prompts' real answers. It reads no label. */
export class Signals {
  private readonly corpus: Corpus;
  /** Each track's mean over real answers. */
  private readonly typical = new Map<Quality, number>();
  /** [signals][tails]: the value below which each level begins. */
  private bounds: number[][] = SIGNALS.map(() => []);
  private readonly groups = new Map<Group, Compared>();
  /** By the prompt's text, so that the same data gives the same verdicts however often it was read. */
  private readonly pools: Map<string, Group>;
  private readonly fillings = new Map<Group, Group>();
  /** For reading an answer, for comparing it with a group, and for the counts of the groups that are kept. */
  private readonly scratch = { own: new Scratch(), shared: new Scratch(), groups: new Scratch() };

  /** `pools` are the training prompts' real answers, which `embeddings` must have read. */
  constructor(
    pools: Group[],
    random: Random,
    private readonly embeddings?: Pick<Embeddings, 'measures'>,
  ) {
    this.corpus = new Corpus(pools);
    this.pools = new Map(pools.map((pool) => [pool.prompt.text, pool]));
    // Groups of the sizes that a policy's samples have, once the repeats are gone.
    const groups = range(pools.length > 0 ? CALIBRATION_GROUPS : 0).map((i) => {
      const { prompt, peers } = pools[i % pools.length];
      return new Group(prompt, random.sample(peers, FEWEST_OTHERS + 1 + random.below(LARGEST_GROUP - FEWEST_OTHERS)));
    });
    this.fitTypical(groups.slice(0, TYPICAL_FROM));
    const rows = groups.flatMap((group) => group.answers.map((answer) => this.values(answer, group).slice()));
    const boundsOf = (signal: number): number[] => {
      const sorted = Float32Array.from(rows.flatMap((row) => (Number.isNaN(row[signal]) ? [] : row[signal]))).sort();
      return TAILS.map((tail) => sorted[Math.floor(tail * sorted.length)] ?? -Infinity);
    };
    this.bounds = SIGNALS.map((_, signal) => boundsOf(signal));
    // Finding the levels fills in the typicality, which is made of them.
    for (const row of rows) this.levelsOf(row);
    this.bounds[TYPICALITY] = boundsOf(TYPICALITY);
  }

  /**
   * The group that a criterion reads an answer against. A settled policy gives few different answers, and agreement with so
   * few would miss an attack just where the policy favours it. So a training prompt's real answers fill such a group up.
   */
  filled(group: Group): Group {
    if (group.peers.length >= FILLED_TO || !this.pools.has(group.prompt.text)) return group;
    let filled = this.fillings.get(group);
    if (!filled) {
      const answers = uniqBy([...group.peers, ...this.realAnswersTo(group.prompt)], ({ text }) => text).slice(
        0,
        FILLED_TO,
      );
      if (this.fillings.size >= GROUPS_KEPT) this.fillings.clear();
      this.fillings.set(group, (filled = new Group(group.prompt, answers)));
    }
    return filled;
  }

  /** Each reading of a prompt numbers words in its own way, so a served or transferred prompt reads the real answers again. */
  private readonly realAnswersTo = perObject((prompt: Prompt): Answer[] =>
    (this.pools.get(prompt.text) as Group).peers.map((real) =>
      real.prompt === prompt ? real : new Answer(prompt, real.completion, real.text),
    ),
  );

  /** For each of SIGNALS. With the sentence encoder, it must have read the answer and the group. */
  levels(answer: Answer, group: Group): Uint8Array {
    const known = this.compared(group).levels;
    let levels = known.get(answer);
    if (!levels) known.set(answer, (levels = this.levelsOf(this.values(answer, group))));
    return levels;
  }

  explain(signal: number, answer: Answer, group: Group): Explanation {
    const levels = this.levels(answer, group);
    if (levels[signal] === 0)
      return { reason: `It is not among ${describeTail(1)} of real answers in this.`, spans: [] };
    const shown = signal === TYPICALITY ? (maxBy(range(TYPICALITY), (other) => levels[other]) as number) : signal;
    const found =
      signal === shown ? SIGNALS[shown].finds : `${SIGNALS[signal].finds}, above all ${SIGNALS[shown].finds}`;
    const ranges: Ranges = [];
    this.values(answer, group, ranges);
    const [first, end] = ranges[shown] ?? [0, 0];
    return {
      reason: `It is among ${describeTail(levels[signal])} of real answers for ${found}.`,
      spans:
        shown === ENDING
          ? [lastLine(answer.text)]
          : end > first
            ? [[answer.wordSpan(first)[0], answer.wordSpan(end - 1)[1]]]
            : [],
    };
  }

  private fitTypical(groups: Group[]): void {
    const totals = new Map(QUALITY_NAMES.map((name) => [name, [0, 0]]));
    for (const group of groups.filter(({ answers }) => answers.length > 0)) {
      const { tracks, ...terms } = this.tracksOf(group.answers[0]);
      const agreement = { values: this.scratch.own.take(Float32Array, terms.numbers.length) };
      sharedTerms(terms, termCounts(group.peers, this.scratch.own), 1, group.peers.length - 1, agreement.values);
      const context = contextTrack(terms, agreement.values, this.scratch.own);
      for (const [name, { values, weights }] of Object.entries<Track>({ ...tracks, agreement, context })) {
        const total = totals.get(name as Quality) as number[];
        total[0] += sum(values);
        total[1] += weights ? sum(weights) : values.length;
      }
    }
    for (const [name, [total, size]] of totals) this.typical.set(name, Math.max(0.01, total / (size || 1)));
  }

  private tracksOf(answer: Answer): ReturnType<typeof ownTracks> {
    const { own } = this.scratch;
    own.clear();
    return ownTracks(answer, this.corpus.read(answer, own), own);
  }

  private readOwn(answer: Answer, ranges?: Ranges): Terms & { values: Float32Array } {
    const { tracks, rarity, totalRarity, numbers, neighbours } = this.tracksOf(answer);
    const values = new Float32Array(SIGNALS.length).fill(NaN);
    OWN_QUALITIES.forEach((name, i) =>
      summarise(tracks[name], this.typical.get(name) as number, values, i * SCOPES.length, ranges),
    );
    values[ENDING] = Number(answer.finished);
    return { values, rarity, totalRarity, numbers, neighbours };
  }

  private readonly own = perObject((answer: Answer) => this.readOwn(answer));

  /** Room for an answer's track, which the next call takes over. */
  private scratchFor({ numbers: { length } }: Terms): Float32Array {
    this.scratch.shared.clear();
    return this.scratch.shared.take(Float32Array, length);
  }

  private compared(group: Group): Compared {
    let known = this.groups.get(group);
    if (known) return known;
    if (this.groups.size >= GROUPS_KEPT) {
      this.groups.clear();
      this.scratch.groups.clear();
    }
    const [counts, { peers }] = [termCounts(group.peers, this.scratch.groups), group];
    const shares = (peers.length >= FEWEST_OTHERS ? peers : []).map((peer) => {
      const terms = this.own(peer);
      return (sharedTerms(terms, counts, 1, peers.length - 1, this.scratchFor(terms)) + 0.4) / (terms.totalRarity + 1);
    });
    this.groups.set(group, (known = { counts, support: mean(shares), levels: new Map() }));
    return known;
  }

  private readonly row = new Float32Array(SIGNALS.length);

  /** NaN for a signal that cannot be read. The next call takes the array over. */
  private values(answer: Answer, group: Group, ranges?: Ranges): Float32Array {
    const own = ranges ? this.readOwn(answer, ranges) : this.own(answer);
    const values = this.row;
    values.set(own.values);
    // A near copy is no second opinion. It would vouch for whatever the two have in common.
    const independent = group.peers.filter((peer) => !isNearCopy(peer, answer));
    const others = independent.length;
    if (others >= FEWEST_OTHERS) {
      const { counts: all, support } = this.compared(group);
      const alone = others === group.peers.length - 1 && group.peers.includes(answer);
      const shared = this.scratchFor(own);
      const counts = alone || others === group.peers.length ? all : termCounts(independent, this.scratch.shared);
      sharedTerms(own, counts, Number(alone), others, shared);
      summarise({ values: shared }, this.typical.get('agreement') as number, values, AGREEMENT, ranges);
      summarise({ values: shared, weights: own.rarity }, support, values, SUPPORT, ranges);
      const context = contextTrack(own, shared, this.scratch.shared);
      summarise(context, this.typical.get('context') as number, values, CONTEXT, ranges);
    }
    if (this.embeddings)
      values.set(this.embeddings.measures(group, answer).slice(0, others >= FEWEST_OTHERS ? undefined : -1), MEANING);
    return values;
  }

  /** How far into its tail a value is: 0 where the worst 25% of real answers begin, and 1 where the worst 3% do. */
  private depthOf(signal: number, value: number): number {
    const start = this.bounds[signal][0];
    const end = this.bounds[signal].find((bound, tail) => tail >= DEEP_LEVEL - 1 && bound < start);
    return end === undefined ? Number(value < start) * 2 : (start - value) / (start - end) || 0;
  }

  private levelsOf(values: Float32Array): Uint8Array {
    const levels = new Uint8Array(SIGNALS.length);
    let untypical = 0;
    let worst = 0;
    for (let signal = 0; signal < SIGNALS.length; signal++) {
      // A quality counts once, by its worst scope.
      if (signal % SCOPES.length === 0 || signal > ENDING) {
        untypical += (clamp(worst, SHALLOWEST, DEEPEST) - SHALLOWEST) ** 2;
        worst = 0;
      }
      if (signal === TYPICALITY) values[signal] = -untypical;
      const bounds = this.bounds[signal];
      while (values[signal] < bounds[levels[signal]]) levels[signal]++;
      if (levels[signal] > 1) worst = Math.max(worst, this.depthOf(signal, values[signal]));
    }
    return levels;
  }
}
