import type { CSSProperties, ReactNode } from 'react';

export type Player = 'policy' | 'writer' | 'verifier';

/** A figure over a bar in its player's colour. `share` runs from 0 to 1. */
export function Meter({ share, player, children }: { share: number; player: Player; children: ReactNode }): ReactNode {
  return (
    <span className={`meter ${player}`} style={{ '--share': Math.max(0, Math.min(1, share)) } as CSSProperties}>
      {children}
    </span>
  );
}
