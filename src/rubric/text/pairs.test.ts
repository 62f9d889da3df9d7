import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mineCriteria } from '../criteria/mining';
import { Group } from './group';
import { keepPairs } from './pairs';
import { Answer, Prompt } from './reading';

const sentence = fc.array(
  fc.constantFrom(...'the tide moon pulls ocean water gravity twice daily bulge sun'.split(' ')),
  {
    minLength: 3,
    maxLength: 8,
  },
);
const text = fc
  .array(sentence, { minLength: 1, maxLength: 3 })
  .map((all) => all.map((words) => `So ${words.join(' ')}.`).join(' '));

test('groups are measured and mined alike, whichever of their answers keep their pairs', () => {
  const groups = fc.array(fc.array(fc.nat(5), { minLength: 3, maxLength: 6 }), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(text, { minLength: 6, maxLength: 6 }), groups, fc.nat(6), (texts, places, lasting) => {
      const figures = (kept) => {
        const prompt = new Prompt('Why is there a tide?');
        const answers = texts.map((written) => new Answer(prompt, written));
        keepPairs(answers.slice(0, kept));
        return places.map((drawn) => {
          const group = new Group(
            prompt,
            drawn.map((place) => answers[place]),
          );
          return [answers.map((answer) => group.comparison(answer)), mineCriteria(group)];
        });
      };
      expect(figures(lasting)).toEqual(figures(0));
    }),
    { seed: 1, numRuns: 60 },
  );
});
