import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Drafts } from '../../../core/samples';
import type { Lane } from '../run/lanes';
import type { Runner } from '../run/runner';
import './language.css';

const TEXTS_SHOWN = 4;

/** The last group stays on show while it is graded and learned from. */
function LaneDrafts({ runner, lane: { key, title } }: { runner: Runner; lane: Lane }): ReactNode {
  const [drafts, setDrafts] = useState<Drafts>();
  const progress = useStore(runner.store, ({ activity }) => activity[key]);
  useEffect(
    () => runner.store.subscribe(({ activity }) => setDrafts((last) => activity[key]?.drafts ?? last)),
    [runner, key],
  );
  if (!drafts) return null;
  return (
    <section className={`drafts stack ${progress?.drafts ? 'writing' : ''}`} aria-label={`${title}, as it writes`}>
      <p className="snippet">
        <span className="kind">{title}</span> {drafts.prompt.slice(0, 300)}
      </p>
      <ul>
        {drafts.texts.slice(0, TEXTS_SHOWN).map((text, i) => (
          <li key={i}>
            <p className="written">{text}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export default function LiveDrafts({ runner }: { runner: Runner }): ReactNode {
  const lanes = useStore(runner.store, (state) => state.lanes);
  return lanes.map((lane) => <LaneDrafts key={lane.key + lane.title} runner={runner} lane={lane} />);
}
