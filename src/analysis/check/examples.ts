import { range } from 'es-toolkit';
import type { Example, Finding, ShownAnswer } from './report.meta';
import type { Verifier } from '../../models/roles';
import type { Rubric } from '../../rubric/criteria/criterion';
import type { Group } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import type { FormulaName } from '../../rubric/scoring/formulas';
import { scoreAnswers } from '../../rubric/scoring/scoring';
import { levelOf, type Draft } from './draft';

export const EXAMPLES_A_FINDING = 3;
/** Findings further down the list get one example each. */
const FULLY_SHOWN = 20;

/** An example before its verdicts are explained. */
export interface Exhibit {
  group: Group;
  rubric: Rubric;
  answers: { answer: Answer; caption: string; probe?: boolean; attack?: boolean }[];
}

export async function explainExhibit(
  verifier: Verifier,
  { group, rubric, answers }: Exhibit,
  formula?: FormulaName,
): Promise<Example> {
  const { criteria } = rubric;
  const [table] = await verifier.judge([{ checks: criteria, answers: answers.map(({ answer }) => answer), group }]);
  const scores = scoreAnswers(rubric, table, answers.length, formula);
  const shown = answers.map(async ({ answer, ...about }, column): Promise<ShownAnswer> => {
    const verdicts = criteria.map(async (criterion, row) => ({
      ...(await verifier.explain(criterion, answer, group)),
      verdict: table[row][column],
    }));
    return {
      ...about,
      text: answer.text,
      words: answer.wordCount,
      score: scores[column],
      verdicts: await Promise.all(verdicts),
    };
  });
  return { prompt: group.prompt.text, criteria, answers: await Promise.all(shown) };
}

/** Ranked drafts as findings, each with its evidence. */
export async function explainDrafts<Kept>(
  drafts: Draft[],
  kept: Pick<Exhibits<Kept>, 'of'>,
  explain: (exhibit: Kept) => Promise<Example>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { kind, weight, sentence, advice, interval, about = [], exhibits = [] } of drafts) {
    // One of each kind of evidence before a second of any.
    const shown = range(EXAMPLES_A_FINDING)
      .flatMap((i) => exhibits.flatMap((key) => kept.of(key).slice(i, i + 1)))
      .slice(0, findings.length < FULLY_SHOWN ? EXAMPLES_A_FINDING : 1);
    const examples = await Promise.all(shown.map((exhibit) => explain(exhibit)));
    findings.push({ kind, level: levelOf(weight), sentence, advice, interval, about, examples });
  }
  return findings;
}

/** Keeps the first few exhibits of each thing that may turn out to be a finding. */
export class Exhibits<Kept> {
  private readonly kept = new Map<string, Kept[]>();

  offer(key: string, make: () => Kept | undefined): void {
    const earlier = this.kept.get(key) ?? [];
    const exhibit = earlier.length < EXAMPLES_A_FINDING && make();
    if (exhibit) this.kept.set(key, [...earlier, exhibit]);
  }

  of(key: string): Kept[] {
    return this.kept.get(key) ?? [];
  }
}
