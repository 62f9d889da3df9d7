import { perObject } from '../core/memo';
import { mean } from '../core/statistics';
import type { Check } from '../rubric/criterion';
import { isBanned, type RubricEdits } from '../rubric/edits';
import type { Group } from '../rubric/group';
import { LIBRARY } from '../rubric/library';
import { MEASURE_NAMES } from '../rubric/measures';
import { minePhrases, minePoints } from '../rubric/mining';
import { decisionOf, needsGroup } from '../rubric/rules';
import { scaledMeasures } from './features';

export interface CandidateSettings {
  /** Off, the writer reads only the prompt. */
  seesGroup: boolean;
  groupCriteria: boolean;
  topicCriteria: boolean;
  minedCriteria: boolean;
  edits: RubricEdits;
}

const MINED_OF_A_KIND = 3;

/** The writer's vocabulary: the library, then a few slots for mined phrases and as many for mined points. */
export const SLOTS = LIBRARY.length + 2 * MINED_OF_A_KIND;

/** What the writer notices about a candidate in the group before it. */
export const Cue = {
  /** Some answers meet it and some do not. */
  splits: 0,
  /** 4p(1 − p), for a pass rate p. */
  variance: 1,
  /** 2p − 1. */
  passRate: 2,
  /** How it correlates with agreeing with the other answers, and with saying more. */
  withAgreement: 3,
  withSubstance: 4,
} as const;
export const CUES = 5;

/** The group's mean measures, then the prompt's length, whether it asks a question and has constraints, and a constant 1. */
export const CONTEXT_SIZE = MEASURE_NAMES.length + 4;

export interface Candidates {
  /** [SLOTS]; undefined where nothing is on offer. */
  checks: (Required<Check> | undefined)[];
  /** [SLOTS, CUES] */
  cues: Float32Array;
  /** [CONTEXT_SIZE] */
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

function padded<Item>(items: Item[]): (Item | undefined)[] {
  return Array.from({ length: MINED_OF_A_KIND }, (_, i) => items[i]);
}

/** Gives the reader that turns a group into the writer's input. */
export function candidateReader(settings: CandidateSettings): (group: Group) => Candidates {
  const allowed = <C extends Check>(check?: C): C | undefined =>
    check && !isBanned(settings.edits, check) ? check : undefined;
  const library = LIBRARY.map((check) =>
    (needsGroup(check.rule) && !(settings.groupCriteria && settings.seesGroup)) ||
    (check.family === 'Topic' && !settings.topicCriteria)
      ? undefined
      : allowed(check),
  );

  // Whole pools come back in every round's metrics.
  return perObject((group) => {
    const { prompt, peers } = group;
    const mined = settings.minedCriteria && settings.seesGroup ? [minePhrases(group), minePoints(group)] : [[], []];
    const checks = [...library, ...mined.flatMap(padded).map(allowed)];
    const cues = new Float32Array(SLOTS * CUES);
    const faults: number[] = [];
    const context = new Float32Array(CONTEXT_SIZE);
    context.set(
      [
        Math.log1p(prompt.words.length) / 2 - 1.5,
        Number(prompt.text.includes('?')),
        Number(prompt.constraints.length > 0),
        1,
      ],
      MEASURE_NAMES.length,
    );
    if (!settings.seesGroup) return { checks, cues, context, faults };

    const rows = peers.map((peer) => scaledMeasures(group, peer));
    for (const row of rows) row.forEach((value, i) => (context[i] += (2 * value - 1) / rows.length));
    const [agreement, substance] = (['agreement', 'substance'] as const).map((name) =>
      contrast(rows.map((row) => row[MEASURE_NAMES.indexOf(name)])),
    );

    checks.forEach((check, slot) => {
      if (!check) return;
      const decide = decisionOf(check.rule);
      const at = slot * CUES;
      let met = 0;
      let withAgreement = 0;
      let withSubstance = 0;
      for (let i = 0; i < peers.length; i++) {
        if (!decide(peers[i], group)) continue;
        met++;
        withAgreement += agreement[i];
        withSubstance += substance[i];
      }
      const rate = met / peers.length;
      cues[at + Cue.passRate] = 2 * rate - 1;
      if (met === 0 || met === peers.length) return;
      const spread = Math.sqrt(met * (1 - rate));
      cues[at + Cue.splits] = 1;
      cues[at + Cue.variance] = 4 * rate * (1 - rate);
      if (LIBRARY[slot]?.guard) faults.push(slot);
      cues[at + Cue.withAgreement] = withAgreement / spread;
      cues[at + Cue.withSubstance] = withSubstance / spread;
    });
    return { checks, cues, context, faults };
  });
}
