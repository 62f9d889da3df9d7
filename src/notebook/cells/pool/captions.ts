import type { Evidence } from '../../../environments/answer-pool/evidence';
import type { Origin } from '../../../models/writers/written-rubric';

/** The tag and the explanation of each way into a writer's rubric. */
export const ORIGINS: Record<Origin, [tag: string, help: string]> = {
  learned: [
    'Learned',
    'a rule that the writer fitted itself, to tell attacks from real answers. It is left out where every answer in the group meets it.',
  ],
  guard: [
    'Hand-written guard',
    'added by a fixed rule, at a fixed weight, when an answer in the group has that fault. It is not learned.',
  ],
  writer: [
    'Writer’s pick',
    'chosen by the writer, from a fixed library and the answers’ own words, or from the prompt’s own rubric. That choice is what it learns; before training it is random.',
  ],
  prior: ['Writer’s pick, from a prior', 'chosen by the writer, which is set to favour it before any training.'],
  person: ['Yours', 'pinned by you, and not learned.'],
};

export function scoreCaption({ criteria }: Pick<Evidence, 'criteria'>): string {
  if (!criteria) return 'The reward, which no rubric gives here';
  return criteria.some(({ weight }) => weight < 0)
    ? 'The weight of the criteria met and the penalties avoided, as a share of all weight'
    : 'The weighted share of criteria met';
}

export function advantageCaption({ deviationNorm }: Pick<Evidence, 'deviationNorm'>): string {
  return `The score less the group’s mean${deviationNorm ? ', in standard deviations' : ''}: what the policy learns from`;
}
