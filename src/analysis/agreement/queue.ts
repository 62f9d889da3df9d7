import { resolveSettings } from '../../core/settings';
import { shareOf, type Log } from '../../data/logs/log';
import { gradedPart } from '../../rubric/text/reading';
import { placesOf, withUserVerdicts, type Question } from './added-verdicts';
import { judgeNamed, panelOf } from './judges';
import { fewestSteps, levelValues, matchVerdicts, stepsFitting, wholeSteps, wordingsOf } from './matches';
import { QUEUE_PAGE, UNNAMED_JUDGE, type QueuePage, type QueueSpec } from './report.meta';
import { rowsFor, sampleQuestions } from './sample';
import { isInScope } from './scopes';
import { AGREEMENT_CELL_SETTINGS } from './settings.meta';

const SAMPLE_PROMPTS = 500;
/** A person is offered five levels on a scale that has none, such as 0 to 100. Verdicts a step apart on it disagree. */
const DEFAULT_STEPS = 4;

export interface Queue {
  /** The recorded log, with the person's rulings too. */
  log: Log;
  questions: Question[];
  start: number;
  /** By wording: the steps of the scale that a person rules on. */
  steps: number[];
}

/** Those that move a score most come first. Among equals, an answer's criteria stay together. */
function disagreements(log: Log, reference: number[], judge: number, { scope }: QueueSpec): Question[] {
  const matches = matchVerdicts(log, reference, [judge]);
  const found: (Question & { points: number })[] = [];
  matches.ruling.forEach((ruling, i) => {
    const [x, y, { scale, steps }] = [matches.reference[i], matches.judged[i], matches.levels[matches.wording[i]]];
    const apart = steps > 0 ? Math.abs(Math.round(x * steps) - Math.round(y * steps)) / steps : Math.abs(x - y);
    if (scale !== 'open' && (steps > 0 ? apart > 0 : apart >= 1 / DEFAULT_STEPS) && isInScope(log, ruling, scope))
      found.push({ answer: matches.answer[i], ruling, points: apart * Math.abs(log.rulings.weight[ruling]) });
  });
  return found.sort((a, b) => b.points - a.points);
}

/** From 0 to 1, a person says met or not, unless a judge of that wording gives halves, thirds or quarters. */
function stepsOffered({ criteria, rulings, verdicts, judges }: Log): number[] {
  const { of, first } = wordingsOf(criteria);
  const fits = new Int32Array(first.length * judges.length).fill(-1);
  verdicts.ruling.forEach((ruling, v) => {
    const criterion = rulings.criterion[ruling];
    fits[of[criterion] * judges.length + rulings.judge[ruling]] &= stepsFitting(
      shareOf(verdicts.value[v], criteria[criterion].scale),
    );
  });
  return first.map(({ scale }, wording) => {
    if (Array.isArray(scale) && scale[1] - scale[0] !== 1) return wholeSteps(scale) ?? DEFAULT_STEPS;
    const used = judges.map((_, judge) => fewestSteps(fits[wording * judges.length + judge]));
    return Math.max(1, ...used.filter((steps) => steps <= DEFAULT_STEPS));
  });
}

export function buildQueue(recorded: Log, spec: QueueSpec): Queue {
  const { log, userJudge, found } = withUserVerdicts(recorded, spec.own);
  const { sampleCriteria } = resolveSettings(AGREEMENT_CELL_SETTINGS, spec.settings);
  const criterionOf = (ruling: number): number => log.rulings.criterion[ruling];
  const judge = spec.judge === undefined ? undefined : judgeNamed(log, spec.judge);
  const questions =
    judge === undefined
      ? sampleQuestions(recorded, { prompts: SAMPLE_PROMPTS, criteria: sampleCriteria }, (ruling) =>
          isInScope(log, ruling, spec.scope),
        )
      : disagreements(log, panelOf(log, spec, userJudge).reference, judge, spec);
  const done = new Set(found.map(({ answer, ruling }) => `${answer} ${criterionOf(ruling)}`));
  const start = questions.findIndex(({ answer, ruling }) => !done.has(`${answer} ${criterionOf(ruling)}`));
  return {
    log: { ...recorded, rulings: log.rulings },
    questions,
    start: start < 0 ? questions.length : start,
    steps: stepsOffered(recorded),
  };
}

/** The page that holds the item at `position`, or by default the first that waits for a verdict. */
export async function readQueue({ log, questions, start, steps }: Queue, position = start): Promise<QueuePage> {
  const from = QUEUE_PAGE * Math.floor(Math.max(0, Math.min(position, questions.length - 1)) / QUEUE_PAGE);
  const shown = questions.slice(from, from + QUEUE_PAGE);
  const places = placesOf(log, shown);
  const items = (await rowsFor(log, shown)).map(({ prompt, completion, criteria }, i) => {
    const criterion = log.rulings.criterion[shown[i].ruling];
    const { text, scale } = log.criteria[criterion];
    return {
      at: places[i],
      prompt,
      answer: gradedPart(prompt, completion, {}),
      weight: log.rulings.weight[shown[i].ruling],
      scale,
      choices: levelValues(Array.isArray(scale) ? scale : [0, 1], steps[wordingsOf(log.criteria).of[criterion]]),
      verdicts: criteria
        .filter((verdict) => verdict.text === text)
        .map(({ judge, met, reason }) => ({ judge: judge || UNNAMED_JUDGE, met, reason })),
    };
  });
  return { total: questions.length, start, from, items };
}
