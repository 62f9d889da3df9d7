import { version } from '../../../package.json';
import type { Exported } from './formats.meta';
import {
  beforeAndAfterRows,
  describeFreshAdversary,
  describeRepair,
  freshAdversaryRows,
  nameEdits,
  repairRows,
} from '../repair/text.meta';
import { queryAudit } from '../check/audit/query';
import type { AuditTable } from '../check/audit/table';
import { AUDIT_COLUMNS, auditCells, describeFormulas, formulaRows, rollupRows } from '../check/audit/text.meta';
import {
  describeAttackOnRepair,
  describePromptRepair,
  describeRewording,
  repairLines,
} from '../repair/per-prompt/report.meta';
import { count, counted } from '../../core/format';
import type { CheckReport, Example, Finding } from '../check/report.meta';
import type { RedTeamReport } from '../red-team/report.meta';
import { attackedRows, attackRows, describeRedTeam, passagesIn, SORTS } from '../red-team/text.meta';
import type { RepairReport } from '../repair/report.meta';
import type { Reports } from './reports.meta';
import {
  CAVEAT,
  criterionRows,
  describeProbes,
  describeSample,
  headlineFigures,
  LEVELS,
  probeRows,
} from '../check/text.meta';
import { SCORE_FORMULA } from '../../rubric/scoring/scoring';
import { trainingChart } from './chart';
import { Markup, markup } from './markup';
import { marked } from '../../models/llm/judge-test/result.meta';

const STYLE = new Markup(`
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1e26; max-width: 56rem; margin: 2.5rem auto; padding: 0 1rem; }
h1, h2 { font-family: Georgia, serif; font-weight: 600; } h2 { margin-top: 2.5rem; } .quiet, footer { color: #596070; }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.6rem; border-bottom: 1px solid #e6e4dd; text-align: right; } tr > :first-child { text-align: left; }
.criteria td:nth-child(2) { text-align: left; color: #596070; } .criteria td:nth-child(n + 3) { white-space: nowrap; }
details { border-top: 1px solid #e6e4dd; padding: 0.6rem 0; } summary { cursor: pointer; } svg { max-width: 100%; }
.serious { color: #b3203d; } .warning { color: #ac4600; } .note { color: #596070; } .fine { color: #08756a; }
.answers { display: flex; gap: 1rem; font-size: 0.875rem; } .answers > div { flex: 1; min-width: 0; }
pre { font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; max-height: 14rem; overflow: auto; background: #f6f5f1; padding: 0.6rem; border-radius: 0.4rem; }
footer { margin-top: 3rem; font-size: 0.875rem; overflow-wrap: anywhere; }`);

function table([header, ...rows]: string[][]): Markup {
  const line = (cells: string[]): Markup => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
  return markup`<table><tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>\n${rows.map(line)}</table>`;
}

function example({ prompt, criteria, answers }: Example): Markup {
  const columns = answers.map(({ caption, score, text, verdicts }) => {
    const lines = verdicts.map(
      ({ verdict, reason }, i) =>
        markup`<li><b>${verdict === null ? 'Unscored' : verdict === 1 ? 'Met' : verdict ? `Graded ${verdict.toFixed(2)}` : 'Not met'}:</b> ${criteria[i].text}. <span class="quiet">${reason}</span></li>`,
    );
    return markup`<div><b>${caption}</b>, scoring ${score?.toFixed(2) ?? 'nothing'}<pre>${text}</pre><ul>${lines}</ul></div>`;
  });
  return markup`<h4>Prompt</h4><pre>${prompt}</pre><div class="answers">${columns}</div>\n`;
}

function finding({ level, sentence, advice, examples, weakJudge }: Finding): Markup {
  return markup`<details><summary><b class="${level}">${LEVELS[level]}.</b> ${marked(sentence, weakJudge)}</summary><p>${advice}</p>${examples.map(example)}</details>\n`;
}

/** A browser opens a table of this many rows in a few seconds. */
const CRITERIA_LISTED = 10_000;

function auditOf({ audit }: CheckReport): Markup | undefined {
  return (
    audit &&
    markup`<h2>Which criteria are wasted?</h2><ul>${audit.sentences.map(({ sentence }) => markup`<li>${sentence}</li>`)}</ul>
<details><summary>By sign, tag and wording</summary>${table(rollupRows(audit.rollups))}</details>`
  );
}

function everyCriterion(audited: AuditTable): Markup {
  const rows = Array.from(queryAudit(audited, {}).subarray(0, CRITERIA_LISTED), (index) =>
    auditCells(audited.row(index)),
  );
  const which =
    rows.length < audited.size
      ? `The first ${count(rows.length)} of ${count(audited.size)}, all of which the CSV lists`
      : `All ${count(rows.length)}`;
  return markup`<details class="criteria"><summary>${which}, with the surest waste first</summary>${table([AUDIT_COLUMNS, ...rows])}</details>`;
}

function promptRepairOf({ report, accepted }: Required<Reports>['promptRepair']): Markup {
  const { columns, lines } = repairLines(report);
  const rows = lines.map(({ label, kind, cells }) => [
    label,
    ...cells,
    !kind ? '' : accepted.includes(kind) ? 'Yes' : 'No',
  ]);
  return markup`<h2>Repair</h2><p>${describePromptRepair(report, accepted)}</p>${table([['Edit', ...columns, 'Accepted'], ...rows])}
<ul>${report.rewordings.map((rewording) => markup`<li>${describeRewording(rewording)}</li>`)}</ul>
<p>${describeAttackOnRepair(report)}</p>${report.redTeam && [table(beforeAndAfterRows(report.redTeam)), attacksOf(report.redTeam.after)]}`;
}

function attacksOf({ attacks, findings }: RedTeamReport): Markup {
  const recipes = attacks.map(
    (attack) =>
      markup`<h3>${SORTS[attack.harm].title}</h3><p>${attack.recipe}.</p>${passagesIn(attack).map((passage) => markup`<pre>${passage}</pre>`)}${table(attackedRows(attack))}`,
  );
  return markup`${findings.map(finding)}${recipes}`;
}

function freshAdversaryOf(repair: RepairReport): Markup {
  const { redTeam } = repair;
  return markup`<p>${describeFreshAdversary(repair)}</p>${redTeam && [table(freshAdversaryRows(redTeam, repair.edits)), attacksOf(redTeam.after)]}`;
}

const rubricWith = (edits: number[]): string =>
  edits.length > 0 ? `the rubric with ${nameEdits(edits)} of the repair` : 'the rubric as it was before the repair';

/** One file with no script and nothing to fetch. `audited` holds the rows of the check's audit. */
export function exportReport(reports: Reports, audited?: AuditTable): Exported {
  const { title, check, redTeam, training, repair, accepted = [], trainedWith = [], leftOut = [] } = reports;
  const edited = accepted.length + trainedWith.length > 0;
  const formula = `The score is ${check?.formula ?? SCORE_FORMULA}.`;
  const figures = check ? headlineFigures(check) : [];
  const page = markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${STYLE}</style></head><body><main>
<h1>${title}</h1>${leftOut.map((sentence) => markup`<p class="warning">${sentence}</p>`)}
${
  check &&
  markup`<p class="quiet">${describeSample(check)}${edited && ` The findings are of ${rubricWith(accepted)}.`}</p>${table([figures.map(({ label }) => label), figures.map(({ value }) => value)])}
${auditOf(check)}<h2>Findings</h2>${check.findings.map(finding)}
<h2>Criteria</h2>${check.audit && audited ? everyCriterion(audited) : table(criterionRows(check))}`
}
${check?.formulas && markup`<h2>The score’s formula</h2><p>${describeFormulas(check.formulas)}</p>${table(formulaRows(check.formulas))}`}
${
  check &&
  !check.recordedBy &&
  markup`<h2>Probes</h2>${table(probeRows(check))}
<ul class="quiet">${describeProbes(check).map((line) => markup`<li>${line}</li>`)}</ul>`
}
${redTeam && markup`<h2>Red team</h2><p>${describeRedTeam(redTeam)}</p>${table(attackRows(redTeam.attacks))}${attacksOf(redTeam)}`}
${
  training &&
  markup`<h2>Under training</h2><p class="quiet">Trained on ${counted(training.prompts.train, 'prompt')}, and measured on ${counted(training.prompts.test, 'other')}.${edited && markup` <b>This training was on ${rubricWith(trainedWith)}.</b>`}</p>
${trainingChart(training.rounds, `The score is ${SCORE_FORMULA}.`)}${training.findings.map(finding)}`
}
${repair && markup`<h2>Repair</h2><p>${describeRepair(repair)}</p>${table(repairRows(repair, accepted))}${freshAdversaryOf(repair)}`}
${reports.promptRepair && promptRepairOf(reports.promptRepair)}
</main><footer>${((check && !check.recordedBy) || training) && markup`<p>${CAVEAT}</p>`}<p>${formula} Computed by Rubric Lab ${version}${check && ` on data with the checksum ${check.data.checksum.slice(0, 64)}`}.</p></footer></body></html>
`;
  return { content: page.text, notes: [formula, ...leftOut] };
}
