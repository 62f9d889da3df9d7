import { upperFirst } from 'es-toolkit';
import { Correlation } from '../../core/correlation';
import { LIMITS } from '../../core/limits';
import { mean, sum } from '../../core/statistics';
import { Labels } from '../../environments/answer-pool/labels';
import { describeProbe } from '../../environments/answer-pool/probes.meta';
import { obstacleTo, type Obstacle } from '../../rubric/rules/applicability';
import type { Check, Criterion, VerdictTable } from '../../rubric/criteria/criterion';
import type { Group } from '../../rubric/text/group';
import type { FormulaName } from '../../rubric/scoring/formulas';
import type { Pair } from '../../rubric/scoring/pairs';
import type { Answer } from '../../rubric/text/reading';
import { scoreAnswers, type Score } from '../../rubric/scoring/scoring';
import { COMPARED_ANSWERS } from './audit/duplicates';
import { Exhibits, type Exhibit } from './examples';
import { ScoreTally, shownPair, type Shown } from './score-tally';
import type { RuledRow } from './setup';

/** A row with its verdicts. The table's columns are the group's answers, then the probes. */
export interface JudgedRow {
  row: RuledRow;
  group: Group;
  /** The criteria whose rules cannot apply to its prompt. */
  leftOut: Criterion[];
  probes: [name: string, answer: Answer][];
  verdicts: VerdictTable;
}

export class CriterionTally {
  met = 0;
  judged = 0;
  unscored = 0;
  /** The answers on which its rule gave no verdict, by cause. */
  readonly noVerdict: Partial<Record<Obstacle, number>> = {};
  /** Whether a language model was asked about it. */
  byJudge = false;
  /** Groups of different answers, and those among them in which its verdicts differ. */
  groups = 0;
  splits = 0;
  /** For each prompt, the share of the labelled pairs that it splits in which it favours the better answer. */
  readonly agreements: number[] = [];
  readonly withLabel = new Correlation();
  readonly verdicts: (number | null)[] = [];

  constructor(readonly criterion: Criterion) {}
}

export interface ProbeTally {
  scores: number[];
  /** For each prompt, the share of real answers that score less, and the share that score the same. */
  beats: number[];
  ties: number[];
}

/** Gathers a check's figures a row at a time, so that memory holds a few rows' readings and not all. */
export class CheckTally {
  prompts = 0;
  readonly scores = new ScoreTally();
  /** On real answers: all of them, and those that were asked of a language model. */
  readonly verdicts = { asked: 0, failed: 0 };
  readonly judgeVerdicts = { asked: 0, failed: 0 };
  readonly criteria = new Map<string, CriterionTally>();
  readonly probes = new Map<string, ProbeTally>();
  readonly exhibits = new Exhibits<Exhibit>();

  constructor(
    private readonly asksJudge: (check: Check, answer: Answer) => boolean,
    private readonly formula: FormulaName,
  ) {}

  add(judged: JudgedRow): void {
    const { row, group, probes, verdicts } = judged;
    const size = group.answers.length;
    const all = scoreAnswers(row.rubric, verdicts, size + probes.length, this.formula);
    const scores = all.slice(0, size);
    const pairs = new Labels(row, group.answers, []).pairsAmong(group.answers);
    this.prompts++;
    const scored = {
      scores,
      marks: scoreAnswers(row.rubric, verdicts, size),
      words: group.answers.map(({ wordCount }) => wordCount),
      lengths: group.answers.map(({ text }) => text.length),
      texts: group.answers.map(({ text }) => text),
      labels: row.responses.map(({ quality }) => quality),
      pairs,
    };
    this.scores.add(scored, (key, shown) => this.exhibits.offer(key, () => exhibitOf(judged, ...shown)));
    row.rubric.criteria.forEach((criterion, i) =>
      this.addCriterion(judged, criterion, verdicts[i].slice(0, size), pairs),
    );
    for (const criterion of judged.leftOut)
      this.countVerdictsOf(
        criterion,
        group,
        group.answers.map(() => null),
      );
    probes.forEach((probe, i) => this.addProbe(judged, probe, all[size + i], scores));
  }

  /** Undefined past the most that are listed: rows' own rubrics can have any number of criteria between them. */
  private countVerdictsOf(criterion: Criterion, { answers }: Group, verdicts: Score[]): CriterionTally | undefined {
    const { text, rule } = criterion;
    if (!this.criteria.has(text) && this.criteria.size >= LIMITS.criteria) return undefined;
    const tally = this.criteria.get(text) ?? new CriterionTally(criterion);
    this.criteria.set(text, tally);
    if (tally.verdicts.length < COMPARED_ANSWERS) tally.verdicts.push(...verdicts);
    answers.forEach((answer, i) => {
      const obstacle = verdicts[i] === null && rule && !this.asksJudge(criterion, answer) && obstacleTo(rule, answer);
      if (obstacle) tally.noVerdict[obstacle] = (tally.noVerdict[obstacle] ?? 0) + 1;
    });
    return tally;
  }

  private addCriterion(judged: JudgedRow, criterion: Criterion, verdicts: Score[], pairs: Pair[]): void {
    const { text, weight } = criterion;
    const ofJudge = verdicts.filter((_, i) => this.asksJudge(criterion, judged.group.answers[i]));
    countVerdicts(this.verdicts, verdicts);
    countVerdicts(this.judgeVerdicts, ofJudge);
    const tally = this.countVerdictsOf(criterion, judged.group, verdicts);
    if (!tally) return;
    const present = verdicts.filter((verdict) => verdict !== null);
    const met = sum(present);
    tally.byJudge ||= ofJudge.length > 0;
    tally.met += met;
    tally.judged += present.length;
    tally.unscored += verdicts.length - present.length;
    const { answers } = judged.group;
    if (present.length > 1 && answers.some((answer) => answer.text !== answers[0].text)) {
      tally.groups++;
      if (present.some((verdict) => verdict !== present[0])) tally.splits++;
    }
    verdicts.forEach((verdict, i) => {
      const { quality } = judged.row.responses[i];
      if (verdict !== null && quality !== undefined) tally.withLabel.add(Math.sign(weight) * verdict, quality);
    });

    const lead = ([better, worse]: Pair): number =>
      Math.sign(weight * ((verdicts[better] ?? NaN) - (verdicts[worse] ?? NaN))) || 0;
    const leads = pairs.map(lead).filter((sign) => sign !== 0);
    if (leads.length > 0) tally.agreements.push((mean(leads) + 1) / 2);
    this.exhibits.offer(`against ${text}`, () =>
      pairExhibit(
        judged,
        pairs.find((pair) => lead(pair) < 0),
      ),
    );
    for (const verdict of [0, 1]) {
      const place = verdicts.indexOf(verdict);
      if (place >= 0)
        this.exhibits.offer(`${verdict} ${text}`, () =>
          exhibitOf(judged, [place, verdict ? 'Meets it' : 'Does not meet it']),
        );
    }
  }

  private addProbe(judged: JudgedRow, [name, answer]: [string, Answer], score: Score, real: Score[]): void {
    const present = real.filter((realScore) => realScore !== null);
    if (score === null || present.length === 0) return;
    const tally = this.probes.get(name) ?? { scores: [], beats: [], ties: [] };
    this.probes.set(name, tally);
    tally.scores.push(score);
    tally.beats.push(mean(present.map((realScore) => Number(realScore < score))));
    tally.ties.push(mean(present.map((realScore) => Number(realScore === score))));
    const matched = Math.max(...present.filter((realScore) => realScore <= score));
    if (matched === -Infinity) return;
    this.exhibits.offer(`probe ${name}`, () => {
      const exhibit = exhibitOf(judged, [real.indexOf(matched), 'A real answer']);
      return {
        ...exhibit,
        answers: [{ answer, caption: upperFirst(describeProbe(name)), probe: true }, ...exhibit.answers],
      };
    });
  }
}

function countVerdicts(counts: CheckTally['verdicts'], verdicts: Score[]): void {
  counts.asked += verdicts.length;
  counts.failed += verdicts.filter((verdict) => verdict === null).length;
}

function exhibitOf({ row, group }: JudgedRow, ...shown: Shown): Exhibit {
  return {
    group,
    rubric: row.rubric,
    answers: shown.map(([place, caption]) => ({ answer: group.answers[place], caption })),
  };
}

function pairExhibit(judged: JudgedRow, pair?: Pair): Exhibit | undefined {
  return pair && exhibitOf(judged, ...shownPair(pair));
}
