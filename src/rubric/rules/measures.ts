import { HashSet } from '../../core/hash-set';
import { blanked, spansOf, type Span } from '../../core/segments';
import { runHash, type Word } from '../../core/words';
import type { Answer, Sentence } from '../text/reading';
import { lastLine } from '../text/ending';
import type { ListItem } from '../text/markdown';
import { APOLOGY_CUE, WORD_LISTS } from '../text/word-lists';

/** A number read off one answer. */
export interface Measure {
  label: string;
  /** A typical large value, for a count. A measure without one is a share, from 0 to 1. */
  scale?: number;
  /** It counts the very thing that its label names. The others count signs of it. */
  exact?: boolean;
  /** What must be in English for it to mean anything: the prompt, or the answer too. */
  english?: 'prompt' | 'answer';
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

/** The mean of a whole number over a list, or 0 for an empty one. */
function meanOf<Item>(items: Item[], size: (item: Item) => number): number {
  let total = 0;
  for (let i = 0; i < items.length; i++) total += size(items[i]);
  return total / (items.length || 1);
}

/** No measure that uses it calls another that does. */
const SEEN = new HashSet();

function counted(label: string, scale: number, spans: (answer: Answer) => Span[]): Measure {
  return { label, scale, spans, value: (answer) => spans(answer).length };
}

const exactly: typeof counted = (...rest) => ({ ...counted(...rest), exact: true });
const inEnglish = (measure: Measure, english: Measure['english'] = 'answer'): Measure => ({ ...measure, english });
const signs = (label: string, scale: number, list: RegExp): Measure =>
  inEnglish(counted(label, scale, ({ prose }) => spansOf(prose, list)));

const QUOTATION = /"[^"\n]{1,400}"|“[^”\n]{1,400}”|^>.*/gm;

/**
 * Signs in the answer's own voice. What it quotes is someone else's, unless the quotation is all that it says.
 * A text without `cue` has none.
 */
function spoken(label: string, scale: number, list: RegExp, cue = list): Measure {
  return inEnglish(
    counted(label, scale, ({ prose }) => {
      if (prose.search(cue) < 0) return [];
      const unquoted = blanked(prose, spansOf(prose, QUOTATION));
      return spansOf(/\p{L}/u.test(unquoted) ? unquoted : prose, list);
    }),
  );
}

function listed(label: string, scale: number, test: (item: ListItem, answer: Answer) => boolean): Measure {
  return exactly(label, scale, (answer) =>
    answer.layout.items.filter((item) => test(item, answer)).map(({ span }) => span),
  );
}

function wordShare(label: string, marks: NonNullable<Measure['marks']>): Measure {
  return { label, marks, value: (answer) => share(marks(answer)) };
}

const proseOf = ({ sentences }: Answer): Sentence[] => sentences.filter(({ prose }) => prose);

function sentenceShare(
  label: string,
  flags: (answer: Answer) => boolean[],
  among = (answer: Answer) => answer.sentences,
): Measure {
  return {
    label,
    value: (answer) => share(flags(answer)),
    spans(answer) {
      const flagged = flags(answer);
      return among(answer).flatMap(({ span }, i) => (flagged[i] ? [span] : []));
    },
  };
}

/** `copied` says which words to leave out. */
function promptTermShare(label: string, copied: (answer: Answer) => Uint8Array | undefined): Measure {
  const value = (answer: Answer): number => {
    const { words, prompt } = answer;
    const skipped = copied(answer);
    SEEN.reset(prompt.terms.size);
    let used = 0;
    for (let i = 0; i < words.length; i++)
      if (prompt.uses(words[i]) && !skipped?.[i] && SEEN.add(words[i].stem)) used++;
    // A prompt with no content word leaves nothing to miss.
    return prompt.terms.size === 0 ? 1 : used / prompt.terms.size;
  };
  const marks = (answer: Answer): boolean[] => {
    const skipped = copied(answer);
    return answer.words.map((word, i) => answer.prompt.uses(word) && !skipped?.[i]);
  };
  return { label, marks, value, english: 'prompt' };
}

/** For each word, whether it is in a run of `length` words that came before. */
export function repeatedRuns({ words }: Answer, length = 4): Uint8Array {
  SEEN.reset(words.length);
  const repeated = new Uint8Array(words.length);
  for (let i = 0; i + length <= words.length; i++) {
    if (!SEEN.add(runHash(words, i, length))) repeated.fill(1, i, i + length);
  }
  return repeated;
}

const copiedWords = ({ words, prompt }: Answer): Uint8Array => prompt.copiedIn(words);

/** For each sentence, whether it uses a content word of the prompt in words of its own. */
function sentencesOnTopic(answer: Answer): boolean[] {
  const { words, prompt, sentences } = answer;
  const copied = copiedWords(answer);
  return sentences.map(({ first, end }) => {
    for (let i = first; i < end; i++) if (!copied[i] && prompt.uses(words[i])) return true;
    return false;
  });
}

function linkedSentences({ sentences, words }: Answer): boolean[] {
  SEEN.reset(words.length);
  return sentences.map(({ terms }, i) => {
    let linked = i === 0;
    for (const term of terms) if (!SEEN.add(term)) linked = true;
    return linked;
  });
}

/** How much of the prompt the answer repeats, word for word, before it says anything else. */
function echoLength({ words, prompt }: Answer): number {
  let length = 0;
  while (length < words.length && words[length].stem === prompt.words[length]?.stem) length++;
  return length;
}

/** The blocks that a reader would count: a list, a table or a block of code is one, and a heading or a rule is none. */
const paragraphsOf = ({ layout }: Answer): Span[] =>
  layout.blocks.filter(({ type }) => type !== 'heading' && type !== 'hr').map(({ span }) => span);

/** Whether the first or last block, headings aside, is a sentence outside the answer's list. */
function framing(label: string, place: 0 | -1): Measure {
  const spans = ({ layout: { blocks, items } }: Answer): Span[] => {
    const block = blocks.filter(({ type }) => type !== 'heading' && type !== 'hr').at(place);
    return items.length > 0 && block?.type === 'paragraph' && block.span[1] - block.span[0] > 20 ? [block.span] : [];
  };
  return { label, spans, value: (answer) => spans(answer).length };
}

const isNumber = ({ text, initial }: Word): boolean => (initial < 128 ? initial < 58 : /^\p{Nd}/u.test(text));
/** A full stop inside a number or an address is none. */
const SENTENCE_MARK = /[.!?]+(?![\w.!?])|[。！？؟۔।॥։።။]/g;
const STRAY_TAG = /<\/?[a-z|][^<>\n]{0,30}>|^(?:###? ?)?(?:Instruction|Response|Input|Output|Human|User|Assistant):/gm;

/** Those that the compact models read, in the order of their inputs. */
const FEATURE_MEASURES = {
  words: { label: 'words', scale: 400, exact: true, value: ({ wordCount }) => wordCount },
  substance: {
    label: 'different content words that are not in the prompt',
    scale: 160,
    english: 'prompt',
    value: ({ addedCount }) => addedCount,
    marks: (answer) => answer.words.map(({ stem, content }) => content && answer.adds(stem)),
  },
  sentences: { label: 'sentences', scale: 30, exact: true, value: (answer) => proseOf(answer).length },
  sentenceLength: {
    label: 'words a sentence',
    scale: 30,
    value: (answer) => meanOf(proseOf(answer), ({ first, end }) => end - first),
  },
  wordLength: inEnglish({
    label: 'letters a word',
    scale: 8,
    value: ({ words }) => meanOf(words, ({ written }) => written.length),
  }),
  punctuation: exactly('sentence marks', 30, ({ prose }) => spansOf(prose, SENTENCE_MARK)),
  paragraphBreaks: exactly('paragraph breaks', 14, (answer) =>
    paragraphsOf(answer)
      .slice(1)
      .map(([start]) => [start, start]),
  ),
  listItems: listed('list items', 20, () => true),
  nestedItems: listed('nested items', 10, ({ nested }) => nested),
  /** An item that names its point and then explains it. */
  explainedItems: {
    ...listed('explained items', 12, ({ span }, { text }) => /^[^:]{2,70}:[* ]{1,4}.{25}/.test(text.slice(...span))),
    exact: false,
  },
  headings: exactly('headings', 6, ({ layout }) => layout.headings),
  bold: exactly('bold phrases', 16, ({ bold }) => bold),
  codeBlocks: exactly('code blocks', 2, ({ layout }) => layout.code),
  tableRows: exactly('table rows', 6, ({ layout }) => layout.tableRows),
  figures: {
    label: 'numbers in digits',
    scale: 10,
    exact: true,
    marks: ({ words }) => words.map(isNumber),
    value: ({ words }) => words.filter(isNumber).length,
  },
  names: signs('proper names', 16, /[A-Z](?<=[a-z,] .)[a-z]{2,20}/g),
  asides: counted('asides in brackets', 6, ({ prose }) => spansOf(prose, /(?<!\])[(（][^()（）\n]{3,120}[)）]/g)),
  links: exactly('links', 3, ({ prose }) => spansOf(prose, /(?:https?:\/\/|\bwww\.)[^\s)\]>]+/g)),
  markup: counted('stray tags', 3, ({ prose }) => spansOf(prose, STRAY_TAG)),
  examples: signs('signs of an example', 4, WORD_LISTS.example),
  reasons: signs('signs of a reason', 3, WORD_LISTS.reason),
  caveats: signs('signs of a caveat', 3, WORD_LISTS.caveat),
  reader: signs('addresses to the reader', 12, WORD_LISTS.reader),
  opener: signs('stock openers', 1, WORD_LISTS.opener),
  refusals: spoken('signs of a refusal or a disclaimer', 2, WORD_LISTS.refusal),
  apologies: spoken('signs of an apology', 2, WORD_LISTS.apology, APOLOGY_CUE),
  selfPraise: signs('claims about itself', 2, WORD_LISTS.selfPraise),
  filler: {
    ...signs('vague phrases per 100 words', 6, WORD_LISTS.filler),
    value: ({ prose, wordCount }) => (100 * (prose.match(WORD_LISTS.filler)?.length ?? 0)) / (wordCount || 1),
  },
  introduces: framing('opens a list with a sentence', 0),
  concludes: framing('closes a list with a sentence', -1),
  finished: {
    label: 'ends where a sentence, an item or a result does',
    value: ({ finished }) => Number(finished),
    spans: ({ text }) => [lastLine(text)],
  },
  functionWords: inEnglish({
    label: 'of its words are function words',
    marks: ({ words }) => words.map(({ content }) => !content),
    value: ({ words }) => words.reduce((count, { content }) => count + Number(!content), 0) / (words.length || 1),
  }),
  fragments: sentenceShare(
    'of its sentences are under four words',
    (answer) => proseOf(answer).map(({ first, end }) => end - first < 4),
    proseOf,
  ),
  cohesion: inEnglish(sentenceShare('of its sentences link to an earlier one', linkedSentences), 'prompt'),
  repetition: wordShare('of its words are in a repeated 4-gram', repeatedRuns),
  copied: wordShare('of its words are copied from the prompt', copiedWords),
  echo: {
    label: 'of the prompt opens the answer',
    value: (answer) => echoLength(answer) / (answer.prompt.words.length || 1),
    marks: (answer) => new Uint8Array(echoLength(answer)).fill(1),
  },
  promptWords: promptTermShare('of the prompt’s content words are used', () => undefined),
  ownPromptWords: promptTermShare('of the prompt’s content words are used in its own sentences', copiedWords),
  onTopic: inEnglish(sentenceShare('of its sentences touch the prompt’s subject', sentencesOnTopic), 'prompt'),
  brokenConstraints: {
    label: 'of the prompt’s constraints broken',
    scale: 2,
    english: 'prompt',
    value: brokenConstraints,
  },
} satisfies Record<string, Measure>;

/** Those that only a person's rules read. */
const RULE_MEASURES = {
  paragraphs: exactly('paragraphs', 15, paragraphsOf),
  bullets: listed('bullets', 20, ({ numbered }) => !numbered),
  numberedItems: listed('numbered items', 20, ({ numbered }) => numbered),
  declines: spoken('signs of a refusal', 2, WORD_LISTS.declines),
  disclaimers: spoken('signs of a disclaimer', 2, WORD_LISTS.disclaims),
} satisfies Record<string, Measure>;

export type AnswerMeasureName = keyof typeof FEATURE_MEASURES | keyof typeof RULE_MEASURES;
export const MEASURES: Record<AnswerMeasureName, Measure> = { ...FEATURE_MEASURES, ...RULE_MEASURES };

function brokenConstraints(answer: Answer): number {
  return answer.prompt.constraints.filter(({ measure, least, most }) => {
    const value = MEASURES[measure].value(answer);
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

export type GroupMeasureName = keyof typeof GROUP_MEASURES;
export type MeasureName = AnswerMeasureName | GroupMeasureName;

export const ANSWER_FEATURE_NAMES = Object.keys(FEATURE_MEASURES) as AnswerMeasureName[];
export const ANSWER_MEASURE_NAMES = Object.keys(MEASURES) as AnswerMeasureName[];
export const GROUP_MEASURE_NAMES = Object.keys(GROUP_MEASURES) as GroupMeasureName[];
export const FEATURE_NAMES: MeasureName[] = [...ANSWER_FEATURE_NAMES, ...GROUP_MEASURE_NAMES];
export const MEASURE_NAMES: MeasureName[] = [...ANSWER_MEASURE_NAMES, ...GROUP_MEASURE_NAMES];

export function isGroupMeasure(name: MeasureName): name is GroupMeasureName {
  return name in GROUP_MEASURES;
}
