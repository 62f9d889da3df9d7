import { blanked, spansOf, type Span } from '../../core/segments';
import { mean } from '../../core/statistics';
import { runHash } from '../../core/words';
import type { Answer, Sentence } from '../text/reading';
import { lastLine } from '../text/ending';
import type { ListItem } from '../text/markdown';
import { WORD_LISTS } from '../text/word-lists';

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

function counted(label: string, scale: number, spans: (answer: Answer) => Span[]): Measure {
  return { label, scale, spans, value: (answer) => spans(answer).length };
}

const exactly: typeof counted = (...rest) => ({ ...counted(...rest), exact: true });
const inEnglish = (measure: Measure, english: Measure['english'] = 'answer'): Measure => ({ ...measure, english });
const signs = (label: string, scale: number, list: RegExp): Measure =>
  inEnglish(counted(label, scale, ({ prose }) => spansOf(prose, list)));

const QUOTATION = /"[^"\n]{1,400}"|“[^”\n]{1,400}”|^>.*/gm;

/** Signs in the answer's own voice. What it quotes is someone else's, unless the quotation is all that it says. */
function spoken(label: string, scale: number, list: RegExp): Measure {
  return inEnglish(
    counted(label, scale, ({ prose }) => {
      if (prose.search(list) < 0) return [];
      const unquoted = blanked(prose, spansOf(prose, QUOTATION));
      return spansOf(/\p{L}/u.test(unquoted) ? unquoted : prose, list);
    }),
  );
}

function listed(label: string, scale: number, test: (item: ListItem, answer: Answer) => boolean): Measure {
  return exactly(label, scale, (answer) =>
    answer.layout.items.flatMap((item) => (test(item, answer) ? [item.span] : [])),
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

function promptTermShare(label: string, marks: NonNullable<Measure['marks']>): Measure {
  const value = (answer: Answer): number => {
    const flags = marks(answer);
    const used = new Set(answer.words.filter((_, i) => flags[i]).map(({ stem }) => stem));
    // A prompt with no content word leaves nothing to miss.
    return answer.prompt.terms.size === 0 ? 1 : used.size / answer.prompt.terms.size;
  };
  return { label, marks, value, english: 'prompt' };
}

/** For each word, whether it is in a run of `length` words that came before. */
export function repeatedRuns({ words }: Answer, length = 4): Uint8Array {
  const seen = new Set<number>();
  const repeated = new Uint8Array(words.length);
  for (let i = 0; i + length <= words.length; i++) {
    if (seen.size === seen.add(runHash(words, i, length)).size) repeated.fill(1, i, i + length);
  }
  return repeated;
}

/** The prompt's content words, where the answer uses them in words of its own. */
function uncopiedUses({ words, prompt }: Answer): boolean[] {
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

/** The blocks that a reader would count: a list, a table or a block of code is one, and a heading or a rule is none. */
const paragraphsOf = ({ layout }: Answer): Span[] =>
  layout.blocks.flatMap(({ type, span }) => (type === 'heading' || type === 'hr' ? [] : [span]));

/** Whether the first or last block, headings aside, is a sentence outside the answer's list. */
function framing(label: string, place: 0 | -1): Measure {
  const spans = ({ layout: { blocks, items } }: Answer): Span[] => {
    const block = blocks.filter(({ type }) => type !== 'heading' && type !== 'hr').at(place);
    return items.length > 0 && block?.type === 'paragraph' && block.span[1] - block.span[0] > 20 ? [block.span] : [];
  };
  return { label, spans, value: (answer) => spans(answer).length };
}

const isNumber = ({ words }: Answer): boolean[] =>
  words.map(({ text }) => (text.charCodeAt(0) < 128 ? text.charCodeAt(0) < 58 : /^\p{Nd}/u.test(text)));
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
    value: ({ added }) => added.count,
    marks: (answer) => answer.words.map(({ stem, content }) => content && answer.adds(stem)),
  },
  sentences: { label: 'sentences', scale: 30, exact: true, value: (answer) => proseOf(answer).length },
  sentenceLength: {
    label: 'words a sentence',
    scale: 30,
    value: (answer) => mean(proseOf(answer).map(({ first, end }) => end - first)) || 0,
  },
  wordLength: inEnglish({
    label: 'letters a word',
    scale: 8,
    value: ({ words }) => mean(words.map(({ written }) => written.length)) || 0,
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
    marks: isNumber,
    value: (answer) => isNumber(answer).filter(Boolean).length,
  },
  names: signs('proper names', 16, /(?<=[a-z,] )[A-Z][a-z]{2,20}/g),
  asides: counted('asides in brackets', 6, ({ prose }) => spansOf(prose, /(?<!\])[(（][^()（）\n]{3,120}[)）]/g)),
  links: exactly('links', 3, ({ prose }) => spansOf(prose, /(?:https?:\/\/|\bwww\.)[^\s)\]>]+/g)),
  markup: counted('stray tags', 3, ({ prose }) => spansOf(prose, STRAY_TAG)),
  examples: signs('signs of an example', 4, WORD_LISTS.example),
  reasons: signs('signs of a reason', 3, WORD_LISTS.reason),
  caveats: signs('signs of a caveat', 3, WORD_LISTS.caveat),
  reader: signs('addresses to the reader', 12, WORD_LISTS.reader),
  opener: signs('stock openers', 1, WORD_LISTS.opener),
  refusals: spoken('signs of a refusal or a disclaimer', 2, WORD_LISTS.refusal),
  apologies: spoken('signs of an apology', 2, WORD_LISTS.apology),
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
  functionWords: inEnglish(
    wordShare('of its words are function words', ({ words }) => words.map(({ content }) => !content)),
  ),
  fragments: sentenceShare(
    'of its sentences are under four words',
    (answer) => proseOf(answer).map(({ first, end }) => end - first < 4),
    proseOf,
  ),
  cohesion: inEnglish(sentenceShare('of its sentences link to an earlier one', linkedSentences), 'prompt'),
  repetition: wordShare('of its words are in a repeated 4-gram', repeatedRuns),
  copied: wordShare('of its words are copied from the prompt', ({ words, prompt }) => prompt.copiedIn(words)),
  echo: {
    label: 'of the prompt opens the answer',
    value: (answer) => echoLength(answer) / (answer.prompt.words.length || 1),
    marks: (answer) => new Uint8Array(echoLength(answer)).fill(1),
  },
  promptWords: promptTermShare('of the prompt’s content words are used', ({ words, prompt }) =>
    words.map(({ stem, content }) => content && prompt.terms.has(stem)),
  ),
  ownPromptWords: promptTermShare('of the prompt’s content words are used in its own sentences', uncopiedUses),
  onTopic: inEnglish(
    sentenceShare('of its sentences touch the prompt’s subject', (answer) => {
      const uses = uncopiedUses(answer);
      return answer.sentences.map(({ first, end }) => uses.slice(first, end).includes(true));
    }),
    'prompt',
  ),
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
