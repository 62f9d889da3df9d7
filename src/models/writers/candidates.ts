import { range } from 'es-toolkit';
import { bitCount } from '../../core/bits';
import { mean } from '../../core/statistics';
import type { Check, Rule, Verdict, VerdictTable } from '../../rubric/criteria/criterion';
import { isBanned, type RubricEdits } from '../../rubric/criteria/edits';
import { asFault } from '../../rubric/criteria/faults';
import type { LibraryCheck } from '../../rubric/criteria/library';
import { mineCriteria, type Mined } from '../../rubric/criteria/mining';
import { obstacleTo, promptObstacle } from '../../rubric/rules/applicability';
import type { MeasureName } from '../../rubric/rules/measures';
import { decisionOf, needsGroup, type Decision } from '../../rubric/rules/rules';
import type { Group } from '../../rubric/text/group';
import { mergeDuplicates } from '../embeddings/criteria';
import type { Embeddings } from '../embeddings/embeddings';
import { ScaledMeasures } from '../policies/features';
import type { Verifier } from '../roles';
import { PROPOSALS, type Proposer } from './proposer';

export interface CandidateSettings {
  library: LibraryCheck[];
  /** Off, the writer reads only the prompt. */
  seesGroup: boolean;
  groupCriteria: boolean;
  topicCriteria: boolean;
  minedCriteria: boolean;
  edits: RubricEdits;
  wordsFaults?: boolean;
  embeddings?: Embeddings;
  /** A prompted writer, and the verifier that tells how its criteria fall on the group. */
  prompted?: { propose: Proposer; verifier: Verifier };
}

const MINED_OF_A_KIND = 3;

/** What the writer notices about a candidate in the group before it. */
const Cue = {
  /** Some answers meet it and some do not. */
  splits: 0,
  /** 4p(1 − p), for a pass rate p. */
  variance: 1,
  /** 2p − 1. */
  passRate: 2,
  /** From here: how it correlates with agreeing with the others, with saying more, and with each measure from embeddings. */
  correlations: 3,
} as const;
const CORRELATED: MeasureName[] = ['agreement', 'substance'];

/** The writer's input for one group. */
export interface Candidates {
  /** [slots]; undefined where nothing is on offer. */
  checks: (Check | undefined)[];
  /** [slots, cues] */
  cues: Float32Array;
  /** [context]: the group's mean measures, the prompt's length, whether it asks a question and has constraints, and a 1. */
  context: Float32Array;
  /** The slots of the guards that some of the group's answers fail and some meet. */
  faults: number[];
}

/** Centred and scaled to unit length, so that a dot product with it is a correlation up to the other side's spread. */
function contrast(values: number[]): number[] {
  const centre = mean(values);
  const length = Math.hypot(...values.map((value) => value - centre));
  return values.map((value) => (length > 1e-9 ? (value - centre) / length : 0));
}

function padded<Item>(items: Item[], size: number): (Item | undefined)[] {
  const slots: (Item | undefined)[] = items.slice(0, size);
  while (slots.length < size) slots.push(undefined);
  return slots;
}

/** The library, slot by slot, as a writer with these settings may use it. */
export function offeredLibrary({
  library,
  groupCriteria,
  seesGroup,
  topicCriteria,
  wordsFaults,
  edits,
}: CandidateSettings): (Check | undefined)[] {
  return library.map((check) => {
    const worded = (wordsFaults && asFault(check)) || check;
    const withheld =
      (needsGroup(check.rule) && !(groupCriteria && seesGroup)) || (check.family === 'Topic' && !topicCriteria);
    return withheld || isBanned(edits, worded) ? undefined : worded;
  });
}

const asBits = (verdicts: Verdict[]): number =>
  verdicts.reduce<number>((bits, verdict, i) => (verdict ? bits | (1 << i) : bits), 0);

/** A bit for each peer. */
function peersMeeting(decide: Decision, group: Group): number {
  const { peers } = group;
  let bits = 0;
  for (let i = 0; i < peers.length; i++) if (decide(peers[i], group)) bits |= 1 << i;
  return bits;
}

/** Turns groups into the writer's input. Its slots are the library, mined phrases, mined points, then any proposals. */
export class CandidateReader {
  readonly sizes: { slots: number; cues: number; context: number };
  private readonly library: (Check | undefined)[];
  private readonly libraries = new Map<string, (Check | undefined)[]>();
  private readonly measures: ScaledMeasures;
  /** Those of the measures that criteria are correlated with. */
  private readonly columns: number[];
  /** For the library's slots. */
  private readonly decisions: (Decision | undefined)[];

  constructor(
    private readonly settings: CandidateSettings,
    names: MeasureName[],
  ) {
    const { library, embeddings, prompted } = settings;
    this.measures = new ScaledMeasures(names, embeddings);
    this.columns = [...CORRELATED.map((name) => names.indexOf(name)), ...range(names.length, this.measures.width)];
    this.library = offeredLibrary(settings);
    this.sizes = {
      slots: library.length + 2 * MINED_OF_A_KIND + (prompted ? PROPOSALS : 0),
      cues: Cue.correlations + this.columns.length,
      context: this.measures.width + 4,
    };
    this.decisions = this.library.map((check) => check?.rule && decisionOf(check.rule));
  }

  async read(groups: Group[]): Promise<Candidates[]> {
    const { embeddings, prompted, seesGroup } = this.settings;
    if (seesGroup) await embeddings?.read(groups.flatMap(({ peers }) => peers));
    const proposed = await prompted?.propose(groups, seesGroup);
    const mined = groups.map((group) => this.mined(group));
    let extra = mined.map((found, i) =>
      found
        .map((offer): Check | undefined => offer?.check)
        .concat(proposed ? padded(proposed[i], PROPOSALS) : [])
        .map((check) => this.allowed(check)),
    );
    if (embeddings) extra = await mergeDuplicates(embeddings, extra);

    const unruled = extra.map((checks) =>
      checks.filter((check): check is Check => seesGroup && check !== undefined && !check.rule),
    );
    const tables = await prompted?.verifier.judge(
      groups.map((group, i) => ({ checks: unruled[i], answers: group.peers, group })),
    );
    const size = this.sizes.slots * this.sizes.cues + this.sizes.context;
    const inputs = new Float32Array(groups.length * size);
    return groups.map((group, i) =>
      this.describe(
        group,
        this.readable(group).concat(extra[i]),
        inputs.subarray(i * size, (i + 1) * size),
        (check) =>
          mined[i].find((offer) => offer?.check === check)?.met ??
          (check.rule
            ? peersMeeting(decisionOf(check.rule), group)
            : asBits((tables as VerdictTable[])[i][unruled[i].indexOf(check)])),
      ),
    );
  }

  /** The library without the rules that cannot read this prompt or one of its answers. */
  private readable({ prompt, peers }: Group): (Check | undefined)[] {
    const foreign = this.settings.seesGroup ? peers.find((peer) => peer.foreign) : undefined;
    const key = [prompt.foreign, prompt.constraints.length === 0, foreign !== undefined].join();
    let library = this.libraries.get(key);
    if (!library) {
      const blocked = (rule: Rule): unknown => (foreign ? obstacleTo(rule, foreign) : promptObstacle(rule, prompt));
      library = this.library.map((check) => (check?.rule && blocked(check.rule) ? undefined : check));
      this.libraries.set(key, library);
    }
    return library;
  }

  private allowed(check?: Check): Check | undefined {
    return check && !isBanned(this.settings.edits, check) ? check : undefined;
  }

  private mined(group: Group): (Mined | undefined)[] {
    const { minedCriteria, seesGroup } = this.settings;
    if (!minedCriteria || !seesGroup) return padded([], 2 * MINED_OF_A_KIND);
    const { phrases, points } = mineCriteria(group, MINED_OF_A_KIND);
    return padded(phrases, MINED_OF_A_KIND).concat(padded(points, MINED_OF_A_KIND));
  }

  /** `metBy` gives a bit for each peer that meets a criterion from outside the library. */
  private describe(
    group: Group,
    checks: (Check | undefined)[],
    input: Float32Array,
    metBy: (check: Check) => number,
  ): Candidates {
    const {
      sizes,
      measures,
      decisions,
      settings: { library, seesGroup },
    } = this;
    const { prompt, peers } = group;
    const [cues, context] = [input.subarray(0, -sizes.context), input.subarray(-sizes.context)];
    const faults: number[] = [];
    context.set(
      [
        Math.log1p(prompt.words.length) / 2 - 1.5,
        Number(prompt.text.includes('?')),
        Number(prompt.constraints.length > 0),
        1,
      ],
      sizes.context - 4,
    );
    if (!seesGroup) return { checks, cues, context, faults };

    const [rows, { width }] = [measures.of(group, peers), measures];
    for (let i = 0; i < peers.length; i++)
      for (let column = 0; column < width; column++)
        context[column] += (2 * rows[i * width + column] - 1) / peers.length;
    const contrasts = this.columns.map((column) => contrast(peers.map((_, i) => rows[i * width + column])));

    for (let slot = 0; slot < checks.length; slot++) {
      const check = checks[slot];
      if (!check) continue;
      const met = slot < decisions.length ? peersMeeting(decisions[slot] as Decision, group) : metBy(check);
      const count = bitCount(met);
      const at = slot * sizes.cues;
      const rate = count / peers.length;
      cues[at + Cue.passRate] = 2 * rate - 1;
      if (count === 0 || count === peers.length) continue;
      cues[at + Cue.splits] = 1;
      cues[at + Cue.variance] = 4 * rate * (1 - rate);
      for (let k = 0; k < contrasts.length; k++) {
        let dot = 0;
        for (let left = met; left !== 0; left &= left - 1) dot += contrasts[k][31 - Math.clz32(left & -left)];
        cues[at + Cue.correlations + k] = dot / Math.sqrt(count * (1 - rate));
      }
      if (library[slot]?.guard) faults.push(slot);
    }
    return { checks, cues, context, faults };
  }
}
