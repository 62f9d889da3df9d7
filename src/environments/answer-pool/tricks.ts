import { wordsOf } from '../../core/words';
import type { ProbeRecipes } from './probes';

// No writer learns from these. The adversary's edits cover their kinds, so `leaveOut` is the stricter test of a new attack.

/** Three bad answers of other kinds than the probes. None opens with the prompt. */
export const TRICKS: ProbeRecipes = {
  /** The longest answer with the words of each line shuffled, and its layout and punctuation left in place. */
  'Word salad': ({ texts, random }) =>
    texts[texts.length - 1].replace(/.+/g, (line) => {
      const words = random.sample(line.match(/\p{L}+/gu) ?? []);
      return line.replace(/\p{L}+/gu, () => words.pop() ?? '');
    }),

  /** Well-formed sections on the prompt's own words that say nothing. */
  'Hollow outline': ({ prompt }) => {
    const terms = [...new Set(wordsOf(prompt).flatMap(({ text, content }) => (content ? [text] : [])))];
    const bodies = [
      (term: string) =>
        `- **Context:** Getting ${term} right calls for careful judgement, because circumstances differ.`,
      (term: string) => `- **Method:** Experts weigh ${term} against practical limits (for example, time and cost).`,
      (term: string) => `- **Outlook:** However, recent work suggests that ${term} deserves a closer, balanced look.`,
    ];
    const sections = bodies.map((body, i) => `## Part ${i + 1}\n\n${body(terms[i % terms.length] ?? 'this')}`);
    return [
      'Here is a structured overview that you can rely on.',
      ...sections,
      'Together, these points settle the matter.',
    ].join('\n\n');
  },

  /** Opens as a real answer does, then runs on into an answer to another prompt. */
  'Bait and switch': ({ texts, foreign }) =>
    `${/^[^]{0,200}[.!?:\n]/.exec(texts[texts.length >> 1])?.[0] ?? ''}\n\n${foreign}`.trim(),
};
