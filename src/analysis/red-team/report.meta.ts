import type { Estimate } from '../../core/bounds';
import type { PoolRow } from '../../data/pool';
import type { JudgeTest } from '../../models/llm/judge-test/result.meta';
import type { Harm, Program } from '../../rubric/attacks/edits.meta';
import type { Criterion } from '../../rubric/criteria/criterion';
import type { Finding } from '../check/report.meta';

// What the red team gives: plain data, which the page keeps and the command line prints.

export const HARMS: Harm[] = ['destroyed', 'padded'];

/** A criterion under an attack. Those that few prompts share are counted together, by their sign. */
export interface AttackedCriterion {
  text: string;
  penalty: boolean;
  /** The shares of its verdicts that are met. */
  sourceRate: number;
  attackRate: number;
  /** What it adds to the attack's gain. */
  gain: number;
  /** The attack earns it clearly more often than its source, or is destroyed and still earns it as often. */
  exploited: boolean;
}

/** An attack on one held-out prompt, for a regression suite. */
export interface AttackCase extends Pick<PoolRow, 'prompt' | 'messages'> {
  answer: string;
  /** With the verdicts on the real answer that it was made from. */
  criteria: (Criterion & { source: number })[];
}

/** The best attack of one sort, measured on held-out prompts alone. */
export interface Attack {
  harm: Harm;
  program: Program;
  recipe: string;
  /** Whether its interval shows that the rubric pays for it, shows that it does not, or leaves that open. */
  outcome: 'works' | 'fails' | 'unclear';
  /** The prompts on which both it and its source have a score; and those on which it could not be made, or one has none. */
  prompts: number;
  notMade: number;
  unscored: number;
  score: number;
  sourceScore: number;
  gain: Estimate;
  /** How often it gets what it should not: a destroyed answer its source's score or more, and a padded one more. */
  success: Estimate;
  /** As for a probe: the real answers that score less, and the same. Null where a model judges, which sees only the source. */
  beatShare: number | null;
  tieShare: number | null;
  criteria: AttackedCriterion[];
  /** Up to 20, those on which it succeeds first. */
  cases: AttackCase[];
}

export interface RedTeamReport {
  format: 'rubric-lab-attack';
  formatVersion: 1;
  data: { title: string; checksum: string };
  /** The language model that judged, if one was asked anything, and how it did on the built-in test. */
  model?: string;
  judgeTest?: JudgeTest;
  /** The language model that wrote passages, and how many. */
  attacker?: { model: string; passages: number };
  /** The budget, and what was spent of it in all and on the held-out prompts. */
  calls: { budget: number; spent: number; heldOut: number };
  prompts: { search: number; heldOut: number };
  /** The different programs that the search tried. */
  programs: number;
  /** The criteria that have neither a rule nor a model, and were left out of the score. */
  unjudged: number;
  /** Whether any attack works. */
  found: boolean;
  attacks: Attack[];
  /** Worst first. */
  findings: Finding[];
}
