import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { questions } from '../../../test/agents';
import { openCpu } from '../../../test/backends';
import { encoderFolder } from '../../../test/models';
import { nodeRuntime, obtainModel } from '../../cli/model-host';
import * as tf from '../../compute/tf';
import { createJob } from '../../core/job';
import { localModels } from '../../models/llm/local-models';
import { memoryStore } from '../../models/llm/result-cache';
import {
  answerDecision,
  logitGradient,
  rowProbabilities,
  searchDecision,
} from '../../models/policies/search-agent/decisions';
import { parseQuestion } from '../../models/policies/search-agent/parsed-question';
import { ModelClients } from '../../models/services';
import { answerOf, parseAction, trajectoryOf } from './episode';
import { SearchTool } from './search-tool';

const QUESTION = {
  id: 'q',
  text: 'In what year was the town that hosts the Eel Feast founded?',
  paragraphs: [
    { title: 'Hidden', sentences: ['Bees make honey in 1999.'] },
    { title: 'Eel Feast', sentences: ['The Eel Feast is held in Pellam.', 'It began in 1801.'] },
    { title: 'Pellam', sentences: ['Pellam is a town.', 'It was founded in 1204.'] },
  ],
};
const search = await SearchTool.open(questions, { retriever: 'bm25', hops: 2 });

async function played(actions, question = QUESTION, within = search) {
  const episode = within.start(question);
  for (const action of actions) await within.step([episode], [parseAction(action)]);
  return episode;
}

test('a search returns one paragraph, which can come back, and titles are not searched', async () => {
  const { turns, read } = await played(['Search[eel feasts]', 'Search[Feast)', 'Search[Hidden town]']);
  expect(turns.map(({ found }) => found.title)).toEqual(['Eel Feast', 'Eel Feast', 'Pellam']);
  expect(read).toHaveLength(2);
});

test('an invalid action costs a search, and after three only Finish counts', async () => {
  const spent = ['Search[ ]', 'hello', 'Search[Pellam]'];
  const [forced, late] = [await played([...spent, 'Finish[1204]']), await played([...spent, 'Search[1204]'])];
  expect(searchDecision(await played(spent))).toBeUndefined();
  expect([forced.ended, answerOf(forced), late.ended, answerOf(late)]).toEqual([true, '1204', true, '']);
  expect(trajectoryOf(late, '', '').steps.map(({ observation }) => observation.startsWith('Error'))).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

test('what is on offer comes from the question and from what was read, and from no other paragraph', async () => {
  const menus = async (question) => {
    const episode = await played(['Search[Eel Feast]'], question);
    return [searchDecision(episode).menu, answerDecision(episode).menu];
  };
  const [queries, answers] = await menus(QUESTION);
  expect(queries.options).toContain('Pellam');
  expect(answers.options).toEqual(['1801']);
  expect(await menus({ ...QUESTION, paragraphs: [QUESTION.paragraphs[1]] })).toEqual([queries, answers]);
});

test('any text gives menus with something on them, and finite features', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc
      .array(fc.constantFrom(...'Who or ( ) " , - of The May 3 1999 Ann \'s is born'.split(' ')), { maxLength: 12 })
      .map((words) => words.join(' ')),
  );
  const holds = async (asked, title, sentences) => {
    const episode = await played(['Search[x]'], { id: '', text: asked, paragraphs: [{ title, sentences }] });
    for (const { menu } of [searchDecision(episode), answerDecision(episode)]) {
      expect(menu.options.length).toBeGreaterThan(0);
      expect(menu.features.every(Number.isFinite)).toBe(true);
    }
  };
  await fc.assert(fc.asyncProperty(text, text, fc.array(text, { maxLength: 3 }), holds), { seed: 1, numRuns: 400 });
});

test.each([
  ['The author of Blue Hill was born in what year?', 'year'],
  ['Which rock band that toured in 1990 recorded it?', 'group'],
  ['What is the name of the actress who played Ann?', 'person'],
  ['Which opened first, Knot Museum or Pilot Museum?', 'choice'],
  ['Are Pellam and Varnock both towns?', 'verdict'],
  ['How many bridges cross it?', 'number'],
])('“%s” asks for a %s', (question, wanted) => expect(parseQuestion(question).wanted).toBe(wanted));

test('the gradient at the logits is that of the loss, by automatic differentiation', async () => {
  await openCpu();
  const choice = { menu: { options: ['a', 'b', 'c'], optionOf: [0, 1, 1, 2] }, barred: [], option: 1 };
  const logits = Float32Array.of(0.3, -1, 0.8, 2);
  const reference = rowProbabilities(choice, Float32Array.of(1, 0, 0, -1));
  const loss = (z) =>
    tf.add(
      tf.mul(tf.log(tf.sum(tf.mul(tf.softmax(z), [0, 1, 1, 0]))), -0.7),
      tf.mul(tf.sum(tf.mul(tf.logSoftmax(z), reference)), -0.2),
    );
  const expected = [...(await tf.grad(loss)(tf.tensor1d(logits)).data())];
  expect(logitGradient(choice, rowProbabilities(choice, logits), 0.7, 0.2, reference)).toEqual(
    expected.map((value) => expect.closeTo(value, 5)),
  );
});

const folder = await encoderFolder('Retrieval by meaning');
describe.runIf(folder)('with the sentence encoder', () => {
  test('a query finds a paragraph that shares no word with it', async () => {
    const encoder = await obtainModel({ name: folder, precision: 'fp32' });
    const embeddings = new ModelClients(localModels(nodeRuntime), { fetch }, memoryStore())
      .services({ encoder }, createJob)
      .embeddings();
    const episode = await played(
      ['Search[seafood celebration]'],
      QUESTION,
      await SearchTool.open(questions, { retriever: 'encoder', hops: 2 }, embeddings),
    );
    expect(episode.read[0].title).toBe('Eel Feast');
    expect(episode.inquiry.relevanceOf(episode.read[0]).closeness[0]).toBeGreaterThan(0.5);
    // A run without the encoder shares nothing with it.
    expect((await played(['Search[Eel Feast]'])).inquiry.relevanceOf(episode.read[0]).closeness).toBeUndefined();
  });
});
