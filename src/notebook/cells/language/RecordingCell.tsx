import { useState, type CSSProperties, type ReactNode } from 'react';
import { BACKEND_LABELS } from '../../controls/Provenance';
import type { Cell } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { LaneCharts, rowsOfLane } from '../run/LaneCharts';
import { laneFigure } from '../run/lanes';
import { AnswerHistory } from './AnswerHistory';
import { diagnose } from './diagnosis';
import { RECORDED } from './recording';

const [{ records: first, model, backend }] = RECORDED;
const total = first.length - 1;

export const figure = (_: Cell<object>, name: string): number | null | undefined => laneFigure(RECORDED, total, name);

export function View(): ReactNode {
  const [cursor, setCursor] = useState(total);
  return (
    <CellFrame
      kind="Recording"
      title={`${model}, trained under two rubrics`}
      status={
        <>
          <span className="tag">Starter set, model-written</span>
          <span className="tag quoted">Recorded on {BACKEND_LABELS[backend]}, not computed here</span>
        </>
      }
    >
      <div className="lanes" style={{ '--lanes': RECORDED.length, '--rows': rowsOfLane(RECORDED[0]) } as CSSProperties}>
        {RECORDED.map((lane) => {
          const { tone, headline, detail } = diagnose(lane.records[0], lane.records[cursor]);
          return (
            <section key={lane.title} className="lane" aria-label={`${lane.title}, recorded`}>
              <header className="stack lane-header">
                <h3>{lane.title}</h3>
                <code className="commands quiet">{lane.command}</code>
                <p className={`finding ${tone}`}>
                  <b>{headline}</b> {detail}
                </p>
              </header>
              <LaneCharts lane={lane} lanes={RECORDED} total={total} cursor={cursor} onPick={setCursor} />
            </section>
          );
        })}
      </div>
      <section className="panel stack" aria-label="Recorded answers">
        <h3>What it wrote</h3>
        <AnswerHistory runs={RECORDED} cursor={cursor} />
      </section>
    </CellFrame>
  );
}
