import type { ReactNode } from 'react';

interface Props {
  kind: string;
  title: string;
  /** Tags at the right of the title. */
  status?: ReactNode;
  /** What has changed since the figures on show were computed, if anything has. */
  stale?: string | false;
  /** Computes them again. */
  onRefresh?(): void;
  children: ReactNode;
}

export function CellFrame({ kind, title, status, stale, onRefresh, children }: Props): ReactNode {
  return (
    <section className={`cell stack ${stale ? 'stale' : ''}`} aria-label={title}>
      <header className="row">
        <span className="kind">{kind}</span>
        <h2>{title}</h2>
        <span className="row status">{status}</span>
      </header>
      {stale && (
        <div className="row staleness" role="status">
          <span className="grow">
            <b>Stale:</b> {stale} since these figures were computed.
          </span>
          {onRefresh && (
            <button type="button" onClick={onRefresh}>
              Run it again
            </button>
          )}
        </div>
      )}
      {children}
    </section>
  );
}
