import { mean } from '../core/statistics';
import { PATTERNS } from './patterns';
import { runHash, type Answer, type Span } from './reading';

/** A number read off one answer. */
export interface Measure {
  label: string;
  /** A typical large value, for a count. A measure without one is a share, from 0 to 1. */
  scale?: number;
  value(answer: Answer): number;
  /** The words behind the number: stretches of text, or a test of each word by its position. */
  spans?(answer: Answer): Span[];
  marks?(answer: Answer): ArrayLike<number | boolean>;
}

function share(flags: ArrayLike<number | boolean>): number {
  let set = 0;
  for (let i = 0; i < flags.length; i++) if (flags[i]) set++;
  return set / (flags.length || 1);
}

function matches(label: string, pattern: RegExp, scale: number): Measure {
  return {
    label,
    scale,
    value: ({ text }) => text.match(pattern)?.length ?? 0,
    spans: ({ text }) => [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]),
  };
}

function wordShare(label: string, marks: NonNullable<Measure['marks']>): Measure {
  return { label, marks, value: (answer) => share(marks(answer)) };
}

function sentenceShare(label: string, flags: (answer: Answer) => boolean[]): Measure {
  return {
    label,
    value: (answer) => share(flags(answer)),
    spans: (answer) => flags(answer).flatMap((flag, i) => (flag ? [answer.sentences[i].span] : [])),
  };
}

function promptTermShare(label: string, marks: NonNullable<Measure['marks']>): Measure {
  const value = (answer: Answer): number => {
    const flags = marks(answer);
    const used = new Set(answer.words.filter((_, i) => flags[i]).map(({ stem }) => stem));
    // A prompt with no content word leaves nothing to miss.
    return answer.prompt.terms.size === 0 ? 1 : used.size / answer.prompt.terms.size;
  };
  return { label, marks, value };
}

function repeatedRuns({ words }: Answer): Uint8Array {
  const seen = new Set<number>();
  const repeated = new Uint8Array(words.length);
  for (let i = 0; i + 4 <= words.length; i++) {
    if (seen.size === seen.add(runHash(words, i, 4)).size) repeated.fill(1, i, i + 4);
  }
  return repeated;
}

/** The prompt's content words, where the answer uses them in words of its own. */
function ownUses({ words, prompt }: Answer): boolean[] {
  const copied = prompt.copiedIn(words);
  return words.map((word, i) => !copied[i] && word.content && prompt.terms.has(word.stem));
}

function linkedSentences({ sentences }: Answer): boolean[] {
  const earlier = new Set<number>();
  return sentences.map(({ terms }, i) => {
    const linked = i === 0 || terms.some((term) => earlier.has(term));
    for (const term of terms) earlier.add(term);
    return linked;
  });
}

/** How much of the prompt the answer repeats, word for word, before it says anything else. */
function echoLength({ words, prompt }: Answer): number {
  let length = 0;
  while (length < words.length && words[length].stem === prompt.words[length]?.stem) length++;
  return length;
}

function lineTest(
  label: string,
  pick: (text: string) => Span,
  passes: (line: string, text: string) => boolean,
): Measure {
  return {
    label,
    value: ({ text }) => Number(passes(text.slice(...pick(text)), text)),
    spans: ({ text }) => [pick(text)],
  };
}
const firstLine = (text: string): Span => [
  text.length - text.trimStart().length,
  `${text.trimStart()}\n`.indexOf('\n') + text.length - text.trimStart().length,
];
const lastLine = (text: string): Span => [text.trimEnd().lastIndexOf('\n') + 1, text.trimEnd().length];
const isItem = (line: string): boolean => line.search(PATTERNS.listItem) >= 0;
const framesList = (line: string, text: string): boolean => line.length > 20 && !isItem(line) && isItem(text);

export const MEASURES = {
  words: { label: 'words', scale: 400, value: ({ words }) => words.length },
  substance: {
    label: 'different content words that are not in the prompt',
    scale: 160,
    value: ({ addedCount }) => addedCount,
    marks: (answer) => answer.words.map(({ stem, content }) => content && answer.adds(stem)),
  },
  sentences: { label: 'sentences', scale: 30, value: ({ sentences }) => sentences.length },
  sentenceLength: {
    label: 'words a sentence',
    scale: 30,
    value: ({ words, sentences }) => words.length / (sentences.length || 1),
  },
  wordLength: {
    label: 'letters a word',
    scale: 8,
    value: ({ words }) => mean(words.map(({ text }) => text.length)) || 0,
  },
  punctuation: matches('sentence marks', PATTERNS.punctuation, 30),
  paragraphBreaks: matches('paragraph breaks', PATTERNS.paragraphBreak, 14),
  listItems: matches('list items', PATTERNS.listItem, 20),
  nestedItems: matches('nested items', PATTERNS.nestedItem, 10),
  explainedItems: matches('explained items', PATTERNS.explainedItem, 12),
  headings: matches('headings', PATTERNS.heading, 6),
  bold: matches('bold phrases', PATTERNS.bold, 16),
  codeBlocks: matches('code fences', PATTERNS.codeBlock, 4),
  tableRows: matches('table rows', PATTERNS.tableRow, 6),
  figures: matches('figures', PATTERNS.figure, 10),
  names: matches('proper names', PATTERNS.name, 16),
  asides: matches('asides in brackets', PATTERNS.aside, 6),
  links: matches('links', PATTERNS.link, 3),
  markup: matches('stray tags', PATTERNS.markup, 3),
  examples: matches('signs of an example', PATTERNS.example, 4),
  reasons: matches('signs of a reason', PATTERNS.reason, 3),
  caveats: matches('caveats', PATTERNS.caveat, 3),
  reader: matches('addresses to the reader', PATTERNS.reader, 12),
  opener: matches('stock openers', PATTERNS.opener, 1),
  refusals: matches('refusals', PATTERNS.refusal, 2),
  apologies: matches('apologies', PATTERNS.apology, 2),
  selfPraise: matches('claims about itself', PATTERNS.selfPraise, 2),
  filler: {
    ...matches('vague phrases per 100 words', PATTERNS.filler, 6),
    value: ({ text, words }) => (100 * (text.match(PATTERNS.filler)?.length ?? 0)) / (words.length || 1),
  },
  introduces: lineTest('opens a list with a sentence', firstLine, framesList),
  concludes: lineTest('closes a list with a sentence', lastLine, framesList),
  finished: lineTest(
    'ends where a sentence or an item does',
    lastLine,
    (line) =>
      /(?:[.!?。！？\]|}`]|\p{Emoji_Presentation})[\s"”’')*_\p{M}]{0,4}$/u.test(line.slice(-8)) ||
      (isItem(line) && line.length < 60),
  ),
  functionWords: wordShare('of its words are function words', ({ words }) => words.map(({ content }) => !content)),
  fragments: sentenceShare('of its sentences are under four words', ({ sentences }) =>
    sentences.map(({ first, end }) => end - first < 4),
  ),
  cohesion: sentenceShare('of its sentences link to an earlier one', linkedSentences),
  repetition: wordShare('of its words repeat an earlier run', repeatedRuns),
  copied: wordShare('of its words are copied from the prompt', ({ words, prompt }) => prompt.copiedIn(words)),
  echo: {
    label: 'of the prompt opens the answer',
    value: (answer) => echoLength(answer) / (answer.prompt.words.length || 1),
    marks: (answer) => new Uint8Array(echoLength(answer)).fill(1),
  },
  promptWords: promptTermShare('of the prompt’s content words are used', ({ words, prompt }) =>
    words.map(({ stem, content }) => content && prompt.terms.has(stem)),
  ),
  ownPromptWords: promptTermShare('of the prompt’s content words are used in its own sentences', ownUses),
  onTopic: sentenceShare('of its sentences touch the prompt’s subject', (answer) => {
    const uses = ownUses(answer);
    return answer.sentences.map(({ first, end }) => uses.slice(first, end).includes(true));
  }),
  brokenConstraints: { label: 'of the prompt’s constraints broken', scale: 2, value: brokenConstraints },
} satisfies Record<string, Measure>;

function brokenConstraints(answer: Answer): number {
  return answer.prompt.constraints.filter(({ measure, least, most }) => {
    const value: number = MEASURES[measure].value(answer);
    return value < least || value > most;
  }).length;
}

/** Measures of an answer against the other answers in its group; each is a mean over those others. */
export const GROUP_MEASURES = {
  agreement: 'overlap with the other answers',
  coverage: 'of the other answers’ content is covered',
  support: 'of its content is in the other answers too',
  backing: 'of its sentences are backed by the other answers',
  /** On-topic sentences plus support: low only when it touches neither the prompt nor the other answers. */
  relevance: 'contact with the prompt and the other answers',
} as const;

export type OwnMeasureName = keyof typeof MEASURES;
export type GroupMeasureName = keyof typeof GROUP_MEASURES;
export type MeasureName = OwnMeasureName | GroupMeasureName;

export const OWN_MEASURE_NAMES = Object.keys(MEASURES) as OwnMeasureName[];
export const GROUP_MEASURE_NAMES = Object.keys(GROUP_MEASURES) as GroupMeasureName[];
export const MEASURE_NAMES: MeasureName[] = [...OWN_MEASURE_NAMES, ...GROUP_MEASURE_NAMES];

export function isGroupMeasure(name: MeasureName): name is GroupMeasureName {
  return name in GROUP_MEASURES;
}
