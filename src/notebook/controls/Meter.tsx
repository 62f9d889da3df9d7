import type { CSSProperties, ReactNode } from 'react';

export type Role = 'policy' | 'writer' | 'verifier' | 'adversary';

/** A figure over a bar in its role's colour. `share` runs from 0 to 1. */
export function Meter({ share, of, children }: { share: number; of: Role; children: ReactNode }): ReactNode {
  return (
    <span className={`meter ${of}`} style={{ '--share': Math.max(0, Math.min(1, share)) } as CSSProperties}>
      {children}
    </span>
  );
}
