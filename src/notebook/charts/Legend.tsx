import type { ReactNode } from 'react';

export interface LegendItem {
  label: string;
  help?: string;
  colour: string;
  dash?: string;
  value?: string;
}

/** An event on the horizontal axis. */
export interface Mark {
  at: number;
  label: string;
  colour: string;
}

/** A triangle with its tip at a point. */
export const markPath = (x: number, y: number): string => `M${x},${y}l3.5,6h-7z`;

export function Legend({ items }: { items: LegendItem[] }): ReactNode {
  return (
    <ul className="legend">
      {items.map(({ label, help, colour, dash, value }) => (
        <li key={label} title={help}>
          <svg viewBox="0 0 24 8" aria-hidden>
            <line x2="24" y1="4" y2="4" stroke={colour} strokeDasharray={dash} strokeWidth="3" />
          </svg>
          {label} <b>{value}</b>
        </li>
      ))}
    </ul>
  );
}
