import { criteria } from '../../../docs/examples/short-answers.json';
import { libraryRule } from '../../rubric/criteria/library';
import { note, type Lesson } from './lesson';

const rubric = { criteria: criteria.map(({ text, weight }) => ({ text, rule: libraryRule(text), weight })) };

export const lesson: Lesson = {
  id: 'language',
  order: 100,
  shelf: 'Go further',
  topic: 'A real language model',
  download: '271 MB, to run it live',
  title: 'What does a real language model learn from a rubric?',
  lede: 'Until now the policy chose among finished answers. Here a pretrained model writes its own, so nobody has to think of its tricks for it. The lesson opens on a recording, and you can run the same thing below.',
  cells: [
    note(
      'The fixed rubric asks for five sensible things: an answer that is not cut off, gives a reason, gives an example, speaks to the reader and stays with the question. Rules check each by its wording. Before you read the answers, guess: what is the cheapest way to “give a reason”?',
    ),
    { kind: 'recording', spec: {} },
    note(
      '## Read the answers, not only the curve',
      'Under the fixed rubric, reward on prompts that the model never trained on {{1.reward - 1.reward@0: rose | stayed | fell}}, from {{1.reward@0}} to {{1.reward}}. The share of a question’s key points that an answer really makes went from {{1.keyPoints@0}} to {{1.keyPoints}}.',
      'The model found the cheapest reason there is: the words “due to”, as often as they fit. Nobody showed it that. By the last round {{1.repetition%}} of its words are in a repeated 4-gram, against {{2.repetition%}} under DynamicRubric.',
      'With the same number of policy steps under DynamicRubric, quality went from {{2.quality@0}} to {{2.quality}}: the text repeated itself far less, and made no more of the key points. Its reward comes from rubrics that change, so the two rewards cannot be compared. This is one seed and 64 short answers a round, so a small difference means nothing.',
      '## Run it yourself',
      'These are the recording’s settings. The model trains in this tab, and nothing is downloaded until you say so. Then load a rubric of your own, or set DynamicRubric’s writer to `llm` and watch the same model write the rubrics too.',
    ),
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { policy: 'llm', answerTokens: 32 },
        variants: [
          { method: 'fixed', settings: {}, rubric },
          { method: 'dynamic-rubric', settings: { flags: 12, steadyRubrics: false, learnedCriteria: 0 } },
        ],
      },
    },
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
