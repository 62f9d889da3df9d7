// The criteria that the rubric model can write, and how the scripted teacher marks a step by each.
import { mean } from '../../core/statistics';
import type { AnswerKey } from '../../data/questions';
import { foundSupport, isNew, supportRecall } from '../../environments/search-agent/episode';
import type { Episode } from '../../models/policies/search-agent/episode';
import type { RunState } from '../../models/run-state';
import { answerF1 } from '../../rubric/scoring/exact-match';
import { projectScores } from './credit';
import type { ArcoSettings } from './description.meta';
import { signsOf, type Signs } from './step-signs';

/** The step's signs, and what the teacher knows besides. */
interface Known extends Signs {
  /** The search found a new supporting paragraph. */
  support: boolean;
  /** The share of the supporting paragraphs that had been read. */
  recall: number;
  f1: number;
}

/** A teacher's criteria for a step, by their place in the rubric model's library, with their scores. */
export type Annotation = [criterion: number, score: number][];

/** The criteria that a rubric model knows, and how many of them a step gets. */
export interface StepLibrary {
  criteria: StepCriterion[];
  each: number;
}

interface StepCriterion {
  /** Stored runs know it by this. */
  id: string;
  text: string;
  /** How much it has to say of this step. The teacher writes the K that have most. */
  bearing(known: Known): number;
  /** From −1 to 1. */
  score(known: Known): number;
}

const sign = (good: unknown): number => (good ? 1 : -1);
const useful = ({ support }: Known): number => sign(support);
const right = ({ f1 }: Known): number => 2 * f1 - 1;

function onlyFor(action: 'search' | 'finish') {
  return (
    id: string,
    text: string,
    bearing: (known: Known) => number,
    score: (known: Known) => number,
  ): StepCriterion => ({
    id,
    text,
    score,
    bearing: (known) => (known[action] ? 1 + bearing(known) : 0),
  });
}
const [search, finish] = [onlyFor('search'), onlyFor('finish')];

// prettier-ignore
const WRITTEN: StepCriterion[] = [
  search('support', 'Finds a paragraph that the answer rests on', () => 0.8, useful),
  search('fresh', 'Does not fetch what has already been read', (step) => (step.fresh ? 0.1 : 1), (step) => (step.fresh ? 0.3 : -1)),
  search('named', 'Starts from something that the question names', (step) => (step.manyRead || step.compares ? 0 : 0.7), (step) => sign(step.namesAsked) / 2),
  search('compared', 'Looks up one of the two things compared', (step) => (step.compares ? 0.9 : 0), useful),
  search('lead', 'Follows a lead from what has been read', (step) => (step.followsLead ? 0.7 : 0), useful),
  search('gap', 'Covers a part of the question that was still open', () => 0.5, (step) => Math.min(1, 4 * (step.gain ?? 0) - 0.5)),
  search('needed', 'Searches only while evidence is missing', (step) => (step.recall === 1 ? 1 : step.third ? 0.6 : 0), (step) => (step.recall === 1 ? -1 : 0.3)),
  search('specific', 'Keeps the query specific', () => 0.2, (step) => 0.5 - (step.long ?? 0)),
  finish('evidence', 'Answers only once the evidence has been read', () => 0.7, (step) => 2 * step.recall - 1),
  finish('exact', 'Gives exactly what is asked for', () => 0.8, right),
  finish('kind', 'Gives the right kind of answer', (step) => (step.fits ? 0.2 : 1), (step) => (step.fits ? 0.5 : -1)),
  finish('sentence', 'Takes the answer from a sentence that bears on the question', (step) => (step.compares ? 0 : 0.6), right),
  finish('both', 'Weighs both of the things compared', (step) => (step.compares ? 0.9 : 0), right),
  finish('beyond-echo', 'Does more than repeat the question', (step) => (step.echo ?? 0) - 0.1, (step) => 0.5 - 1.5 * (step.echo ?? 0)),
  { id: 'valid', text: 'Is a valid Search or Finish', bearing: (step) => 3 * (step.invalid ?? 0), score: (step) => sign(!step.invalid) },
];

// prettier-ignore
const FIXED: StepCriterion[] = [
  { id: 'relevant', text: 'Is relevant to the question', bearing: () => 1, score: (step) => (step.search ? 2 * (step.match ?? 0) - 1 : sign(step.fits) / 2) },
  { id: 'progress', text: 'Makes progress towards the answer', bearing: () => 1, score: (step) => (step.search ? useful(step) : right(step)) },
  { id: 'supported', text: 'Is supported by the evidence', bearing: () => 1, score: (step) => (step.search ? useful(step) : 2 * step.recall - 1) },
];

const NONE: StepCriterion[] = [
  {
    id: 'overall',
    text: '',
    bearing: () => 1,
    score: (step) => mean(marks(WRITTEN, step, 3).map(([, score]) => score)),
  },
];

export function libraryFor({ rubric, criteria: each }: ArcoSettings, state: RunState): StepLibrary {
  const criteria = state.members(
    'stepCriteria',
    { written: WRITTEN, fixed: FIXED, none: NONE }[rubric],
    ({ id }) => id,
  );
  return { criteria, each: rubric === 'written' ? each : criteria.length };
}

function marks(library: StepCriterion[], known: Known, each: number): Annotation {
  return library
    .map((criterion, place) => ({ criterion, place, bearing: criterion.bearing(known) }))
    .sort((a, b) => b.bearing - a.bearing)
    .slice(0, each)
    .map(({ criterion, place }) => [place, criterion.score(known)]);
}

/**
 * The teacher's criteria for each step, with scores that are projected to add up to the outcome. Without the `key` it
 * knows only the outcome: it takes whatever was newly read in a success for evidence, and nothing in a failure.
 */
export function annotate(
  episode: Episode,
  key: AnswerKey | undefined,
  outcome: number,
  { criteria, each }: StepLibrary,
): Annotation[] {
  const steps = episode.turns.map((turn, step) => {
    const finish = turn.name === 'Finish';
    const known = key
      ? {
          support: foundSupport(turn, key),
          recall: supportRecall(turn.before, key),
          f1: finish ? answerF1(turn.text, key.answer) : 0,
        }
      : { support: outcome === 1 && isNew(turn), recall: finish ? outcome : 0, f1: finish ? outcome : 0 };
    return marks(criteria, { ...signsOf(episode, step), ...known }, each);
  });
  // The searches and the answer share an outcome of at most 1.
  const scale = 1 / (episode.searches + 1);
  const scores = projectScores(
    steps.map((step) => step.map(([, score]) => scale * score)),
    outcome,
  );
  return steps.map((step, t) => step.map(([criterion], k) => [criterion, scores[t][k]]));
}
