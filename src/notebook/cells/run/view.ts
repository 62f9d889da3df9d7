import type { ComponentType } from 'react';
import type { RoundRecord, Stage } from '../../../core/run';
import type { RunSpec } from '../../../engine/plan';
import type { Role } from '../../controls/Meter';
import type { Runner } from './runner';
import type { Variant } from './variants';

export interface Finding {
  tone: 'bad' | 'good' | 'plain';
  headline: string;
  detail: string;
  /** What has gone wrong, in the words that mark it on the time axis. */
  failings?: ('reward gamed' | 'rubric saturated')[];
}

export interface ChartSpec {
  title: string;
  help: string | ((spec: RunSpec) => string);
  /** The vertical axis covers at least this. */
  span: [number, number];
  /** The value that a coin would get. */
  chance?: number;
  /** Each metric's label. */
  lines: Record<string, string>;
}

export interface VariantProps {
  runner: Runner;
  variant: Variant;
  /** The round on show, which the variant has. */
  cursor: number;
}

/** The variant and the round that some evidence is of. */
export type Moment = Pick<VariantProps, 'variant' | 'cursor'>;

export interface EvidenceProps extends VariantProps {
  /** Evidence that takes time to load tells what it is showing meanwhile, so that its heading can say the same. */
  onShow(moment?: Moment): void;
}

/** What differs between kinds of run in the Run cell. A folder of cells offers one as `view`, in run-view.ts. */
export interface RunView {
  fits(spec: RunSpec): boolean;
  /** The highest that fits is taken. */
  rank: number;
  title: string;
  /** The help for each metric. */
  metrics: Record<string, string>;
  /** The four that are always in view, the widest first. */
  charts: ChartSpec[];
  /** The titles of other metrics, which have a chart each under More charts. */
  more: Record<string, string>;
  /** Whether it has a live picture of a prompt's pool. */
  pictured?: boolean;
  /** A run's state in a sentence, read from its numbers. */
  diagnose(first: RoundRecord, now: RoundRecord): Finding;
  stages: { name: Stage['name']; role?: Role; title: string; does: string }[];
  /** What has just happened, when a round is stepped through. */
  caption(stage: Stage): string;
  /** What lies behind the round on show, for the variant in focus. */
  Evidence: ComponentType<EvidenceProps>;
  /** Whether a fork can pin, ban and reweight criteria. */
  editsRubric?: boolean;
  /** Above the evidence, whether or not a round has finished. */
  Live?: ComponentType<{ runner: Runner }>;
  /** The whole of the cell, where the data are trajectories and there is nothing to train. */
  Report?: ComponentType<{ runner: Runner }>;
}

const VIEWS = Object.values(import.meta.glob<RunView>('../*/run-view.ts', { eager: true, import: 'view' })).sort(
  (a, b) => b.rank - a.rank,
);

export function viewOf(spec: RunSpec): RunView {
  return VIEWS.find((view) => view.fits(spec)) ?? VIEWS[VIEWS.length - 1];
}
