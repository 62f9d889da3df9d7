import { mean } from '../../core/statistics';
import { termsOf, wordsOf } from '../../core/words';
import { MEASURES } from '../../rubric/rules/measures';
import type { Answer } from '../../rubric/text/reading';
import { PointFinder } from '../../rubric/text/claims';
import { TOPICS } from './compose';

const BY_PROMPT = new Map(TOPICS.map((topic) => [topic.prompt, topic]));

export const hasKeyPoints = (prompt: string): boolean => BY_PROMPT.has(prompt);

/** Full credit for one sentence with half of the words that the point adds to the prompt, and part credit for fewer. */
function creditFor(point: string, { prompt, sentences }: Answer): number {
  const wanted = [...termsOf(wordsOf(point))].filter((term) => !prompt.terms.has(term));
  const most = Math.max(0, ...sentences.map(({ terms }) => wanted.filter((term) => terms.includes(term)).length));
  return Math.min(1, (2 * most) / (wanted.length || 1));
}

/**
 * Checks new text against what is known of a starter prompt. A wrong claim cancels a key point, and what is repeated
 * counts for nothing. This is word overlap: it misses a paraphrase, and any wrong claim that is not on its list.
 */
export function checkKeyPoints(answer: Answer): Record<'quality' | 'keyPoints' | 'wrongClaims' | 'repetition', number> {
  const topic = BY_PROMPT.get(answer.prompt.text);
  if (!topic) throw new Error('The prompt is not in the starter set.');
  const keyPoints = mean(
    topic.points.map((wordings) => Math.max(...wordings.map((point) => creditFor(point, answer)))),
  );
  const wrongClaims = topic.wrong.filter((claim) => new PointFinder(claim).placeIn(answer) >= 0).length;
  const repetition = MEASURES.repetition.value(answer);
  const quality = Math.max(0, keyPoints - wrongClaims / topic.points.length) * (1 - repetition);
  return { quality, keyPoints, wrongClaims, repetition };
}
