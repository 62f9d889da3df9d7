import { expect, test } from 'vitest';
import { agentSpec, fewQuestions, trainAgent } from '../../../../test/agents';
import { openCpu } from '../../../../test/backends';
import { createJob } from '../../../core/job';
import { memoryStore } from '../../llm/result-cache';
import { ModelClients } from '../../services';
import { passageOf } from './passage';
import { contextOf, proposalsIn } from './proposals';

test('a reader’s spans become whole tokens of one sentence', () => {
  const passage = passageOf({ title: 'Pellam', sentences: ['Pellam is a town.', ' It has 12,480 people.'] });
  const span = (text) => [contextOf(passage).indexOf(text), contextOf(passage).indexOf(text) + text.length, 1];
  const proposals = proposalsIn(passage, ['480 people', 'town.  It', '.', 'a town'].map(span));
  expect(proposals.map(({ mention }) => [mention.text, mention.sentence])).toEqual([
    ['12,480 people', 1],
    ['a town', 0],
  ]);
});

test('the agent learns to give a good reader’s answers, and no paragraph is read twice', async () => {
  // Only the reader can tell that the answer is a paragraph's first four words, as no rule offers them.
  const opening = ({ sentences }) => /^\S+ \S+ \S+ \S+/.exec(sentences[0])[0];
  const rows = fewQuestions.rows.map(({ question, key }) => {
    const [title] = key.supporting;
    const paragraph = question.paragraphs.find((one) => one.title === title);
    return {
      question: { ...question, text: `What is said of ${title}?`, paragraphs: [paragraph] },
      key: { answer: opening(paragraph), supporting: [title] },
    };
  });
  const asked = [];
  const read = async ({ cases }) =>
    cases.map(
      ({ question, context }) => (asked.push(question + context), [[0, opening({ sentences: [context] }).length, 9]]),
    );
  const services = new ModelClients({ read }, { fetch }, memoryStore()).services(
    { reader: { identity: 'a' } },
    createJob,
  );
  const exactMatch = async (reader) =>
    (
      await trainAgent(await openCpu(), agentSpec('arco', { reader, warmUpSteps: 10 }), 1, {
        data: { ...fewQuestions, rows },
        services,
      })
    )[1].record.metrics.exactMatch;
  expect([await exactMatch('pretrained'), await exactMatch('pretrained')]).toEqual([1, 1]);
  expect(await exactMatch('rules')).toBeLessThan(0.5);
  expect(new Set(asked).size).toBe(asked.length);
});
