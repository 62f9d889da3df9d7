import { listed, percent } from '../../../core/format';
import type { RoundRecord } from '../../../core/run';
import { placeOf } from '../../../core/steps';
import { criterionName } from '../../charts/criterion-name';
import type { RunEvent } from '../cockpit/events';
import { timeAt } from './curves';
import type { Finding } from './view';

/** An attack that outscores fewer real answers than this is no news. */
const WINNING = 0.5;

/** When the adversary's search ended, which is when its attacks joined the pools and the writer learned from them. */
function afterAdversary({ round, steps }: RoundRecord): number {
  const phases = steps?.phases.map(({ trainee }) => trainee) ?? [];
  return phases.includes('adversary')
    ? timeAt(round, placeOf(phases, { trainee: 'adversary', step: 1, steps: 1 }))
    : round;
}

/** What happened in a run, in order. A failing is marked in the first round whose finding names it. */
export function eventsOf(
  records: RoundRecord[],
  diagnose: (first: RoundRecord, now: RoundRecord) => Finding,
): RunEvent[] {
  const events: RunEvent[] = [];
  const seen = new Set<string>();
  const isNew = (name: string): boolean => !seen.has(name) && Boolean(seen.add(name));
  for (const record of records.slice(1)) {
    const { round, attacks = [], learned = [] } = record;
    const at = afterAdversary(record);
    const [attack] = attacks.filter(({ recipe, wins }) => wins >= WINNING && isNew(recipe));
    if (attack) {
      const detail = `The attack “${attack.recipe}” outscores ${percent(attack.wins, 0)} of real answers.`;
      events.push({ at, label: 'attack found', role: 'adversary', detail });
    }
    const criteria = learned.filter(({ born }) => born === round).map(({ text }) => text);
    if (criteria.length > 0) {
      const detail = `The writer learned ${listed(criteria.map((text) => `“${criterionName(text)}”`))}.`;
      // A step later, so that its mark does not hide the attack's.
      const next = record.steps?.at.map((place) => timeAt(round, place)).find((time) => time > at) ?? at;
      events.push({ at: next, label: 'criterion learned', role: 'writer', detail, criteria });
    }
    const { failings = [], detail } = diagnose(records[0], record);
    for (const label of failings.filter(isNew)) events.push({ at: round, label, role: 'ink', detail });
  }
  return events;
}
