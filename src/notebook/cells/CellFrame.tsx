import type { ReactNode } from 'react';

interface Props {
  kind: string;
  title: string;
  /** Tags at the right of the title. */
  status?: ReactNode;
  children: ReactNode;
}

export function CellFrame({ kind, title, status, children }: Props): ReactNode {
  return (
    <section className="cell stack" aria-label={title}>
      <header className="row">
        <span className="kind">{kind}</span>
        <h2>{title}</h2>
        <span className="row status">{status}</span>
      </header>
      {children}
    </section>
  );
}
