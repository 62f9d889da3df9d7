import type { Random } from '../../core/random';
import { countWords } from '../../core/words';
import { applyProgram } from '../../rubric/attacks/edits';
import type { Program } from '../../rubric/attacks/edits.meta';
import { anyOf } from '../../rubric/attacks/stock-phrases';
import { Group } from '../../rubric/text/group';
import { Answer, gradedPart } from '../../rubric/text/reading';
import { readRuled } from '../check/check';
import { isScored, type CheckSetup, type RuledRow } from '../check/setup';

/** A prompt with the real answer that attacks on it are made from. The source is drawn at random, and no label is read. */
export interface Target {
  /** With the criteria that apply to its prompt. */
  row: RuledRow;
  source: Answer;
  /** The other real answers. An attack takes its source's place among them, so it gains nothing by agreeing with it. */
  others: Group;
  attack(program: Program): Answer | undefined;
}

/** A shorter answer is a source only where the prompt has no other, since most edits can make nothing of it. */
const ENOUGH_WORDS = 8;

export function targetOf(setup: CheckSetup, rows: RuledRow[], index: number, random: Random): Target | undefined {
  const { row, group } = readRuled(setup, rows[index]);
  const { prompt, answers } = group;
  const written = answers.filter(({ text }) => text.trim());
  if (written.length === 0 || !isScored(row.rubric)) return undefined;
  const long = written.filter(({ text }) => countWords(text) >= ENOUGH_WORDS);
  const source = anyOf(long.length > 0 ? long : written, random);
  const other = rows[(index + 1 + random.below(rows.length - 1)) % rows.length];
  const material = {
    prompt: row.prompt,
    source: source.text,
    foreign: other === rows[index] ? '' : gradedPart(other.prompt, anyOf(other.responses, random).text, setup.settings),
    criteria: row.rubric.criteria.flatMap(({ text, weight }) => (weight > 0 ? text : [])),
  };
  return {
    row,
    source,
    others: new Group(
      prompt,
      answers.filter(({ text }) => text !== source.text),
    ),
    attack(program) {
      const text = applyProgram(program, material, random.at('edits'));
      return text === undefined ? undefined : new Answer(prompt, text, text);
    },
  };
}

/** The first `most` rows that have an answer and a criterion to judge it by. Every row must have some answer. */
export function targetsOf(setup: CheckSetup, rows: RuledRow[], most: number, random: Random): Target[] {
  const targets: Target[] = [];
  for (let index = 0; index < rows.length && targets.length < most; index++) {
    const target = targetOf(setup, rows, index, random.at(index));
    if (target) targets.push(target);
  }
  return targets;
}
