import type { Agreement, AgreementReport, Confusion, JudgeAgreement } from '../analysis/agreement/report.meta';
import {
  arePerPrompt,
  columnsFor,
  describeCoverage,
  describePeople,
  isBinary,
  MEASURES,
  measuresIn,
  showBounds,
  showValue,
  showVerdict,
} from '../analysis/agreement/text.meta';
import { count, counted, opening } from '../core/format';
import { escapeUnit } from '../core/json';
import { table } from './output';

const ROWS_SHOWN = 12;
/** A prompt's own criteria have few verdicts each, so the worst few are enough. */
const PER_PROMPT_ROWS_SHOWN = 5;
const JUDGES_IN_FULL = 3;
const NAME_WIDTH = 40;

/** Names come from the log, and must not steer a terminal. */
const plain = (text: string): string => text.replace(/\s+/g, ' ').replace(/\p{Cc}/gu, escapeUnit);

function figures(row: Agreement): string {
  return table([
    ['', 'Value', '95% interval'],
    ...measuresIn([row]).map((name) => {
      const { label, share } = MEASURES[name];
      return [label, showValue(row[name], share, true), showBounds(row.intervals[name], share)];
    }),
  ]);
}

function matrix({ levels, counts }: Confusion, reference: string, judge: string): string {
  const names = levels.map((level) => showVerdict(level, isBinary(levels)));
  return table([
    [plain(`${reference} ↓  ${judge} →`), ...names],
    ...counts.map((row, i) => [names[i], ...row.map(count)]),
  ]);
}

function parts(heading: string, rows: (Agreement & { name: string })[]): string[] {
  if (rows.length < 2) return [];
  const columns = columnsFor(rows);
  const shown = arePerPrompt(rows) ? PER_PROMPT_ROWS_SHOWN : ROWS_SHOWN;
  const lines = rows
    .slice(0, shown)
    .map((row) => [
      opening(plain(row.name), NAME_WIDTH),
      count(row.n),
      ...columns.map((name) => showValue(row[name], MEASURES[name].share, true)),
    ]);
  const more = rows.length > shown ? `\n${count(rows.length - shown)} more are in --json.` : '';
  return [table([[heading, 'n', ...columns.map((name) => MEASURES[name].short)], ...lines]) + more];
}

function section({ reference, findings, tags, criteria }: AgreementReport, row: JudgeAgreement): string[] {
  const ofJudge = <Row extends { judge: string }>(rows: Row[]): Row[] =>
    rows.filter(({ judge }) => judge === row.judge);
  return [
    plain(`“${row.judge}” against “${reference}”, computed here. ${describeCoverage(row, reference)}`),
    ofJudge(findings)
      .map(({ sentence }) => `- ${plain(sentence)}`)
      .join('\n'),
    ...(row.n > 0 ? [figures(row)] : []),
    ...row.confusion.map((confusion) => matrix(confusion, reference, row.judge)),
    ...parts(
      'Tag',
      ofJudge(tags).map((one) => ({ ...one, name: one.tag })),
    ),
    ...parts(
      'Criterion',
      ofJudge(criteria).map((one) => ({ ...one, name: one.text })),
    ),
  ];
}

/** For a terminal. */
export function describeAgreement(report: AgreementReport): string {
  const { judges, ceiling, notes, roster } = report;
  const models = judges.filter(({ judge }) => roster.some(({ name, person }) => name === judge && !person));
  const inFull = (models.length > 0 ? models : judges).slice(0, JUDGES_IN_FULL);
  return [
    ...inFull.flatMap((row) => section(report, row)),
    ...parts(
      'Judge',
      judges.map((row) => ({ ...row, name: row.judge })),
    ),
    ...(ceiling
      ? [
          `Agreement between people, which is the most to expect of a judge, on ${counted(ceiling.n, 'verdict')}:`,
          figures(ceiling),
        ]
      : []),
    plain([describePeople(report), ...notes].join(' ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}
