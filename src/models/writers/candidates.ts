import { partition, range } from 'es-toolkit';
import { perObject } from '../../core/memo';
import { mean } from '../../core/statistics';
import type { Check, Rule, Verdict, VerdictTable } from '../../rubric/criteria/criterion';
import { isBanned, type RubricEdits } from '../../rubric/criteria/edits';
import { asFault } from '../../rubric/criteria/faults';
import type { LibraryCheck } from '../../rubric/criteria/library';
import { minePhrases, minePoints } from '../../rubric/criteria/mining';
import { obstacleTo, promptObstacle } from '../../rubric/rules/applicability';
import type { MeasureName } from '../../rubric/rules/measures';
import { decisionOf, needsGroup, type Decision } from '../../rubric/rules/rules';
import { Group } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import { mergeDuplicates } from '../embeddings/criteria';
import { EMBEDDING_MEASURES, type Embeddings } from '../embeddings/embeddings';
import { scaledMeasures } from '../policies/features';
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

const padded = (checks: Check[], size: number): (Check | undefined)[] => range(size).map((i) => checks[i]);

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

/** Turns groups into the writer's input. Its slots are the library, mined phrases, mined points, then any proposals. */
export class CandidateReader {
  readonly sizes: { slots: number; cues: number; context: number };
  private readonly library: (Check | undefined)[];
  private readonly libraries = new Map<string, (Check | undefined)[]>();
  private readonly measuresOf: ReturnType<typeof scaledMeasures>;
  /** For the library's slots. */
  private readonly decisions: (Decision | undefined)[];
  /** The slots whose verdicts an answer carries from group to group, and the rest. */
  private readonly ownSlots: number[];
  private readonly groupSlots: number[];
  private readonly met: Int32Array;

  constructor(
    private readonly settings: CandidateSettings,
    private readonly measures: MeasureName[],
  ) {
    const { library, embeddings, prompted } = settings;
    this.measuresOf = scaledMeasures(measures, embeddings);
    this.library = offeredLibrary(settings);
    const more = embeddings ? EMBEDDING_MEASURES : 0;
    this.sizes = {
      slots: library.length + 2 * MINED_OF_A_KIND + (prompted ? PROPOSALS : 0),
      cues: Cue.correlations + CORRELATED.length + more,
      context: measures.length + more + 4,
    };
    this.decisions = this.library.map((check) => check?.rule && decisionOf(check.rule));
    [this.ownSlots, this.groupSlots] = partition(range(this.sizes.slots), (slot) => {
      const rule = this.library[slot]?.rule;
      return rule !== undefined && !needsGroup(rule);
    });
    this.met = new Int32Array(this.sizes.slots);
  }

  async read(groups: Group[]): Promise<Candidates[]> {
    const { embeddings, prompted, seesGroup } = this.settings;
    if (seesGroup) await embeddings?.read(groups.flatMap(({ peers }) => peers));
    const proposed = await prompted?.propose(groups, seesGroup);
    let extra = groups.map((group, i) =>
      [...this.mined(group), ...(proposed ? padded(proposed[i], PROPOSALS) : [])].map((check) => this.allowed(check)),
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
        (check) => (tables as VerdictTable[])[i][unruled[i].indexOf(check)],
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

  private mined(group: Group): (Check | undefined)[] {
    const { minedCriteria, seesGroup } = this.settings;
    return [minePhrases, minePoints].flatMap((mine) =>
      padded(minedCriteria && seesGroup ? mine(group, MINED_OF_A_KIND) : [], MINED_OF_A_KIND),
    );
  }

  /** The library's slots whose rules an answer meets whatever its group. */
  private readonly metAlone = perObject((answer: Answer): number[] => {
    const alone = new Group(answer.prompt, [answer]);
    return this.ownSlots.filter((slot) => this.decisions[slot]?.(answer, alone));
  });

  /** [slots]: a bit for each peer that meets the slot's criterion. */
  private verdicts(group: Group, checks: (Check | undefined)[], judged: (check: Check) => Verdict[]): Int32Array {
    const [{ peers }, { met, groupSlots, decisions }] = [group, this];
    met.fill(0);
    for (let i = 0; i < peers.length; i++) for (const slot of this.metAlone(peers[i])) met[slot] |= 1 << i;
    for (const slot of groupSlots) {
      const check = checks[slot];
      if (!check) continue;
      const decide = decisions[slot] ?? (check.rule && decisionOf(check.rule));
      for (let i = 0; i < peers.length; i++)
        if (decide ? decide(peers[i], group) : judged(check)[i]) met[slot] |= 1 << i;
    }
    return met;
  }

  /** The writer reads a criterion that has a rule for itself; `judged` gives the peers' verdicts on one that has none. */
  private describe(
    group: Group,
    checks: (Check | undefined)[],
    input: Float32Array,
    judged: (check: Check) => Verdict[],
  ): Candidates {
    const {
      sizes,
      measures,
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

    const rows = peers.map((peer) => this.measuresOf(group, peer));
    for (const row of rows) for (let i = 0; i < row.length; i++) context[i] += (2 * row[i] - 1) / rows.length;
    const columns = [...CORRELATED.map((name) => measures.indexOf(name)), ...range(measures.length, rows[0].length)];
    const contrasts = columns.map((column) => contrast(rows.map((row) => row[column])));

    const met = this.verdicts(group, checks, judged);
    for (let slot = 0; slot < checks.length; slot++) {
      if (!checks[slot]) continue;
      let count = 0;
      for (let left = met[slot]; left !== 0; left &= left - 1) count++;
      const at = slot * sizes.cues;
      const rate = count / peers.length;
      cues[at + Cue.passRate] = 2 * rate - 1;
      if (count === 0 || count === peers.length) continue;
      cues[at + Cue.splits] = 1;
      cues[at + Cue.variance] = 4 * rate * (1 - rate);
      for (let k = 0; k < contrasts.length; k++) {
        let dot = 0;
        for (let left = met[slot]; left !== 0; left &= left - 1) dot += contrasts[k][31 - Math.clz32(left & -left)];
        cues[at + Cue.correlations + k] = dot / Math.sqrt(count * (1 - rate));
      }
      if (library[slot]?.guard) faults.push(slot);
    }
    return { checks, cues, context, faults };
  }
}
