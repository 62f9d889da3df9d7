import type { Schema, ValuesOf } from './settings';

// prettier-ignore
export const STYLE_SETTINGS = {
  criteriaPerCall: {
    type: 'integer', default: 1, min: 1, max: 50, group: 'Judge', label: 'Criteria in one call',
    help: 'Asking about several criteria at once is faster and cheaper, since the answer is sent once. One verdict may then influence the others.',
  },
  reasonFirst: {
    type: 'switch', default: false, group: 'Judge', label: 'Reason before the verdict',
    help: 'The judge writes a sentence or two first, which is shown as the verdict’s reason.',
  },
  judgeScale: {
    type: 'choice', default: 'yes-no', choices: ['yes-no', '0-2', '1-4', '1-5', '0-10', '0-100'] as const, group: 'Judge', label: 'Scale',
    help: 'A grade earns its share of the criterion’s weight: none at the bottom of the scale, and all at the top.',
  },
  vote: {
    type: 'choice', default: 'majority', choices: ['majority', 'unanimous', 'mean'] as const, group: 'Judge', label: 'Vote',
    help: 'How several judges’ verdicts are combined. majority takes the median, so a tie earns half. unanimous takes the lowest, and mean the average.',
  },
} satisfies Schema;

/** How a judge is asked. */
export interface JudgeStyle extends ValuesOf<typeof STYLE_SETTINGS> {
  /** The person's own wording, in place of the lab's. */
  judgePrompt?: string;
}

/** The ends of a graded scale. */
export function endsOf({ judgeScale }: Pick<JudgeStyle, 'judgeScale'>): [low: number, high: number] | undefined {
  return judgeScale === 'yes-no' ? undefined : (judgeScale.split('-').map(Number) as [number, number]);
}

/** A name in single or double braces, with any quotation marks around it, since its text brings its own. */
export const PLACEHOLDER = /(["']?)\{\{?\s*([a-z_]+)\s*\}\}?\1/gi;

/** With the names that other tools' prompts use. */
export const PLACEHOLDERS = new Map<string, 'prompt' | 'answer' | 'criterion'>([
  ...['prompt', 'question', 'request', 'input'].map((name) => [name, 'prompt'] as const),
  ...['answer', 'response', 'completion', 'output'].map((name) => [name, 'answer'] as const),
  ...['criterion', 'criteria', 'rubric'].map((name) => [name, 'criterion'] as const),
]);

export const LONGEST_JUDGE_PROMPT = 20_000;

/** Why a judge prompt cannot be used, if it cannot. */
export function judgePromptProblem(text: string): string | undefined {
  if (text.length > LONGEST_JUDGE_PROMPT) return 'The judge prompt is longer than 20,000 characters.';
  const names = [...text.matchAll(PLACEHOLDER)].map(([, , name]) => name.toLowerCase());
  const unknown = names.find((name) => !PLACEHOLDERS.has(name));
  if (unknown) return `The judge prompt holds {${unknown}}, but only {prompt}, {answer} and {criterion} are filled in.`;
  const lacking = ['answer', 'criterion'].find((needed) => !names.some((name) => PLACEHOLDERS.get(name) === needed));
  if (names.length > 0 && lacking) return `The judge prompt has no {${lacking}}, so the judge would not see it.`;
}
