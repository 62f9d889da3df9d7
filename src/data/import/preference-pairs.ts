import { group as groupBy } from 'd3-array';
import { mean } from '../../core/statistics';
import type { PoolRow } from '../pool';

export interface Comparison {
  prompt: string;
  answers: [string, string];
  /** Null for a tie; absent where nobody has compared them. */
  winner?: 0 | 1 | null;
  /** The model behind each answer. */
  sources?: (string | undefined)[];
  part?: string;
}

/** Comparisons that share a prompt form one pool. An answer's quality is its share of wins, a tie counting half. */
export function poolComparisons(comparisons: Comparison[]): { rows: PoolRow[]; notes: string[] } {
  const byPrompt = groupBy(comparisons, ({ prompt }) => prompt);
  const rows = [...byPrompt].map(([prompt, ofPrompt]): PoolRow => {
    // Sorted, so that an answer's place says nothing of which side it stood on.
    const texts = [...new Set(ofPrompt.flatMap(({ answers }) => answers))].sort();
    const placeOf = new Map(texts.map((text, place) => [text, place]));
    const results = texts.map((): number[] => []);
    const origins: (string | undefined)[] = [];
    const pairs: PoolRow['pairs'] = [];
    for (const { answers, winner, sources } of ofPrompt) {
      const places = answers.map((text) => placeOf.get(text) as number);
      places.forEach((place, side) => (origins[place] ??= sources?.[side]));
      if (winner === undefined) continue;
      places.forEach((place, side) => results[place].push(winner === null ? 0.5 : Number(winner === side)));
      if (winner !== null && places[0] !== places[1]) pairs.push([places[winner], places[1 - winner]]);
    }
    return {
      prompt,
      responses: texts.map((text, i) => ({
        text,
        ...(results[i].length > 0 && { quality: mean(results[i]) }),
        ...(origins[i] && { source: origins[i] }),
      })),
      pairs,
      part: ofPrompt[0].part,
    };
  });
  const judged = comparisons.filter(({ winner }) => winner !== undefined).length;
  const ties = judged - rows.flatMap(({ pairs }) => pairs).length;
  return {
    rows,
    notes:
      ties > 0
        ? [`Tied pairs, left out of accuracy and of the ranked lists that train a writer: ${ties} of ${judged}.`]
        : [],
  };
}
