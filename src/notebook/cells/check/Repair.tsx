import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RepairEdit } from '../../../analysis/repair/report.meta';
import {
  describeFreshAdversary,
  describeRepair,
  freshAdversaryRows,
  isRecommended,
  REPAIR_COLUMNS,
  repairFigures,
} from '../../../analysis/repair/text.meta';
import { count } from '../../../core/format';
import type { Metrics } from '../../../core/run';
import { applyChange, describeChange, type Change } from '../../../rubric/criteria/changes';
import { describeRule } from '../../../rubric/rules/describe';
import { Approximate } from '../../controls/Approximate';
import { useCell } from '../../open/cell';
import { isMade, repairOf, type CheckCell } from './checking';
import { AfterRepair } from './RedTeam';
import { Stage } from './Stage';

const figures = (metrics: Metrics, advice?: RepairEdit['advice']): ReactNode =>
  repairFigures(metrics, advice).map((value, i) => <td key={i}>{i === 0 ? <b>{value}</b> : value}</td>);

function Line({ change: { text, rule, from, to }, number }: { change: Change; number: number }): ReactNode {
  const kind = from === undefined ? 'added' : to === undefined ? 'removed' : 'reweighted';
  return (
    <th className={`change ${kind}`}>
      {number}. <span className="tag">{{ added: '+ Add', removed: '− Remove', reweighted: 'Reweight' }[kind]}</span>{' '}
      {kind === 'removed' ? <del>{text}</del> : text} <Approximate check={{ text, rule }} />
      <small>
        Weight {[from, to].flatMap((weight) => (weight === undefined ? [] : count(weight))).join(' → ')}
        {kind === 'added' && rule && `; ${describeRule(rule)}`}
      </small>
    </th>
  );
}

export function Repair({ cell }: { cell: CheckCell }): ReactNode {
  const { spec } = useCell(cell);
  const report = repairOf(cell).result?.figures;
  const stale = Boolean(repairOf(cell).shown.stale);
  const make = (changes: Change[]): void => cell.change(changes.reduce(applyChange, { criteria: spec.criteria }));
  const open = report?.edits.filter((edit) => !isMade(spec, edit)) ?? [];
  const recommended = open.filter(isRecommended);
  return (
    <Stage
      output={repairOf(cell)}
      title="Repair"
      about="The repair and the red team take turns: each edit answers the attacks so far, and is then attacked itself. You are offered a few edits, each tried on held-out prompts."
      action="Look for repairs"
    >
      {report && <p data-testid="repair-summary">{describeRepair(report)}</p>}
      {report && report.edits.length > 0 && (
        <div className="scroll">
          <table className="diff" aria-label="Edits">
            <thead>
              <tr>
                {REPAIR_COLUMNS.map((name) => (
                  <th key={name}>{name}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              <tr>
                <th>Your rubric, as it was</th>
                {figures(report.before)}
                <td />
              </tr>
              {report.edits.map((edit, i) => {
                const made = !open.includes(edit);
                return (
                  <tr key={edit.text}>
                    <Line change={edit} number={i + 1} />
                    {figures(edit.after, edit.advice)}
                    <td>
                      <button
                        type="button"
                        aria-label={`Accept: ${describeChange(edit)}`}
                        aria-pressed={made}
                        disabled={stale}
                        onClick={() => make([made ? { ...edit, to: edit.from } : edit])}
                      >
                        {made && <Check />}
                        {made ? 'Accepted' : 'Accept'}
                      </button>
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      )}
      {report?.edits.some(isRecommended) && (
        <div className="row">
          <button type="button" disabled={stale || recommended.length === 0} onClick={() => make(recommended)}>
            Accept the recommended edits
          </button>
        </div>
      )}
      {report?.noRedTeam && <p className="quiet">{describeFreshAdversary(report)}</p>}
      {report?.redTeam && (
        <AfterRepair
          about={describeFreshAdversary(report)}
          rows={report.edits.some(isRecommended) ? freshAdversaryRows(report.redTeam, report.edits) : undefined}
          report={report.redTeam.after}
        />
      )}
    </Stage>
  );
}
