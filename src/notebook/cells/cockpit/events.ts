import type { Mark } from '../../charts/RoundChart';

/** Something that happened in a run. */
export interface RunEvent {
  at: number;
  /** Two or three words, which events of one kind share. */
  label: string;
  detail: string;
  /** The token of its colour. */
  role: 'adversary' | 'writer' | 'danger' | 'ink';
  /** The criteria that it concerns. */
  criteria?: string[];
}

/** The first of each kind is labelled, and marked on the charts. */
export const firstOfEachKind = (events: RunEvent[]): RunEvent[] =>
  events.filter((event, i) => events.findIndex(({ label }) => label === event.label) === i);

export const marksOf = ({ name, events }: { name: string; events: RunEvent[] }): Mark[] =>
  firstOfEachKind(events).map(({ at, label, role }) => ({ at, label: `${name}: ${label}`, colour: `var(--${role})` }));
