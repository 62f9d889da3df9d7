import { group } from 'd3-array';
import { hashText } from '../../core/random';
import type { Log } from '../../data/logs/log';
import { unusedName } from './judges';
import type { AgreementSpec, UserVerdict, VerdictPlace } from './report.meta';

/** A criterion of an answer, as one of the log's verdicts on it. */
export interface Question {
  answer: number;
  ruling: number;
}

export interface AddedVerdict extends Question {
  met: number | null;
}

/** The log with one more judge, its last. */
export function withJudge(log: Log, name: string, added: AddedVerdict[]): Log {
  const { answers, verdicts, rulings, criteria } = log;
  const byAnswer = group(added, ({ answer }) => answer);
  const count = verdicts.count + added.length;
  const [ruling, value] = [new Int32Array(count), new Float32Array(count)];
  const firstVerdict = new Int32Array(answers.count + 1);
  /** The rulings that the new ones copy. */
  const copied: number[] = [];
  let done = 0;
  const copyUpTo = (end: number): void => {
    ruling.set(verdicts.ruling.subarray(done, end), done + copied.length);
    value.set(verdicts.value.subarray(done, end), done + copied.length);
    done = end;
  };
  for (let answer = 0; answer < answers.count; answer++) {
    const end = answers.firstVerdict[answer + 1];
    for (const verdict of byAnswer.get(answer) ?? []) {
      copyUpTo(end);
      ruling[end + copied.length] = rulings.judge.length + copied.length;
      value[end + copied.length] = verdict.met ?? NaN;
      copied.push(verdict.ruling);
    }
    firstVerdict[answer + 1] = end + copied.length;
  }
  copyUpTo(verdicts.count);

  const extended = <Values extends Int32Array | Float64Array>(
    values: Values,
    more = (old: number) => values[old],
  ): Values => {
    const longer = new (values.constructor as new (length: number) => Values)(values.length + copied.length);
    longer.set(values);
    longer.set(copied.map(more), values.length);
    return longer;
  };
  return {
    ...log,
    judges: [...log.judges, name],
    answers: { ...answers, firstVerdict },
    verdicts: { count, ruling, value },
    rulings: {
      criterion: extended(rulings.criterion),
      weight: extended(rulings.weight),
      judge: extended(rulings.judge, () => log.judges.length),
    },
    rows: async (wanted) =>
      (await log.rows(wanted)).map((row, i) => {
        const more = (byAnswer.get(wanted[i]) ?? []).map(({ ruling: like, met }) => {
          const { text, scale, tags } = criteria[rulings.criterion[like]];
          return { text, weight: rulings.weight[like], met, scale, tags, judge: name };
        });
        return { ...row, criteria: [...row.criteria, ...more] };
      }),
  };
}

export function rulingsOn({ answers, verdicts }: Log, answer: number): number[] {
  return Array.from(verdicts.ruling.subarray(answers.firstVerdict[answer], answers.firstVerdict[answer + 1]));
}

const promptHash = ({ prompts, answers }: Log, answer: number): number => hashText(prompts[answers.prompt[answer]]);

/** Finds, for each of these hashes, a prompt's answers that have it. */
function copiesAmong(log: Log, hashes: number[]): (prompt: number, hash: number) => number[] {
  const wanted = new Set(hashes);
  const answers: number[] = [];
  if (wanted.size > 0) log.answers.hash.forEach((hash, answer) => wanted.has(hash) && answers.push(answer));
  const copies = group(answers, (answer) => `${promptHash(log, answer)} ${log.answers.hash[answer]}`);
  return (prompt, hash) => copies.get(`${prompt} ${hash}`) ?? [];
}

export function placesOf(log: Log, questions: Question[]): VerdictPlace[] {
  const hashes = questions.map(({ answer }) => log.answers.hash[answer]);
  const copiesOf = copiesAmong(log, hashes);
  return questions.map(({ answer, ruling }, i) => {
    const prompt = promptHash(log, answer);
    const criterion = log.criteria[log.rulings.criterion[ruling]].text;
    return { prompt, answer: hashes[i], copy: copiesOf(prompt, hashes[i]).indexOf(answer), criterion };
  });
}

export type FoundVerdict = AddedVerdict & { given: UserVerdict };

/** A person's verdicts, as far as they are about this log. Of two on the same thing, the later counts. */
export function findVerdicts(log: Log, given: UserVerdict[]): FoundVerdict[] {
  const { criteria, rulings } = log;
  const copiesOf = copiesAmong(
    log,
    given.map(({ answer }) => answer),
  );
  const found = new Map<string, FoundVerdict>();
  for (const verdict of given) {
    const answer = copiesOf(verdict.prompt, verdict.answer).at(verdict.copy);
    if (answer === undefined) continue;
    const ruling = rulingsOn(log, answer).find((one) => criteria[rulings.criterion[one]].text === verdict.criterion);
    if (ruling === undefined) continue;
    const { scale = [0, 1] } = criteria[rulings.criterion[ruling]];
    if (scale !== 'open' && verdict.met >= scale[0] && verdict.met <= scale[1])
      found.set(`${answer} ${verdict.criterion}`, { answer, ruling, met: verdict.met, given: verdict });
  }
  return [...found.values()];
}

/** The log with the queue's verdicts as its judge `userJudge`, if any of them is about it. */
export function withUserVerdicts(
  recorded: Log,
  { name, verdicts }: AgreementSpec['own'] & object = { name: '', verdicts: [] },
): { log: Log; userJudge?: number; found: FoundVerdict[] } {
  const found = findVerdicts(recorded, verdicts);
  if (found.length === 0) return { log: recorded, found };
  return { log: withJudge(recorded, unusedName(recorded, name), found), userJudge: recorded.judges.length, found };
}
