import { chunk, range } from 'es-toolkit';
import { partOf, type Job } from '../../core/job';
import { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import { buildProbes, EMPTY_PROBES, PROBES } from '../../environments/answer-pool/probes';
import { asksJudge, modelCalledBy, VERIFIERS } from '../../models/kinds.meta';
import type { CheckReport, Example, ModelWork } from './report.meta';
import { describeFormula } from '../../rubric/scoring/formulas';
import { readGroup } from '../export/grading';
import { compareFormulas } from './audit/formulas';
import { JudgedLog } from './audit/judged-log';
import type { Checked } from './audit/recorded';
import { countStatuses, summarise } from './audit/summary';
import { markFindings } from './draft';
import { explainDrafts, explainExhibit } from './examples';
import { figuresOf } from './figures';
import { draftFindings } from './findings';
import { drawRows, formulaOf, judgeable, type RuledRow, type CheckSetup } from './setup';
import { CheckTally, type JudgedRow } from './tally';

const PROBED_PROMPTS = 300;
/** Few, so that their readings are garbage before the collector has had to move them. */
const ROWS_AT_ONCE = 4;

/** A row's answers, and the row with the criteria that apply to its prompt. */
export function readRuled(setup: CheckSetup, row: RuledRow): Pick<JudgedRow, 'row' | 'group' | 'leftOut'> {
  const group = readGroup(row, setup.settings);
  const rubric = judgeable(setup, row.rubric, group.prompt);
  const leftOut = row.rubric.criteria.filter((criterion) => !rubric.criteria.includes(criterion));
  return { row: { ...row, rubric }, group, leftOut };
}

/** The rows to judge, and a way to read each with its probes. Probes are long, so a model gets only those of the shortest rows. */
function plan(setup: CheckSetup): { rows: RuledRow[]; read(index: number): Omit<JudgedRow, 'verdicts'> } {
  const { byModel, settings, seed } = setup;
  const rows = drawRows(setup, byModel ? settings.judgedAnswers : Infinity);
  const size = (index: number): number =>
    rows[index].prompt.length + sum(rows[index].responses.map(({ text }) => text.length));
  const cheapest = byModel ? range(rows.length).sort((a, b) => size(a) - size(b)) : range(rows.length);
  const probed = new Set(
    cheapest.slice(0, Math.min(PROBED_PROMPTS, byModel ? Math.ceil(settings.judgedAnswers / 20) : Infinity)),
  );
  return {
    rows,
    read(index) {
      const { row, group, leftOut } = readRuled(setup, rows[index]);
      const probes = probed.has(index)
        ? buildProbes({ ...PROBES, ...EMPTY_PROBES }, rows, index, group.prompt, new Random(seed).at('probes', index))
        : [];
      return { row, group, leftOut, probes };
    },
  };
}

/** What a check would ask of a language model. Its settings name one, and it is not called. */
export function modelWorkOf(setup: CheckSetup): ModelWork {
  const { rows, read } = plan(setup);
  const work = { prompts: rows.length, answers: 0, probes: 0, verdicts: 0, characters: 0 };
  for (const { row, group, probes } of range(rows.length).map(read)) {
    const answers = [...group.answers, ...probes.map(([, answer]) => answer)];
    work.answers += group.answers.length;
    work.probes += probes.length;
    for (const answer of answers) {
      work.verdicts += row.rubric.criteria.filter((check) => asksJudge(setup.settings, check, answer)).length;
      work.characters += answer.text.length + row.prompt.length;
    }
  }
  return work;
}

/** The check that needs no training. */
export async function checkPool(setup: CheckSetup, job: Job): Promise<Checked> {
  const { pool, verifier, byModel, settings, services } = setup;
  const { rows, read } = plan(setup);
  if (rows.length === 0) throw new Refusal(`${pool.title} has no answer to judge; sample some first.`);
  const formula = formulaOf(setup);
  const tally = new CheckTally((check, answer) => asksJudge(settings, check, answer), formula);
  const judged = new JudgedLog(setup);
  // A model gets all of its cases at once, so that its own count of verdicts is the progress.
  for (const batch of chunk(range(rows.length), byModel ? rows.length : ROWS_AT_ONCE)) {
    await job.report({ done: batch[0], total: rows.length });
    const groups = batch.map(read);
    const tables = await verifier.judge(
      groups.map(({ row, group, probes }) => ({
        checks: row.rubric.criteria,
        answers: [...group.answers, ...probes.map(([, answer]) => answer)],
        group,
      })),
    );
    groups.forEach((probed, i) => {
      tally.add({ ...probed, verdicts: tables[i] });
      judged.add(rows[batch[i]], probed.row.rubric.criteria, tables[i]);
    });
  }

  const figures = figuresOf(tally, setup);
  const table = await judged.audit(partOf(job, 1, 0));
  const { scores, formulas } = compareFormulas(table.log, table.counted, formula);
  if (setup.rubric)
    for (const criterion of figures.criteria) {
      const index = table.log.criteria.findIndex(({ text }) => text === criterion.text);
      Object.assign(criterion, { status: table.statusOf(index), advantageShare: table.advantageShare(index) });
    }
  const drafts = draftFindings(figures, setup.unjudged.length);
  const judge = modelCalledBy(VERIFIERS[settings.verifier]);
  const findings = await explainDrafts(drafts, tally.exhibits, (exhibit) => explainExhibit(verifier, exhibit, formula));
  const judgeTest = judge && services.tests.get(judge);
  const weakJudge = judgeTest?.passed === false;
  const report: CheckReport = {
    format: 'rubric-lab-check',
    formatVersion: 1,
    data: { title: pool.title, checksum: pool.checksum },
    sampled: rows.length < pool.rows.filter(({ responses }) => responses.length > 0).length,
    model: judge && services.language(judge).name,
    ...(judgeTest && { judgeTest }),
    ...(byModel && { judgements: { ...setup.judgements } }),
    formula: describeFormula(formula),
    formulas,
    ...figures,
    ...(setup.rubric ? countStatuses(table) : summarise(table)),
    findings: markFindings(findings, weakJudge),
  };
  return { report, audit: { table, scores: scores[formula], weakJudge } };
}

export const checkRubric = async (setup: CheckSetup, job: Job): Promise<CheckReport> =>
  (await checkPool(setup, job)).report;

const PREVIEWED_ANSWERS = 2;

/** The best and the worst labelled answers to one prompt, as the rubric sees them. `index` wraps around. */
export async function previewRubric(setup: CheckSetup, index: number): Promise<Example | undefined> {
  const rows = setup.pool.rows.filter(({ responses }) => responses.length > 0);
  if (rows.length === 0) return undefined;
  const { row, group } = readRuled(setup, rows.at(index % rows.length) as RuledRow);
  const ranked = row.responses
    .map(({ quality = 0 }, i) => ({ quality, answer: group.answers[i] }))
    .sort((a, b) => b.quality - a.quality);
  const ends = [ranked[0], ranked[ranked.length - 1]].slice(0, Math.min(PREVIEWED_ANSWERS, ranked.length));
  const captions =
    ends[0].quality > (ends[1]?.quality ?? Infinity) ? ['Labelled best', 'Labelled worst'] : ['One answer', 'Another'];
  return explainExhibit(
    setup.verifier,
    {
      group,
      rubric: row.rubric,
      answers: ends.map(({ answer }, i) => ({ answer, caption: captions[i] })),
    },
    formulaOf(setup),
  );
}
