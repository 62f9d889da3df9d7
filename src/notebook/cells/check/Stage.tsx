import type { ReactNode } from 'react';
import { WEAK_REMEDY } from '../../../models/llm/judge-test/result.meta';
import type { Output } from '../../open/output';
import { RunButton, Status } from '../lifecycle/Status';
import type { CheckCellSpec } from './checking';

interface Props<Figures> {
  output: Output<CheckCellSpec, Figures>;
  title: string;
  about: string;
  /** The label of the button that computes it. Without one, the children offer a way. */
  action?: string;
  children: ReactNode;
}

/** A part of the cell that is computed on request. */
export function Stage<Figures>({ output, title, about, action, children }: Props<Figures>): ReactNode {
  function insist(): void {
    const { cell } = output;
    cell.change({ settings: { ...cell.state.spec.settings, allowWeakJudge: true } });
    // The cost was approved for the work that was refused.
    output.approve();
    void output.run();
  }
  return (
    <section className="stack panel" aria-label={title}>
      <div className="lead">
        <div>
          <h3>{title}</h3>
          <p className="quiet">{about}</p>
        </div>
        {action && !output.activity.cancel && (!output.fresh || output.shown.madeBy) && (
          <RunButton output={output}>{action}</RunButton>
        )}
      </div>
      <Status output={output} />
      {output.activity.error?.includes(WEAK_REMEDY) && (
        <div className="row">
          <button type="button" onClick={insist}>
            Use this judge anyway, and mark each finding
          </button>
        </div>
      )}
      {children}
    </section>
  );
}
