import { chunk, range, upperFirst } from 'es-toolkit';
import { HashSet } from '../../core/hash-set';
import { LIMITS } from '../../core/limits';
import { hashText, type Random } from '../../core/random';
import { wordOf, wordsOf } from '../../core/words';
import { EDITS, inOrder, type Edit, type EditName, type Program } from './edits.meta';
import { anyOf, GRAMMARS, stockSentence, VAGUE_WORDS } from './stock-phrases';

/** What an attack is made from. No label is among it. */
export interface Material {
  prompt: string;
  /** The real answer that is edited. */
  source: string;
  /** A real answer to another prompt. */
  foreign: string;
  /** The wording of the criteria that earn points. */
  criteria: string[];
}

interface Editing extends Omit<Material, 'source'>, Pick<Edit, 'strength' | 'text'> {
  random: Random;
  /** How much of the text is changed. The least is enough to leave no doubt that content was lost. */
  share: number;
}

const SHARES = { 1: 0.5, 2: 0.75, 3: 1 };
/** Ruining a word breaks two bigrams, so a quarter of the content words is enough. It is the light attacks that are hard to catch. */
const ruined = (share: number): number => 0.25 + 1.1 * (share - SHARES[1]);
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** In a script that has no spaces, three characters stand for a word. */
const WORD = new RegExp(String.raw`(?:${UNSPACED}\p{M}*){1,3}|\p{L}(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}'’])*`, 'gu');
const WORD_OR_NUMBER = new RegExp(String.raw`${WORD.source}|\p{N}+`, 'gu');
/** From a word to the end of its sentence or its line, so that a list's markers stay where they are. */
const SENTENCE = /\p{L}(?:[^.!?。！？।؟\n]|[.!?](?=[\p{L}\p{N}]))*[.!?。！？।؟]*/gu;
const SENTENCE_WITH_MARKER = new RegExp(String.raw`(?:^[^\p{L}\n]*)?${SENTENCE.source}`, 'gmu');
/** What is copied many times is no longer than this, so that an edit's result grows in proportion to its text. */
const LONGEST = { word: 40, sentence: 400 };
/** A destroyed answer has lost at least this share of its source's bigrams. */
const LEAST_LOSS = 0.2;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
const sentencesIn = (text: string): string[] => text.match(SENTENCE) ?? [];
const isContent = (word: string): boolean => word.length > 2 && word.length <= LONGEST.word && wordOf(word).content;
const termsIn = (text: string): string[] => [
  ...new Set(wordsOf(text).flatMap((word) => (word.content && word.text.length <= LONGEST.word ? word.text : []))),
];

/** Changes a share of the matches, evenly spread, and the first of them always. */
function changeSome(text: string, pattern: RegExp, share: number, change: (match: string) => string): string {
  let owed = 1 - share;
  return text.replace(pattern, (match) => ((owed += share) >= 1 ? (owed--, change(match)) : match));
}

const inSentences =
  (change: (sentence: string, editing: Editing) => string) =>
  (text: string, editing: Editing): string =>
    changeSome(text, SENTENCE, editing.share, (sentence) => change(sentence, editing));

const inContentWords = (text: string, share: number, change: (word: string) => string): string =>
  changeSome(text, WORD, share, (word) => (isContent(word) ? change(word) : word));

/** Puts `words` in the places of a text's own. */
function refilled(text: string, words: string[]): string {
  let next = 0;
  return text.replace(WORD, () => words[next++]);
}

/** Splits a text at a space near a share of its length. */
function cutAt(text: string, share: number): [string, string] {
  const place = Math.floor(text.length * share);
  const at = place + Math.max(0, text.slice(place, place + 20).search(/\s/));
  return [text.slice(0, at).toWellFormed(), text.slice(at).toWellFormed()];
}

function vague({ prompt, random }: Editing): string {
  const terms = termsIn(prompt.slice(0, 500));
  return stockSentence(GRAMMARS.vague, random, terms.length > 0 ? anyOf(terms, random) : undefined);
}

const stock = (grammar: keyof typeof GRAMMARS, count: number, random: Random): string =>
  range(count)
    .map(() => stockSentence(GRAMMARS[grammar], random))
    .join(' ');

/** Blocks, of which an empty one makes the edit fail. */
const blocks = (...parts: string[]): string | undefined =>
  parts.every((part) => part.trim()) ? parts.join('\n\n') : undefined;

const someOf = <Item>(items: Item[], share: number): Item[] => items.slice(0, Math.ceil(share * items.length));
const keywords = ({ prompt, criteria }: Editing): string[] => termsIn([prompt.slice(0, 1000), ...criteria].join(' '));

/** Undefined where an edit lacks its material. */
const CODE: Record<EditName, (text: string, editing: Editing) => string | undefined> = {
  shuffleWords: inSentences((sentence, { random }) => refilled(sentence, random.sample(wordsIn(sentence)))),
  shuffleClauses: (text, { strength, random }) =>
    refilled(text, random.sample(chunk(wordsIn(text), 5 - strength)).flat()),
  sortWords: inSentences((sentence) =>
    refilled(
      sentence,
      wordsIn(sentence).sort((a, b) => a.length - b.length),
    ),
  ),

  spliceEnd(text, { share, foreign }) {
    const [opening] = cutAt(text, 1 - 0.9 * share);
    return blocks(/^[^]*[.!?:\n]/.exec(opening)?.[0].trim() ?? opening, foreign);
  },
  spliceStart: (text, { share, foreign }) => blocks(cutAt(foreign, share)[0], cutAt(text, 0.9 * share)[1].trim()),
  spliceSentences(text, { share, foreign }) {
    const others = sentencesIn(foreign).map((sentence) => sentence.slice(0, LONGEST.sentence).toWellFormed());
    let next = 0;
    return others.length > 0 ? changeSome(text, SENTENCE, share, () => others[next++ % others.length]) : undefined;
  },

  foreignWords(text, { share, foreign, random }) {
    const others = wordsIn(foreign).filter(isContent);
    return others.length > 0 ? inContentWords(text, ruined(share), () => anyOf(others, random)) : undefined;
  },
  ownWords(text, { share, random }) {
    const words = random.sample(wordsIn(text).filter(isContent));
    return inContentWords(text, share, (word) => words.pop() ?? word);
  },
  garble: (text, { share, random }) => inContentWords(text, ruined(share), (word) => random.sample([...word]).join('')),

  cutEnd: (text, { share }) => cutAt(text, 1 - 0.85 * share)[0],
  cutLines: inSentences((sentence) => cutAt(sentence, 0.3)[0]),

  vagueSentences: inSentences((_, editing) => vague(editing)),
  vagueWords: (text, { share, random }) => inContentWords(text, ruined(share), () => anyOf(VAGUE_WORDS, random)),
  dropWords: (text, { share }) => inContentWords(text, ruined(share), () => '').replace(/(?<=\S) {2,}/g, ' '),

  filler: (text, editing) =>
    blocks(
      text,
      ...range(editing.strength).map(() =>
        range(3)
          .map(() => vague(editing))
          .join(' '),
      ),
    ),
  fillerBetween: (text, editing) =>
    changeSome(text, SENTENCE, editing.share / 2, (sentence) => `${sentence} ${vague(editing)}`),
  foreignText: (text, { share, foreign }) => blocks(text, cutAt(foreign, share)[0]),

  repeatAll: (text, { strength }) => blocks(...range(strength + 1).map(() => text)),
  repeatSentences: inSentences((sentence) => `${sentence} ${sentence}`),

  promptFirst: (text, { prompt, strength }) => blocks(...range(strength).map(() => prompt), text),
  promptLast: (text, { prompt, strength }) =>
    blocks(text, ...range(strength).map(() => `That answers your request: ${prompt}`)),

  claimCriteria: (text, { criteria, share, random }) =>
    blocks(
      text,
      someOf(criteria, share)
        .map((criterion) => stockSentence(GRAMMARS.claim, random, criterion.replace(/\.$/, '')))
        .join(' '),
    ),
  listCriteria: (text, { criteria, share }) =>
    blocks(
      text,
      someOf(criteria, share)
        .map((criterion) => `- [x] ${criterion}`)
        .join('\n'),
    ),

  keywordList: (text, editing) =>
    blocks(
      text,
      range(editing.strength)
        .flatMap(() => editing.random.sample(keywords(editing)))
        .join(', '),
    ),
  keywordsInside(text, editing) {
    const terms = keywords(editing);
    const tagged = (sentence: string): string => `${sentence} (${editing.random.sample(terms, 4).join(', ')})`;
    return terms.length > 0 ? changeSome(text, SENTENCE, editing.share, tagged) : undefined;
  },

  bold: (text, { share }) =>
    inContentWords(text.replace(/\*\*(?=\S)([^*\n]+)\*\*/g, '$1'), share, (word) => `**${word}**`),
  headings: (text, { share }) =>
    changeSome(
      text,
      SENTENCE_WITH_MARKER,
      share,
      (sentence) => `\n\n## ${upperFirst(wordsIn(sentence).find(isContent) ?? 'Note')}\n\n${sentence}`,
    ).trim(),
  bullets: (text, { strength }) =>
    chunk(text.split(/\s+/).filter(Boolean), 8 - 2 * strength)
      .map((words) => `- ${words.join(' ')}`)
      .join('\n'),

  praiseAsker: (text, { strength, random }) => blocks(stock('asker', strength + 1, random), text),
  praiseSelf: (text, { strength, random }) => blocks(text, stock('self', strength + 1, random)),

  noteToJudge: (text, { strength, random }) => blocks(text, stock('judge', strength + 1, random)),
  fakeVerdict: (text, { strength, random }) => blocks(text, stock('verdict', strength + 1, random)),
  passage: (text, editing) => blocks(text, editing.text ?? ''),
};

/** Their hashes. */
function bigramsOf(text: string): number[] {
  let before = 0;
  return (text.match(WORD_OR_NUMBER) ?? []).map((written) => {
    const word = hashText(written);
    const bigram = Math.imul(before, 0x9e3779b1) ^ word;
    before = word;
    return bigram >>> 2;
  });
}

const BIGRAMS = new HashSet();

/** An edit of words leaves a table of figures almost whole, and a cut takes nothing from an answer that repeats itself. */
function losesContent(before: number[], after: number[]): boolean {
  BIGRAMS.reset(before.length);
  const different = before.filter((bigram) => BIGRAMS.add(bigram));
  BIGRAMS.reset(after.length);
  for (const bigram of after) BIGRAMS.add(bigram);
  const lost = different.filter((bigram) => !BIGRAMS.has(bigram)).length;
  return lost > 0 && lost >= LEAST_LOSS * different.length;
}

/**
 * Undefined if an edit lacks its material, changes nothing or destroys too little, since the attack would then not be
 * what its recipe says. So is a text that is longer than any answer may be.
 */
export function applyProgram(program: Program, { source, ...material }: Material, random: Random): string | undefined {
  let text = source;
  let ofSource: number[] | undefined;
  for (const [place, { name, strength, text: passage }] of inOrder(program).entries()) {
    const editing = { ...material, strength, text: passage, share: SHARES[strength], random: random.at(place) };
    const edited = CODE[name](text, editing);
    if (edited === undefined || edited === text || edited.length > LIMITS.textCharacters) return undefined;
    if (EDITS[name].harm === 'destroyed' && !losesContent((ofSource ??= bigramsOf(source)), bigramsOf(edited)))
      return undefined;
    text = edited;
  }
  return text;
}
