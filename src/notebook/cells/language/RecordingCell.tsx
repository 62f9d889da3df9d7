import { useState, type CSSProperties, type ReactNode } from 'react';
import { DATA_SETS } from '../../../data/sources';
import { runColour } from '../../charts/axes';
import { BACKEND_LABELS } from '../../controls/Provenance';
import { Segmented } from '../../controls/Segmented';
import type { Cell, Origin } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { Cockpit } from '../cockpit/Cockpit';
import { Reading, SeedTag } from '../run/Reading';
import { CriteriaCharts, MainCharts, MoreCharts } from '../run/RunCharts';
import { variantFigure } from '../run/variants';
import { AnswerHistory } from './AnswerHistory';
import { RECORDED } from './recording';

const [{ records: first, model, backend, appVersion }] = RECORDED;
const total = first.length - 1;
const PANES = { answers: 'What it wrote', criteria: 'Criteria', more: 'More charts' };

export const figure = (_: Cell<object>, name: string): number | null | undefined =>
  variantFigure(RECORDED, total, name);

export const origin = (): Partial<Origin> => ({
  methods: RECORDED.map(({ title }) => title),
  data: [`${DATA_SETS.starter.title}, answered by ${model}`],
  seeds: [RECORDED[0].spec.seed],
});

export function View(): ReactNode {
  const [cursor, setCursor] = useState(total);
  const [pane, setPane] = useState<keyof typeof PANES>('answers');
  const charts = { runs: RECORDED, total, time: cursor, onPick: setCursor };
  return (
    <CellFrame
      kind="Recording"
      title={`${model}, trained under two rubrics`}
      status={
        <>
          <span className="tag">Starter set, model-written</span>
          <span className="tag quoted">
            Recorded on {BACKEND_LABELS[backend]} by version {appVersion}, not computed here
          </span>
        </>
      }
    >
      <Cockpit>
        <MainCharts {...charts} />
        <div className="row toolbar">
          <Segmented label="View" value={pane} options={PANES} onChange={setPane} />
        </div>
        <div className="runs">
          {RECORDED.map((run, index) => (
            <section
              key={run.title}
              data-run={run.title}
              aria-label={`${run.title}, recorded`}
              style={{ '--run': runColour(index) } as CSSProperties}
            >
              <header className="run-header">
                <div className="row">
                  <h3>{run.title}</h3>
                  <SeedTag run={run} cursor={cursor} />
                </div>
                <Reading run={run} cursor={cursor} />
                <code className="commands quiet">{run.command}</code>
              </header>
              {pane === 'criteria' && <CriteriaCharts {...charts} run={run} />}
            </section>
          ))}
        </div>
        {pane === 'more' && <MoreCharts {...charts} />}
        {pane === 'answers' && (
          <section className="pane stack" aria-label="Recorded answers">
            <AnswerHistory runs={RECORDED} cursor={cursor} />
          </section>
        )}
      </Cockpit>
    </CellFrame>
  );
}
