import { counted } from '../../core/format';
import { Refusal } from '../../core/refusal';
import type { Log } from '../../data/logs/log';
import type { CachedModel } from '../../models/llm/cached';
import { probabilityOf } from '../../models/llm/model';
import { gradedPart, type ReadingSettings } from '../../rubric/text/reading';
import { withJudge, type Question } from './added-verdicts';
import { unusedName } from './judges';
import { rowsFor, sampleQuestions } from './sample';

const PROBLEMS_SHOWN = 3;

/** The whole rubrics of a pair of answers from each of some prompts, as far as the reference ruled on them. */
export function questionsForModel(log: Log, reference: number[], pairs: number): Question[] {
  const questions = sampleQuestions(log, { prompts: pairs }, (ruling) => reference.includes(log.rulings.judge[ruling]));
  if (questions.length === 0)
    throw new Refusal(`${log.title} has no verdict on a criterion that a model could be asked about.`);
  return questions;
}

/** The log with a language model as one more judge. Its verdict is its probability of "met", where it tells that. */
export async function withModelVerdicts(
  log: Log,
  model: CachedModel,
  questions: Question[],
  settings: ReadingSettings,
): Promise<{ log: Log; name: string; notes: string[] }> {
  const criteria = questions.map(({ ruling }) => log.criteria[log.rulings.criterion[ruling]]);
  const judgements = await model.judge(
    (await rowsFor(log, questions)).map(({ prompt, completion }, i) => ({
      prompt,
      answer: gradedPart(prompt, completion, settings),
      criterion: criteria[i].text,
    })),
  );
  const verdicts = questions.map((question, i) => {
    const [probability, { scale }] = [probabilityOf(judgements[i]), criteria[i]];
    const [low, high] = Array.isArray(scale) ? scale : [0, 1];
    return { ...question, met: probability === null ? null : low + probability * (high - low) };
  });
  const name = unusedName(log, model.name);
  const graded = judgements.some((judgement) => 'grade' in judgement);
  const scaled = graded ? 0 : criteria.filter(({ scale }) => scale).length;
  const problems = new Set(judgements.flatMap((judgement) => ('problem' in judgement ? judgement.problem : [])));
  const notes = [
    `${name} was asked for a random sample of ${counted(questions.length, 'verdict')}.`,
    ...(scaled > 0
      ? [
          `It answers yes or no, so for ${counted(scaled, 'rating')} its probability of yes is mapped onto the rating scale.`,
        ]
      : []),
    ...[...problems].slice(0, PROBLEMS_SHOWN).map((problem) => `Unscored: ${problem}.`),
  ];
  return { log: withJudge(log, name, verdicts), name, notes };
}
