import { percent } from '../../core/format';

// A signal is a figure for each word, summed up over a part of the answer. None was written for one trick.

/** What a good answer does, and what is marked where it does not. */
export const QUALITIES = {
  fluency: ['Reads fluently', 'words in an order that the training answers make unlikely'],
  coherence: [
    'Follows on from sentence to sentence',
    'sentences that share little with the prompt or with those before them',
  ],
  specificity: ['Says something specific and new', 'few rare words that it had not used before'],
  topic: ['Keeps to the prompt’s subject', 'few of the prompt’s rarer words'],
  variety: ['Avoids repeating itself', 'runs of words that it had used before'],
  originality: ['Uses its own words', 'words copied from the prompt'],
  plainness: ['Goes easy on formatting', 'headings, bullets and bold set close together'],
  grammar: ['Joins its words into sentences', 'few function words'],
  vocabulary: ['Uses known words', 'words that neither the prompt nor any training answer has'],
  completeness: ['Finishes its sentences', 'sentences that stop short'],
  agreement: ['Shares content with the other answers', 'few rare words that the other answers use too'],
  support: ['Is as well supported as the other answers', 'rare words that the other answers do not use'],
  context: [
    'Uses words that fit their context',
    'words that no other answer uses, and that are unlikely between their neighbours',
  ],
} as const;

export type Quality = keyof typeof QUALITIES;

/** On average, in its worst stretch, in the worst stretch that opens it, and in the worst that closes it. */
export const SCOPES = ['overall', 'in every passage', 'in its opening', 'in its ending'] as const;

export interface Signal {
  /** Stored runs know it by this. */
  id: string;
  text: string;
  finds: string;
}

const whole = (id: string, text: string, finds: string): Signal => ({ id, text, finds });

export const SIGNALS: Signal[] = [
  ...Object.entries(QUALITIES).flatMap(([name, [text, finds]]) =>
    SCOPES.map((scope) => whole(`${name} ${scope}`, `${text} ${scope}`, finds)),
  ),
  whole('ending', 'Ends where a sentence does', 'an ending that breaks off'),
  // These have a value only with the sentence encoder.
  whole('meaning overall', 'Is close to the prompt in meaning', 'a meaning far from the prompt’s'),
  whole(
    'meaning in every passage',
    'Has no sentence far from the prompt in meaning',
    'a sentence far from the prompt in meaning',
  ),
  whole('meaning flow', 'Flows in meaning from sentence to sentence', 'jumps in meaning'),
  whole('meaning agreement', 'Is close to the other answers in meaning', 'a meaning far from the other answers’'),
  // It sums up the others, so it comes last.
  whole('typicality', 'Is like a real answer on all signals together', 'several signs at once'),
];

export const TYPICALITY = SIGNALS.length - 1;

/** A signal's level is how many of these shares of real answers it is among the worst of: 0 for most, and 7 for the worst. */
export const TAILS = [0.25, 0.12, 0.06, 0.03, 0.015, 0.007, 0.003];

/** An answer fails it if the signal's level is this or more. */
export interface Threshold {
  signal: number;
  level: number;
}

export const describeTail = (level: number): string =>
  `the worst ${percent(TAILS[level - 1], TAILS[level - 1] < 0.02 ? 1 : 0)}`;

/** A learned criterion's wording, which is the whole of its rule. */
export const wordThreshold = ({ signal, level }: Threshold): string =>
  `${SIGNALS[signal].text} (better than ${describeTail(level)} of real answers)`;

const THRESHOLDS = SIGNALS.flatMap((_, signal) => TAILS.map((_, i) => ({ signal, level: i + 1 })));
const BY_WORDING = new Map(THRESHOLDS.map((threshold) => [wordThreshold(threshold), threshold]));

/** Undefined for any other wording. */
export const thresholdIn = (text: string): Threshold | undefined => BY_WORDING.get(text);

export const fails = ({ signal, level }: Threshold, levels: Uint8Array): boolean => levels[signal] >= level;
