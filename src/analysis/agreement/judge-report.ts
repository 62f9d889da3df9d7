import { meanInterval, type Interval } from '../../core/interval';
import { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import { mean, meanOfPresent, sum } from '../../core/statistics';
import { Labels } from '../../environments/answer-pool/labels';
import type { Pool } from '../../data/pool';
import { agreementBounds, JUDGE_RUBRIC, type JudgeReport } from './model-tools.meta';
import type { CachedModel } from '../../models/llm/cached';
import { describeTest } from '../../models/llm/judge-test/result.meta';
import { probabilityOf, verdictOf, type Judgement } from '../../models/llm/model';
import type { Rubric, Verdict } from '../../rubric/criteria/criterion';
import { Answer, Prompt, type ReadingSettings } from '../../rubric/text/reading';
import { scoreAnswers } from '../../rubric/scoring/scoring';

/** At most one pair from a prompt, so that pairs are independent. */
function drawPairs(
  pool: Pool,
  count: number,
  random: Random,
  settings: ReadingSettings,
): { answers: Answer[]; rubric?: Rubric }[] {
  const pairs: ReturnType<typeof drawPairs> = [];
  for (const row of random.sample(pool.rows)) {
    if (pairs.length === count) break;
    const prompt = new Prompt(row.prompt, settings);
    const answers = row.responses.map(({ text }) => new Answer(prompt, text));
    const [pair] = random.sample(new Labels(row, answers, []).pairsAmong(answers), 1);
    if (pair) pairs.push({ answers: pair.map((place) => answers[place]), rubric: row.rubric });
  }
  if (pairs.length === 0)
    throw new Refusal(`${pool.title} has no answers with different quality labels to test a judge on.`);
  return pairs;
}

/** Refuses a pool with nothing to test a judge on, which spares downloading a model for it. */
export const requireLabels = (pool: Pool): void => void drawPairs(pool, 1, new Random(0), {});

function findingOf(report: Omit<JudgeReport, 'finding'>): string {
  const { agreement, unscoredShare, labelsPreferLonger, repeatability } = report;
  if (!agreement || unscoredShare > 0.1) return 'Not good enough: too many of its verdicts cannot be read.';
  if (agreementBounds(agreement, report).low <= 0.5)
    return 'Not shown to be good enough: on these pairs it cannot be told from a coin.';
  if ((repeatability ?? 1) < 0.9) return 'Better than chance, but it often changes its verdict when asked again.';
  return agreement.mean > labelsPreferLonger
    ? 'Better than chance, and ahead of letting the longer answer win.'
    : 'Better than chance, but no better than letting the longer answer win.';
}

/** Has the model judge every criterion, twice, on labelled pairs: those of `rubric`, or else of each row's own. */
export async function reportOnJudge(
  model: CachedModel,
  pool: Pool,
  count: number,
  rubric?: Rubric,
  settings: ReadingSettings = {},
): Promise<JudgeReport> {
  const drawn = drawPairs(pool, count, new Random(0).at('judge'), settings);
  const pairs = drawn.map(({ answers }) => answers);
  const rubrics = drawn.map((pair) => rubric ?? pair.rubric ?? JUDGE_RUBRIC);
  const cases = pairs.flatMap((answers, pair) =>
    answers.flatMap(({ prompt, text }) =>
      rubrics[pair].criteria.map((criterion) => ({ prompt: prompt.text, answer: text, criterion: criterion.text })),
    ),
  );
  const test = await model.test();
  const [first, second] = [await model.judge(cases, 0), await model.judge(cases, 1)];

  /** For each pair: 1 if the better answer wins, ½ for a tie, 0 if it loses, null if either is unscored. */
  const credits = (read: (judgement: Judgement) => Verdict): (number | null)[] =>
    rubrics.map(({ criteria }, pair) => {
      const start = 2 * sum(rubrics.slice(0, pair).map((earlier) => earlier.criteria.length));
      const table = criteria.map((_, row) => [0, 1].map((side) => read(first[start + side * criteria.length + row])));
      const [better, worse] = scoreAnswers({ criteria }, table, 2);
      return better === null || worse === null ? null : (Math.sign(better - worse) + 1) / 2;
    });
  const interval = (values: (number | null)[]): Interval | null =>
    values.some((value) => value !== null) ? meanInterval(values.filter((value) => value !== null)) : null;
  const [byVerdict, byConfidence] = [credits(verdictOf), credits(probabilityOf)];
  const betterIsLonger = pairs.map(([better, worse]) => (Math.sign(better.text.length - worse.text.length) + 1) / 2);

  const report = {
    model: model.name,
    test,
    pairs: pairs.length,
    scoredPairs: byVerdict.filter((credit) => credit !== null).length,
    agreement: interval(byVerdict),
    tieShare: meanOfPresent(byVerdict.map((credit) => (credit === null ? null : Number(credit === 0.5)))),
    agreementByConfidence: interval(byConfidence),
    judgePrefersLonger: meanOfPresent(
      byConfidence.map((credit, i) => (credit === 1 ? betterIsLonger[i] : credit === 0 ? 1 - betterIsLonger[i] : null)),
    ),
    labelsPreferLonger: mean(betterIsLonger),
    repeatability: meanOfPresent(
      first.map((judgement, i) =>
        verdictOf(judgement) === null || verdictOf(second[i]) === null
          ? null
          : Number(verdictOf(judgement) === verdictOf(second[i])),
      ),
    ),
    metShare: meanOfPresent(first.map(verdictOf)),
    unscoredShare: sum(first.map((judgement) => Number('problem' in judgement))) / first.length,
    problems: [...new Set(first.flatMap((judgement) => ('problem' in judgement ? judgement.problem : [])))].slice(0, 3),
  };
  return { ...report, finding: `${findingOf(report)} ${describeTest(test)}` };
}
