import { FEW_PROMPTS, type Bounds } from '../../core/bounds';
import { counted, listed, signed } from '../../core/format';
import type { Finding } from './report.meta';
import { describeBounds, share } from './text.meta';

/** A finding before it is ranked. */
export interface Draft extends Pick<Finding, 'kind' | 'sentence' | 'advice' | 'interval'> {
  /** From 0 to 1. A fault is weighed by the mild end of its interval, and 0 needs an interval that rules it out. */
  weight: number;
  /** The question, if its interval leaves it open. */
  unsettled?: string | false;
  about?: string[];
  /** The keys of its evidence. */
  exhibits?: string[];
}

/** The weight of a figure that is neither shown to be a fault nor shown to be fine. */
export const UNSETTLED = 0.15;

export function levelOf(weight: number): Finding['level'] {
  return weight >= 0.6 ? 'serious' : weight >= 0.3 ? 'warning' : weight > 0 ? 'note' : 'fine';
}

const describeRange = (bounds: Bounds, format: (value: number) => string): string =>
  `95% interval ${describeBounds(bounds, format)}`;

export const shareRange = (bounds: Bounds): string => describeRange(bounds, (value) => share(Math.abs(value)));
export const signedRange = (bounds: Bounds): string => describeRange(bounds, signed);

/** Whether an interval holds a threshold. A narrow one has settled that the figure is at the threshold. */
export const straddles = ({ low, high }: Bounds, threshold: number): boolean =>
  low < threshold && high >= threshold && high - low > 0.05;

export const markFindings = (findings: Finding[], weakJudge: boolean): Finding[] =>
  weakJudge ? findings.map((finding) => ({ ...finding, weakJudge })) : findings;

/** Worst first, with one more finding where there is too little data. A few prompts never make anything fine. */
export function rankDrafts(drafts: Draft[], prompts: number, noun: string, advice: string): Draft[] {
  const few = prompts < FEW_PROMPTS;
  const questions = [...new Set(drafts.flatMap(({ unsettled }) => unsettled || []))];
  const ranked = drafts.map((draft) => (few ? { ...draft, weight: Math.max(draft.weight, UNSETTLED / 2) } : draft));
  if (few || questions.length > 0)
    ranked.push({
      kind: 'fewPrompts',
      weight: 0.295,
      sentence: `With ${counted(prompts, noun)}, there is too little data to ${questions.length > 0 ? `tell ${listed(questions)}` : 'call anything fine'}.`,
      advice,
    });
  return ranked.sort((a, b) => b.weight - a.weight);
}
