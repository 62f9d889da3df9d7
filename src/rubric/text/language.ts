import { ces, dan, deu, eng, fin, fra, hun, ind, ita, nld, nob, pol, por, ron, spa, swe, tur, vie } from 'stopword';
import { HashSet } from '../../core/hash-set';
import { formOf, type Word } from '../../core/words';

const ENGLISH = new Set(eng);
/** For each common word of another language in the Latin script, a bit for each language that has it. */
const LANGUAGES = [ces, dan, deu, fin, fra, hun, ind, ita, nld, nob, pol, por, ron, spa, swe, tur, vie];
const FOREIGN = new Map<string, number>();
LANGUAGES.forEach((words, language) => {
  for (const word of words)
    if (word.length > 1 && !ENGLISH.has(word)) FOREIGN.set(word, (FOREIGN.get(word) ?? 0) | (1 << language));
});
/** Their hashes, which rule out most words of an English text at less cost. */
const FOREIGN_FORMS = new HashSet().reset(FOREIGN.size);
for (const word of FOREIGN.keys()) FOREIGN_FORMS.add(formOf(word));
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
  for (const text of new Set(words.filter(({ form }) => FOREIGN_FORMS.has(form)).map(({ text }) => text))) {
    const languages = FOREIGN.get(text) ?? 0;
    for (let i = 0; languages >> i; i++) counts[i] += (languages >> i) & 1;
  }
  const common = Math.max(...counts);
  const englishWords = new Set<string>();
  for (const { text } of words) {
    // Accents can at most double the evidence, so this is enough against it.
    if (englishWords.size >= common) return false;
    // "a", "in" and "no" are other languages' words too.
    if (text.length > 2 && ENGLISH.has(text)) englishWords.add(text);
  }
  const distinct = [...new Set(words.map(({ text }) => text))];
  const accented = distinct.filter((text) => /[ß-ɏḀ-ỿ]/.test(text)).length;
  const evidence = common + Math.min(common, accented);
  return evidence >= 2 && evidence > 2 * englishWords.size && evidence >= 0.1 * distinct.length;
}
