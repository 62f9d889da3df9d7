export const BACKEND_CHOICES = ['auto', 'webgpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];
export type BackendName = Exclude<BackendChoice, 'auto'>;

/** `large`: a pretrained model, or a sweep of many Alpaca seeds in one dispatch. */
export type Workload = 'compact' | 'large';

/** What is running, and why. */
export interface BackendInfo {
  name: BackendName;
  /** The one to use here for large work, which with `auto` may be the other. */
  large: BackendName;
  reason: string;
  /** The graphics adapter. WebGPU's results repeat exactly only on the same one. */
  device?: string;
  software?: boolean;
}
