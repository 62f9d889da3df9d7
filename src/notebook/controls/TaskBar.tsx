import type { ReactNode } from 'react';
import type { Progress } from '../../core/job';
import type { Task } from '../stores/task';
import { Notice } from './Notice';

export function TaskBar({ task = {}, describe }: { task?: Task; describe(progress: Progress): string }): ReactNode {
  const { cancel, progress, error } = task;
  if (!cancel) return <Notice kind="error">{error}</Notice>;
  return (
    <div className="task">
      <progress aria-label="Progress" value={progress?.done} max={progress?.total} />
      <span className="quiet">{progress ? describe(progress) : 'Starting…'}</span>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
