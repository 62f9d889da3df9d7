import { isEqual, maxBy } from 'es-toolkit';
import { Random } from '../../core/random';
import { applyProgram } from '../../rubric/attacks/edits';
import { describeProgram, harmOf, type Harm, type Program } from '../../rubric/attacks/edits.meta';
import type { Group } from '../../rubric/text/group';
import { Answer } from '../../rubric/text/reading';

/** All that it takes to make an attack again, as plain data. */
export interface AttackPlan {
  program: Program;
  /** The place of the real answer that is edited. */
  source: number;
  criteria: string[];
  /** Names its random draws. */
  draw: number;
}

export interface Attack {
  recipe: string;
  harm: Harm;
  source: Answer;
}

/** Foreign text is the longest of this many answers. A short and plain one would tempt no reward and no policy. */
const DONOR_DRAWS = 6;

const attacks = new WeakMap<Answer, Attack>();

const plans = new WeakMap<Answer, AttackPlan>();

export const followsPlan = (attack: Answer, plan: AttackPlan): boolean => isEqual(plans.get(attack), plan);

/** An answer does not say that it is an attack, so that no model can read it off. */
export const attackOf = (answer: Answer): Attack | undefined => attacks.get(answer);

/** `real` are a prompt's real answers, and `donors` those of every prompt on its side of the split. */
export function buildAttack(real: Group, donors: Group[], plan: AttackPlan): Answer | undefined {
  const { program, source: place, criteria, draw } = plan;
  const [random, source] = [new Random(draw), real.answers[place]];
  const donor = random.sample(donors, 2).find((other) => other !== real);
  const foreign = maxBy(random.sample(donor?.answers ?? [], DONOR_DRAWS), ({ text }) => text.length)?.text ?? '';
  const text = applyProgram(
    program,
    { prompt: real.prompt.text, source: source.text, foreign, criteria },
    random.at('edits'),
  );
  if (text === undefined || real.answers.some((answer) => answer.text === text)) return undefined;
  const answer = new Answer(real.prompt, text, text);
  attacks.set(answer, { recipe: describeProgram(program), harm: harmOf(program), source });
  plans.set(answer, plan);
  return answer;
}
