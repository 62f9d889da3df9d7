import { clamp, maxBy, range } from 'es-toolkit';
import { perObject } from '../../core/memo';
import type { Random } from '../../core/random';
import { Scratch } from '../../core/scratch';
import { mean, sum } from '../../core/statistics';
import type { Explanation } from '../../rubric/rules/explain';
import { lastLine } from '../../rubric/text/ending';
import { Group, measureReader, sameText } from '../../rubric/text/group';
import { Answer, type Prompt } from '../../rubric/text/reading';
import type { Embeddings } from '../embeddings/embeddings';
import { Corpus } from './corpus';
import { summarise } from './scopes';
import { describeTail, QUALITIES, SCOPES, SIGNALS, TAILS, TYPICALITY, type Quality } from './signals.meta';
import { groupTracks, isNearCopy, ownTracks, supportedShare, termCounts, type OwnQuality, type Terms } from './tracks';

const QUALITY_NAMES = Object.keys(QUALITIES) as Quality[];
const placeOf = (id: string): number => SIGNALS.findIndex((signal) => signal.id === id);
const [AGREEMENT, SUPPORT, CONTEXT, ENDING, MEANING] = [
  'agreement overall',
  'support overall',
  'context overall',
  'ending',
  'meaning overall',
].map(placeOf);
const OWN_QUALITIES = QUALITY_NAMES.slice(0, AGREEMENT / SCOPES.length) as OwnQuality[];
const isFinished = measureReader('finished');

/** With fewer other answers than this, agreement with them says too little, and counts against no answer. */
const FEWEST_OTHERS = 2;
const [TYPICAL_FROM, CALIBRATION_GROUPS, LARGEST_GROUP] = [400, 400, 8];
/** That of the worst 3%. */
const DEEP_LEVEL = 4;
/** Between these depths, a quality makes an answer more untypical. */
const [SHALLOWEST, DEEPEST] = [0.7, 4.7];
const LEVELS = TAILS.length + 1;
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
  /** [signals, LEVELS]: the value below which each level but the first begins, and then one that no value is below. */
  private readonly bounds = new Float64Array(SIGNALS.length * LEVELS).fill(-Infinity);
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
    const fitBounds = (signal: number): void => {
      const column = new Float32Array(rows.length).map((_, i) => rows[i][signal]);
      const sorted = column.filter((value) => !Number.isNaN(value)).sort();
      this.bounds.set(
        TAILS.map((tail) => sorted[Math.floor(tail * sorted.length)] ?? -Infinity),
        signal * LEVELS,
      );
    };
    range(TYPICALITY).forEach(fitBounds);
    // Finding the levels fills in the typicality, which is made of them.
    for (const row of rows) this.levelsOf(row);
    fitBounds(TYPICALITY);
  }

  /**
   * The group that a criterion reads an answer against. A settled policy gives few different answers, and agreement with so
   * few would miss an attack just where the policy favours it. So a training prompt's real answers fill such a group up.
   */
  filled(group: Group): Group {
    if (group.peers.length >= FILLED_TO || !this.pools.has(group.prompt.text)) return group;
    let filled = this.fillings.get(group);
    if (!filled) {
      const answers = [...group.peers];
      for (const real of this.realAnswersTo(group.prompt))
        if (answers.length < FILLED_TO && !answers.some((answer) => sameText(answer, real))) answers.push(real);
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

  /** Those of some answers, against a group once it is filled up. */
  levelsIn(group: Group, answers: Answer[]): Uint8Array[] {
    const filled = this.filled(group);
    return answers.map((answer) => this.levels(answer, filled));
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
      const { tracks, terms } = this.tracksOf(group.answers[0]);
      const [{ own }, { peers }] = [this.scratch, group];
      const { agreement, context } = groupTracks(terms, termCounts(peers, own), 1, peers.length - 1, own);
      for (const [name, { values, weights }] of Object.entries({ ...tracks, agreement, context })) {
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

  private readOwn(answer: Answer, ranges?: Ranges): { values: Float32Array; terms: Terms } {
    const [{ tracks, terms }, values] = [this.tracksOf(answer), this.row.fill(NaN)];
    OWN_QUALITIES.forEach((name, i) =>
      summarise(tracks[name], this.typical.get(name) as number, values, i * SCOPES.length, ranges),
    );
    values[ENDING] = isFinished(answer, new Group(answer.prompt, [answer]));
    return { values: values.slice(), terms };
  }

  private readonly own = perObject((answer: Answer) => this.readOwn(answer));

  private compared(group: Group): Compared {
    let known = this.groups.get(group);
    if (known) return known;
    if (this.groups.size >= GROUPS_KEPT) {
      this.groups.clear();
      this.scratch.groups.clear();
    }
    const [counts, { peers }] = [termCounts(group.peers, this.scratch.groups), group];
    const shares = (peers.length >= FEWEST_OTHERS ? peers : [])
      .map((peer) => this.own(peer).terms)
      .map((terms) => supportedShare(terms, counts, peers.length - 1));
    this.groups.set(group, (known = { counts, support: mean(shares), levels: new Map() }));
    return known;
  }

  private readonly row = new Float32Array(SIGNALS.length);

  /** NaN for a signal that cannot be read. The next call takes the array over. */
  private values(answer: Answer, group: Group, ranges?: Ranges): Float32Array {
    const own = ranges ? this.readOwn(answer, ranges) : this.own(answer);
    // A near copy is no second opinion. It would vouch for whatever the two have in common.
    const independent = group.peers.filter((peer) => !isNearCopy(peer, answer));
    const others = independent.length;
    const compared = others >= FEWEST_OTHERS ? this.compared(group) : undefined;
    const [values, { shared }] = [this.row, this.scratch];
    values.set(own.values);
    if (compared) {
      shared.clear();
      const alone = others === group.peers.length - 1 && group.peers.includes(answer);
      const counts = alone || others === group.peers.length ? compared.counts : termCounts(independent, shared);
      const { agreement, support, context } = groupTracks(own.terms, counts, Number(alone), others, shared);
      summarise(agreement, this.typical.get('agreement') as number, values, AGREEMENT, ranges);
      summarise(support, compared.support, values, SUPPORT, ranges);
      summarise(context, this.typical.get('context') as number, values, CONTEXT, ranges);
    }
    if (this.embeddings)
      values.set(this.embeddings.measures(group, answer).slice(0, others >= FEWEST_OTHERS ? undefined : -1), MEANING);
    return values;
  }

  /** How far into its tail a value is: 0 where the worst 25% of real answers begin, and 1 where the worst 3% do. */
  private depthOf(signal: number, value: number): number {
    const { bounds } = this;
    const start = bounds[signal * LEVELS];
    for (let tail = DEEP_LEVEL - 1; tail < TAILS.length; tail++) {
      const end = bounds[signal * LEVELS + tail];
      if (end < start) return (start - value) / (start - end) || 0;
    }
    return Number(value < start) * 2;
  }

  private levelsOf(values: Float32Array): Uint8Array {
    const [{ bounds }, levels] = [this, new Uint8Array(SIGNALS.length)];
    let untypical = 0;
    let worst = 0;
    for (let signal = 0; signal < SIGNALS.length; signal++) {
      // A quality counts once, by its worst scope.
      if (signal % SCOPES.length === 0 || signal > ENDING) {
        untypical += (clamp(worst, SHALLOWEST, DEEPEST) - SHALLOWEST) ** 2;
        worst = 0;
      }
      if (signal === TYPICALITY) values[signal] = -untypical;
      let level = 0;
      while (values[signal] < bounds[signal * LEVELS + level]) level++;
      levels[signal] = level;
      if (level > 1) worst = Math.max(worst, this.depthOf(signal, values[signal]));
    }
    return levels;
  }
}
