import { describeCriterionCounts, describeFormulas, rollupRows } from '../analysis/check/audit/text.meta';
import type { CheckReport, Finding } from '../analysis/check/report.meta';
import * as words from '../analysis/check/text.meta';
import { marked } from '../models/llm/judge-test/result.meta';
import { printable, table } from './output';

// What `lab check` prints.

const REMEDIES = new Map([
  ['unjudged', 'Add --set verifier=llm, or verifier=server with --server and --model.'],
  ['noGroups', '"lab sample" does that.'],
]);
/** A summary fits one screen. */
const KINDS_SHOWN = 4;
const FINDINGS_SHOWN = 3;

export function listFindings(findings: Finding[]): string {
  return findings
    .map(({ kind, level, sentence, advice, weakJudge }, i) => {
      const more = level === 'fine' ? '' : `${advice} ${REMEDIES.get(kind) ?? ''}`.trim();
      return `${String(i + 1).padStart(2)}. ${words.LEVELS[level]}: ${printable(marked(sentence, weakJudge))}${more && `\n    ${more}`}`;
    })
    .join('\n');
}

/** Paragraphs. Where each prompt has a rubric of its own, criteria are too many to list, and are rolled up. */
export function describeCheck(report: CheckReport): string[] {
  const { audit, criterionCounts, formulas, findings } = report;
  const formula = formulas ? [describeFormulas(formulas)] : [];
  if (!audit || !criterionCounts)
    return [
      words.describeSample(report),
      listFindings(findings),
      table(words.criterionRows(report)),
      table(words.probeRows(report)),
      words.describeProbes(report).join('\n'),
      ...formula,
    ];
  const [signs, tags, wordings] = ['sign', 'tag', 'wording'].map((sort) =>
    audit.rollups.filter(({ by }) => by === sort),
  );
  const faults = findings.filter(({ level, kind }) => level !== 'fine' && !(report.recordedBy && kind === 'noLabels'));
  const shown = faults.flatMap((fault, i) =>
    i < FINDINGS_SHOWN || fault.kind === 'unjudged' ? { ...fault, advice: '' } : [],
  );
  const more = faults.length - shown.length;
  return [
    printable(words.describeSample(report)),
    audit.sentences.map(({ sentence }) => `- ${printable(sentence)}`).join('\n'),
    `Criteria: ${describeCriterionCounts(criterionCounts)}.\n${table(rollupRows([...signs, ...(tags.length > 0 ? tags : wordings.filter(({ prompts }) => 2 * prompts > report.prompts || 2 * criterionCounts.unknown > audit.criteria)).slice(0, KINDS_SHOWN)]).map((row) => row.map(printable)))}`,
    ...formula,
    ...(shown.length > 0 ? [listFindings(shown) + (more > 0 ? `\n    The report has ${more} more.` : '')] : []),
  ];
}
