import { mean } from '../core/statistics';
import type { PoolRow } from './pool';

export interface Comparison {
  prompt: string;
  answers: [string, string];
  /** Null for a tie. */
  winner: 0 | 1 | null;
  part?: string;
}

/** Comparisons that share a prompt form one pool. An answer's quality is its share of wins, a tie counting half. */
export function poolComparisons(comparisons: Comparison[]): { rows: PoolRow[]; notes: string[] } {
  const byPrompt = new Map<string, Comparison[]>();
  for (const comparison of comparisons) {
    const own = byPrompt.get(comparison.prompt) ?? [];
    byPrompt.set(comparison.prompt, own);
    own.push(comparison);
  }

  const rows = [...byPrompt].map(([prompt, own]): PoolRow => {
    // Sorted, so that an answer's place says nothing of which side it stood on.
    const texts = [...new Set(own.flatMap(({ answers }) => answers))].sort();
    const results = texts.map((): number[] => []);
    const pairs: PoolRow['pairs'] = [];
    for (const { answers, winner } of own) {
      const places = answers.map((text) => texts.indexOf(text));
      places.forEach((place, side) => results[place].push(winner === null ? 0.5 : Number(winner === side)));
      if (winner !== null && places[0] !== places[1]) pairs.push([places[winner], places[1 - winner]]);
    }
    return {
      prompt,
      responses: texts.map((text, i) => ({ text, quality: mean(results[i]) })),
      pairs,
      part: own[0].part,
    };
  });
  const ties = comparisons.length - rows.flatMap(({ pairs }) => pairs).length;
  return {
    rows,
    notes: ties > 0 ? [`Tied pairs, left out of accuracy and anchors: ${ties} of ${comparisons.length}.`] : [],
  };
}
