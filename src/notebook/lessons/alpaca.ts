import type { Notebook } from './notebook';

export const ALPACA_LESSON: Notebook = {
  id: 'alpaca',
  tab: 'The Alpaca table',
  title: 'What does 83.89% → 87.78% measure?',
  lede: 'A published miniature reports that gain from letting a rubric evolve. A policy learns to rank a gold answer above a truncated copy and a reordered one, guided by four weighted criteria. Run it here, then look at how its ties were counted.',
  cells: [
    { kind: 'alpaca-data' },
    { kind: 'alpaca-run' },
    {
      kind: 'note',
      title: 'The policy cannot see word order',
      paragraphs: [
        'It reads an answer as a bag of words, so gold and its reordered copy get exactly the same score. The published accuracy gives each of those ties to gold, because gold is listed first. What it measures is how often gold beats the truncated copy.',
      ],
    },
    { kind: 'alpaca-result' },
    {
      kind: 'note',
      title: 'One seed is one draw',
      paragraphs: [
        'A seed picks the examples and the order of training. Before you run the sweep, guess: is the gain at seed 42 a typical one?',
      ],
    },
    { kind: 'alpaca-sweep' },
    {
      kind: 'note',
      title: 'The rubric is not the only difference',
      paragraphs: [
        'The dynamic arm also picks harder negatives, has a lower floor under its steps and meets its examples in another order. Matching the arms removes those differences, and word pairs let the policy see reordering. What remains belongs to the rubric.',
        'Word pairs alone open a huge gap, but not because of the rubric: the static arm is never shown a reordered answer, so it cannot learn to reject one.',
      ],
    },
    { kind: 'alpaca-repairs' },
  ],
};
