import type { ReactNode } from 'react';

export function Departures({ title, items }: { title: string; items: readonly string[] }): ReactNode {
  return (
    <details className="drawer">
      <summary>{title}</summary>
      <ul className="prose">
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </details>
  );
}
