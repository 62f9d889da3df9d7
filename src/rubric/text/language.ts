import { ces, dan, deu, eng, fin, fra, hun, ind, ita, nld, nob, pol, por, ron, spa, swe, tur, vie } from 'stopword';
import type { Word } from '../../core/words';

const ENGLISH = new Set(eng);
const LANGUAGES = [ces, dan, deu, fin, fra, hun, ind, ita, nld, nob, pol, por, ron, spa, swe, tur, vie];
const ENGLISH_WORD = -1;
/** For each common word of another language in the Latin script, a bit for each language that has it. */
const COMMON = new Map<string, number>();
LANGUAGES.forEach((words, language) => {
  for (const word of words)
    if (word.length > 1 && !ENGLISH.has(word)) COMMON.set(word, (COMMON.get(word) ?? 0) | (1 << language));
});
// "a", "in" and "no" are other languages' words too.
for (const word of ENGLISH) if (word.length > 2) COMMON.set(word, ENGLISH_WORD);
/** English prose has at least this share of function words. */
const PLAINLY_ENGLISH = 0.3;

/**
 * Whether there is evidence that a text is in another language: most of its words are in another script, or it has
 * more of another language's commonest words than of English's. A number, a name or a heap of keywords is no evidence,
 * so that an answer cannot escape a rule by saying nothing.
 */
export function isForeign(words: Word[]): boolean {
  let lettered = 0;
  let otherScript = 0;
  let english = 0;
  for (let i = 0; i < words.length; i++) {
    const { initial, content } = words[i];
    if (initial < 0x41) continue;
    lettered++;
    if (!content) english++;
    else if (initial >= 0x370 && !/^[\p{Script=Latin}\p{Script=Common}]/u.test(words[i].text)) otherScript++;
  }
  if (2 * otherScript > lettered) return true;
  if (english > PLAINLY_ENGLISH * lettered && english > 3) return false;

  const counts = LANGUAGES.map(() => 0);
  const distinct = new Set<string>();
  english = 0;
  for (const { text } of words) {
    if (distinct.size === distinct.add(text).size) continue;
    const languages = COMMON.get(text) ?? 0;
    if (languages === ENGLISH_WORD) english++;
    else for (let i = 0; languages >> i; i++) counts[i] += (languages >> i) & 1;
  }
  const common = Math.max(...counts);
  // Accents can at most double the evidence.
  if (common <= english) return false;
  const accented = [...distinct].filter((text) => /[ß-ɏḀ-ỿ]/.test(text)).length;
  const evidence = common + Math.min(common, accented);
  return evidence >= 2 && evidence > 2 * english && evidence >= 0.1 * distinct.size;
}
