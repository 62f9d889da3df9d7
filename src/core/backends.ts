export const BACKEND_CHOICES = ['auto', 'webgpu', 'cpu'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];
export type BackendName = Exclude<BackendChoice, 'auto'>;

/** What is running, and why. */
export interface BackendInfo {
  name: BackendName;
  reason: string;
  /** The graphics adapter. WebGPU's results repeat exactly only on the same one. */
  device?: string;
}
