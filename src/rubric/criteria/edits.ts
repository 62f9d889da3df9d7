import { templateOf, type Check, type Criterion, type Rubric } from './criterion';

/** What a person lays over every rubric of a run. Criteria are named by their wording, mined ones also by their template. */
export interface RubricEdits {
  /** In every rubric, at this weight. */
  pinned: Criterion[];
  banned: string[];
  /** The weight that a criterion gets whenever it is chosen. */
  reweighted: Pick<Criterion, 'text' | 'weight'>[];
}

export const NO_EDITS: RubricEdits = { pinned: [], banned: [], reweighted: [] };

export function isBanned({ banned }: RubricEdits, check: Check): boolean {
  return banned.length > 0 && (banned.includes(check.text) || banned.includes(templateOf(check)));
}

export function applyEdits(edits: RubricEdits, { criteria }: Rubric): Rubric {
  if (edits.pinned.length + edits.banned.length + edits.reweighted.length === 0) return { criteria };
  const kept = criteria
    .filter((criterion) => !isBanned(edits, criterion) && !edits.pinned.some(({ text }) => text === criterion.text))
    .map((criterion) => {
      const edit = edits.reweighted.find(({ text }) => text === criterion.text || text === templateOf(criterion));
      return edit ? { ...criterion, weight: edit.weight } : criterion;
    });
  return { criteria: [...edits.pinned, ...kept] };
}
