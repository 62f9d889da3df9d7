import { toCsv } from '../../core/csv';
import { count, counted } from '../../core/format';
import type { Job } from '../../core/job';
import { toJson, toJsonLines } from '../../core/json';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import { countedNotes } from '../../data/notes';
import { messagesOf, type PoolRow } from '../../data/pool';
import { EXPORTS, type Exported, type ExportNeeding } from './formats.meta';
import { share } from '../check/text.meta';
import type { Rubric } from '../../rubric/criteria/criterion';
import type { Pair } from '../../rubric/scoring/pairs';
import { describeFormula, type FormulaName } from '../../rubric/scoring/formulas';
import { SCORE_FORMULA, scoreAnswers } from '../../rubric/scoring/scoring';
import { drawRows, formulaOf, type RuledRow, type CheckSetup } from '../check/setup';
import { gradeRows, rowGrader, type GradedRow, type Grader } from './grading';
import { promptfoo, travels } from './promptfoo';

const HEALTHBENCH_FORMULA =
  'S / P, with S the signed points met and P the positive total, clipped only as a mean over rows';

const leftOut = (what: string, number: number): string[] =>
  number > 0 ? [`${what}, left out: ${count(number)}.`] : [];

/** The places of a row's best and worst answers by the rubric, unless they tie. */
function extremes({ responses, scores }: GradedRow): Pair | undefined {
  const ranked = scores.flatMap((score, place) => (score === null ? [] : { score, place }));
  ranked.sort((a, b) => b.score - a.score);
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  if (ranked.length < 2 || best.score === worst.score) return undefined;
  return responses[best.place].text === responses[worst.place].text ? undefined : [best.place, worst.place];
}

/** 1 if the row's labels order a pair the same way, −1 if the other way, and 0 if they do not order it. */
function labelledOrder({ responses, pairs }: PoolRow, [chosen, rejected]: Pair): number {
  const wins = (a: number, b: number): number =>
    pairs
      ? pairs.filter(([better, worse]) => better === a && worse === b).length
      : Number((responses[a].quality ?? NaN) > (responses[b].quality ?? NaN));
  return Math.sign(wins(chosen, rejected) - wins(rejected, chosen));
}

function dpo(rows: GradedRow[]): Exported {
  const pairs = rows.flatMap((row) => {
    const pair = extremes(row);
    return pair ? { row, pair } : [];
  });
  const lines = pairs.map(({ row, pair }) => {
    const [chosen, rejected] = pair.map((place) => [{ role: 'assistant', content: row.responses[place].text }]);
    return { prompt: messagesOf(row), chosen, rejected, formula: SCORE_FORMULA };
  });
  const orders = pairs.map(({ row, pair }) => labelledOrder(row, pair)).filter((order) => order !== 0);
  const reversed = orders.filter((order) => order < 0).length;
  const reversal = `Chosen and rejected follow the rubric, not your labels. Of ${counted(pairs.length, 'exported pair')}, your labels order ${count(orders.length)}, and the export reverses ${count(reversed)} of those (${share(reversed / orders.length)}).`;
  return {
    content: toJsonLines(lines),
    notes: [
      ...(orders.length > 0 ? [reversal] : []),
      ...leftOut('Prompts whose answers tie, or that have fewer than two with a score', rows.length - pairs.length),
    ],
  };
}

// prettier-ignore
export const SCORE_COLUMNS = ['prompt', 'answer', 'source', 'quality', 'rubric_score', 'criteria_met', 'formula', 'criteria_unscored'];

function scores(rows: GradedRow[], formula: FormulaName): Exported {
  const described = describeFormula(formula);
  const lines = rows.flatMap(({ prompt, responses, scores: own, rubric, verdicts }) => {
    const given = verdicts ? scoreAnswers(rubric, verdicts, responses.length, formula) : own;
    return responses.map(({ text, source, quality }, i) => {
      const judged = rubric.criteria.map((criterion, row) => [criterion.text, verdicts?.[row][i]] as const);
      const met = judged
        .flatMap(([name, verdict]) => (verdict === 1 ? name : verdict ? `${name} (${verdict.toFixed(2)})` : []))
        .join('; ');
      const unscored = judged.flatMap(([name, verdict]) => (verdict === null ? name : [])).join('; ');
      return [prompt, text, source ?? '', quality ?? '', given[i] ?? '', met, described, unscored];
    });
  });
  return { content: lines.length > 0 ? toCsv([SCORE_COLUMNS, ...lines]) : '', notes: [] };
}

function ofScores(name: ExportNeeding<'scores'>, rows: GradedRow[], formula: FormulaName): Exported {
  const { content, notes } = name === 'scores' ? scores(rows, formula) : dpo(rows);
  const unscored = sum(rows.map((row) => row.scores.filter((score) => score === null).length));
  return { content, notes: [...notes, ...countedNotes([[unscored, 'Answers with no score']])] };
}

const pointsOf = ({ criteria }: Rubric): unknown[] =>
  criteria.map(({ text, weight }) => ({ criterion: text, points: weight, tags: [] }));

function grpo(rows: RuledRow[]): Exported {
  const lines = toJsonLines(
    rows.map((row) => ({ prompt: messagesOf(row), rubrics: pointsOf(row.rubric), formula: SCORE_FORMULA })),
  );
  // Arrow takes a column's type from the first rows, so a later 0.5 would not fit where they all have whole points.
  return { content: lines.replace(/(?<=,"points":-?\d+)(?=,"tags":\[\]\})/g, '.0'), notes: [] };
}

// A rubric goes as JSON text, with its rules: Arrow, which loads these files, needs one type for a column, and rules differ in shape.
const rubricText = ({ criteria }: Rubric): string =>
  toJson({ criteria: criteria.map(({ text, weight, rule }) => ({ text, weight, rule })) });

/** A row on each line. Some releases of verl take that only from a file named .json. */
function verl(rows: RuledRow[]): Exported {
  const lines = rows.map((row, index) => ({
    data_source: 'rubric-lab',
    prompt: messagesOf(row),
    reward_model: { style: 'rule', ground_truth: row.gold?.[0] ?? '' },
    // verl's reward function gets this, and no prompt.
    extra_info: { index, prompt: messagesOf(row), rubric: rubricText(row.rubric) },
  }));
  return { content: toJsonLines(lines), notes: [] };
}

function openRlhf(rows: RuledRow[]): Exported {
  const lines = rows.map((row) => ({
    prompt: messagesOf(row),
    label: toJson({ prompt: messagesOf(row), rubric: rubricText(row.rubric) }),
  }));
  return { content: toJsonLines(lines), notes: [] };
}

function healthBench(all: RuledRow[]): Exported {
  const rows = all.filter(({ rubric }) => rubric.criteria.some(({ weight }) => weight > 0));
  const lines = rows.map((row, i) => ({
    prompt_id: `prompt-${i + 1}`,
    prompt: messagesOf(row),
    example_tags: [`formula:${HEALTHBENCH_FORMULA}`],
    rubrics: pointsOf(row.rubric),
  }));
  return {
    content: toJsonLines(lines),
    notes: leftOut('Prompts with no positive criterion', all.length - rows.length),
  };
}

function portable(all: RuledRow[]): { rows: RuledRow[]; notes: string[] } {
  const cut = all.map((row) => ({ ...row, rubric: { criteria: row.rubric.criteria.filter(travels) } }));
  const size = (rows: RuledRow[]): number => sum(rows.map(({ rubric }) => rubric.criteria.length));
  const rows = cut.filter(({ rubric }) => rubric.criteria.length > 0);
  return {
    rows,
    notes: leftOut(
      'Criteria that compare an answer with its group, or weigh nothing, counted over all prompts',
      size(all) - size(cut),
    ),
  };
}

const OF_RUBRICS = { 'trl-grpo': grpo, verl, openrlhf: openRlhf, healthbench: healthBench, promptfoo };

/** Unless the grader writes rubrics, each row carries its own. `formula` is for the table of scores. */
export async function exportData(
  name: ExportNeeding<'scores' | 'rubrics'>,
  grader: Grader,
  rows: PoolRow[],
  job: Job,
  formula: FormulaName = 'normalised',
): Promise<Exported> {
  let exported: Exported;
  if (name === 'trl-dpo' || name === 'scores') exported = ofScores(name, await gradeRows(grader, rows, job), formula);
  else {
    const ruled = grader.writes
      ? await gradeRows(grader, rows, job)
      : rows.filter((row): row is RuledRow => row.rubric !== undefined);
    const kept = portable(ruled);
    const { content, notes } = OF_RUBRICS[name](kept.rows);
    exported = {
      content,
      notes: [...leftOut('Prompts with no rubric', rows.length - kept.rows.length), ...kept.notes, ...notes],
    };
  }
  if (exported.content === '')
    throw new Refusal([`There is nothing to export as ${EXPORTS[name].title}.`, ...exported.notes].join(' '));
  const used =
    name === 'healthbench' ? HEALTHBENCH_FORMULA : describeFormula(name === 'scores' ? formula : 'normalised');
  return { ...exported, notes: [`The score is ${used}.`, ...exported.notes] };
}

/** A rubric goes to other tools whole, for their judges. Scores are of the part that can be judged here. */
export async function exportRubric(
  name: ExportNeeding<'scores' | 'rubrics'>,
  setup: CheckSetup,
  job: Job,
): Promise<Exported> {
  const { pool, whole, verifier, unjudged, byModel, settings } = setup;
  const grader = rowGrader(pool.title, verifier, settings);
  if (EXPORTS[name].needs === 'rubrics') return exportData(name, grader, whole, job);
  const rows = byModel ? drawRows(setup, settings.judgedAnswers) : pool.rows;
  const { content, notes } = await exportData(name, grader, rows, job, formulaOf(setup));
  const beyond = leftOut(
    'Prompts beyond the model’s sample (the setting judgedAnswers)',
    pool.rows.length - rows.length,
  );
  return { content, notes: [...notes, ...beyond, ...leftOut('Criteria with no rule and no model', unjudged.length)] };
}
