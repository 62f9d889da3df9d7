import type { ReactNode } from 'react';

/** A few headline figures, each with what it means. */
export function Tiles({ figures }: { figures: { label: string; value: string; help: string }[] }): ReactNode {
  return (
    <dl className="tiles">
      {figures.map(({ label, value, help }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <b>{value}</b> {help}
          </dd>
        </div>
      ))}
    </dl>
  );
}
