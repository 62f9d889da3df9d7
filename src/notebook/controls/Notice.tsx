import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';

export function Notice({ kind = 'info', children }: { kind?: 'info' | 'error'; children?: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div className={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      {kind === 'error' ? <CircleAlert /> : <Info />}
      <div>{children}</div>
    </div>
  );
}
