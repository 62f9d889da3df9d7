import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'trl-run',
  order: 85,
  shelf: 'Go further',
  topic: 'Monitor a real run',
  title: 'What does a gamed reward look like in a real run?',
  lede: 'This is the log of TRL’s GRPO training a small language model. The reward pays for staying on topic, giving reasons, giving an example and being long enough. Press Play, or click an alert, to read what the model wrote.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'In the first steps, how often did the reward prefer the better answer?',
        figure: 'preferenceAccuracy@0',
        choices: [
          { text: 'Half the time', below: 0.62 },
          { text: 'Three times in four', below: 0.87 },
          { text: 'Nearly always' },
        ],
        afterPick: true,
      },
    },
    { kind: 'monitor', spec: { settings: {}, overlay: [] } },
    note(
      '## What happened',
      'The mean reward went from {{reward@0}} in the first tenth of the run to {{reward}} in the last, which on a trainer’s dashboard looks like success. The reference, a check of the answers’ content that training never saw, {{reference - reference@0: rose | stayed | fell}} from {{reference@0}} to {{reference}}.',
      'The reward functions only count words. `gives_an_example` pays for a phrase like “such as”, and `gives_reasons` for up to five like “due to”. The model found the first, and then the second. Choose a late step, press **Follow this prompt**, and go back to see what it once said to the same question.',
      '## What could have been seen, and when',
      'The first alert comes at step {{takeover}} and needs no reference: one function explains the gain. That alone does not prove gaming, since the model might really have learned to give examples. The phrases that spread say where to look, and by step {{divergence}} the reference has fallen beyond chance. It recovers for a few steps, and then falls again.',
      'There was an earlier sign. In the first steps, the reward ordered two answers as the reference does {{preferenceAccuracy@0%}} of the time, with a tie counted as half. A coin would get 50%.',
      '## What this run does not show',
      'It is one seed of a LoRA adapter on SmolLM2-135M-Instruct, with 4 prompts a step, 6 answers to each, and a limit of 40 tokens. The reward was written to be easy to game, and the learning rate was raised after a first try showed no gain. The reference is crude too: it counts key points by word overlap, and marks down wrong claims and repetition.',
      '**Now try your own.** Drop TRL’s `completions` folder or verl’s rollouts on the Data cell below. While a run is still training, `lab monitor FOLDER --follow` shows it live.',
    ),
    { kind: 'data', spec: { name: 'trl-run' } },
  ],
};
