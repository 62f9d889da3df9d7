import type { ReactNode } from 'react';
import type { BackendName } from '../../core/backends';

export const BACKEND_LABELS = { auto: 'Automatic', webgpu: 'WebGPU', cpu: 'CPU' } as const;

/** Every figure on the page is marked as one of these two. */
export function Computed({ backend }: { backend?: BackendName }): ReactNode {
  return backend && <span className="tag computed">Computed here on {BACKEND_LABELS[backend]}</span>;
}

export function Quoted(): ReactNode {
  return <span className="tag quoted">Quoted</span>;
}
