import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/refusal';
import { METHODS } from '../../../methods/list';
import { FilePicker } from '../../controls/DropZone';
import { MethodSelect } from '../../controls/MethodSelect';
import { Notice } from '../../controls/Notice';
import { readRubric } from '../../stores/data';
import { removeLane, resetPool, retryLanes, usePoolRun, type Entry, type Lane } from '../../stores/pool-run';
import { diagnose } from './diagnosis';

export function LaneHeader({ lane, index, cursor }: { lane: Lane; index: number; cursor: number }): ReactNode {
  const entries = usePoolRun((state) => state.entries);
  const [fileError, setFileError] = useState<string>();
  const { method, rubric } = lane.spec;
  const finding = lane.rounds[cursor] && diagnose(lane.rounds[0].record, lane.rounds[cursor].record);
  const change = (entry: Entry): void => {
    setFileError(undefined);
    resetPool({ entries: entries.with(index, entry) });
  };
  const loadRubric = ([file]: File[]): void =>
    void readRubric(file).then(
      (own) => change({ ...entries[index], rubric: own }),
      (error: unknown) => setFileError(messageOf(error)),
    );

  return (
    <header className="stack lane-header">
      <div className="row">
        {lane.fork ? (
          <h3 className="grow">{lane.title}</h3>
        ) : (
          <span className="grow">
            <MethodSelect label="Method" value={method} onChange={(next) => change({ method: next, settings: {} })} />
          </span>
        )}
        {!lane.fork && (method === 'fixed' || METHODS[method].ownsRubric) && (
          <FilePicker label="Load a rubric" onFiles={loadRubric} />
        )}
        {(lane.fork || entries.length > 1) && (
          <button
            type="button"
            className="icon"
            aria-label={`Remove ${lane.title}`}
            title="Remove this run"
            onClick={() => removeLane(index)}
          >
            <X />
          </button>
        )}
      </div>
      <p className="quiet">
        {lane.fork
          ? `${lane.fork.changes.join('; ')}.`
          : rubric
            ? `Your rubric, with ${rubric.criteria.length} criteria.`
            : METHODS[method].summary}
      </p>
      <Notice kind="error">{fileError}</Notice>
      {lane.error ? (
        <Notice kind="error">
          {lane.error}{' '}
          <button type="button" onClick={retryLanes}>
            Go on
          </button>
        </Notice>
      ) : (
        <p className={`finding ${finding?.tone ?? ''}`} data-testid="finding">
          {finding && <b>{finding.headline}</b>} {finding?.detail}
        </p>
      )}
    </header>
  );
}
