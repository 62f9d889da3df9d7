import type { Trainee } from '../core/run';
import type { Schema, SettingValues } from '../core/settings';
import type { WeightLayout } from '../models/settings.meta';
import type { EnvironmentName } from './list.meta';

/** What the page and the docs need to know of a method. */
export interface MethodDescription<S extends Schema = Schema> {
  title: string;
  summary: string;
  /** The paper, for a method that has one. */
  source?: string;
  departures: string[];
  /** What it acts in; `pool` if absent. */
  environment?: EnvironmentName;
  /** It can also score trajectories that came from elsewhere. */
  scoresTrajectories?: boolean;
  /** Its step scores are `levels` from 1 to 5, where others are from −1 to 1. */
  stepScale?: 'levels';
  /** Absent if it writes its rubrics. A `given rubric` is the person's or the row's, and a `score` comes from none. */
  reward?: 'given rubric' | 'score';
  /** Its own phases of a round, in order. */
  phases(settings: SettingValues, round: number): Exclude<Trainee, 'adversary'>[];
  /** `separate` if absent. */
  weights?(settings: SettingValues): WeightLayout;
  /** It has its own use for the person's rubric, which is otherwise pinned in every rubric that its writer writes. */
  ownsRubric?: boolean;
  /** Whether a row's own rubric is put to the verifier, when the person gave none. */
  readsRowRubrics?(settings: SettingValues): boolean;
  /** Its reward is the label of the answer that the policy gave, so measuring it reads test labels too. */
  needsLabels?: boolean;
  settings: S;
  /** Its own metrics, each with its label, as charts. They come from training steps, so round 0 has none. */
  charts?: { title: string; help: string; lines: Record<string, string> }[];
}

/** Every phase of a round, in order. The adversary belongs to the environment, so every pool method has it. */
export function phasesOf(method: MethodDescription, settings: SettingValues, round: number): Trainee[] {
  const own = method.phases(settings, round);
  return (settings.adversary ?? 'off') === 'off' ? own : ['adversary', ...own];
}
