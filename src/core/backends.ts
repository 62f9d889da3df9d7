export const BACKEND_CHOICES = ['auto', 'webgpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];
export type BackendName = Exclude<BackendChoice, 'auto'>;

/** The kinds of work that `auto` chooses for, each by the piece of it that is timed. */
export const WORKLOADS = {
  compact: 'a short round of DynamicRubric',
  large: 'sampling and training on a language model’s token',
  fewSeeds: 'training one Alpaca seed',
  manySeeds: 'training a sweep of Alpaca seeds',
} as const;
export type Workload = keyof typeof WORKLOADS;

/** What is running, and why. */
export interface BackendInfo {
  name: BackendName;
  /** The one for language models, which with `auto` may be the other. Until they have been timed, it is the GPU. */
  large: BackendName;
  /** It was chosen by timing, so other work may be faster on the other. */
  timed?: boolean;
  reason: string;
  /** The graphics adapter. WebGPU's results repeat exactly only on the same one. */
  device?: string;
  software?: boolean;
}
