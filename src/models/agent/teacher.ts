// Stands in for ARCO's teacher model, on training questions only. It reads well, since it has the key, and searches blind.
import type { Random } from '../../core/random';
import { range } from '../../core/statistics';
import type { AnswerKey } from '../../data/questions';
import { normaliseAnswer } from '../../rubric/answers';
import { answerDecision, commit, searchDecision, type Choice, type Choices, type Decision } from './decisions';
import type { Actor } from './environment';
import { supportRecall, type Episode } from './episode';
import { STOP } from './search-menu';

/** It tries any query on offer until it has the evidence, and then picks the right answer if that is on offer. */
export function scriptedTeacher(keyOf: (episode: Episode) => AnswerKey, noted: Choices, random: Random): Actor {
  const anyOf = ({ menu, barred }: Decision, least: number): number => {
    const open = range(menu.options.length).filter((option) => option >= least && !barred.includes(option));
    return open[random.below(open.length)] ?? STOP;
  };
  return (episodes) =>
    episodes.map((episode) => {
      const key = keyOf(episode);
      const recall = supportRecall(episode.read, key);
      const made: Choice[] = [];
      const search = searchDecision(episode);
      if (search) made.push({ ...search, option: recall === 1 ? STOP : anyOf(search, STOP + 1) });
      if (!search || made[0].option === STOP) {
        const answer = answerDecision(episode);
        const gold = normaliseAnswer(key.answer);
        const right = recall >= 1 ? answer.menu.options.findIndex((text) => normaliseAnswer(text) === gold) : -1;
        made.push({ ...answer, option: right >= 0 ? right : anyOf(answer, 0) });
      }
      return commit(episode, made, noted);
    });
}
