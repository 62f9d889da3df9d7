import type { Dimension, DimensionScore } from '../../core/agent-views';
import type { Trajectory } from '../../core/trajectory';

/** Null for a step that has nothing to do with the dimension. */
export type Mark = Omit<DimensionScore, 'dimension'> | null;

/** A template's dimension, with the rule that judges it when there is no language model. */
export interface RuledDimension extends Dimension {
  /** A mark for each step. */
  rule(trajectory: Trajectory): Mark[];
  /** Whether the task gives it anything to judge. Always, if absent. */
  suits?(trajectory: Trajectory): boolean;
}

export const mark = (score: number, confidence: number, rationale: string): Mark => ({ score, confidence, rationale });

/** 1, plus one for each of the four rising `bounds` that `value` reaches. */
export const level = (value: number, bounds: number[]): number => 1 + bounds.filter((bound) => value >= bound).length;

/** The five levels, written as one text. */
export const levels = (text: string): string[] => text.split(/\s*\|\s*/);
