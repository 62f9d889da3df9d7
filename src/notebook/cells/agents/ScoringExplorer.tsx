import { useCallback, useState, type ReactNode } from 'react';
import type { ScoredTrajectory, TaskRubric } from '../../../core/agent-views';
import type { Trajectory } from '../../../core/trajectory';
import { DataTable } from '../../charts/ChartFrame';
import { Notice } from '../../controls/Notice';
import { Picker } from '../../controls/Picker';
import { useLatest } from '../../controls/useLatest';
import { Funnel, HiddenFlaws, hidesFlaw, type Scores } from './Funnel';
import { HeatMap } from './HeatMap';

const ORIGINS: Record<TaskRubric['origin'], string> = {
  template: 'a template',
  model: 'model-written',
  fallback: 'a template, as the model’s rubric failed validation twice',
  recorded: 'from the file',
};

function describe(trajectory: ScoredTrajectory, scores: Scores): string {
  const { id, score, failed, outcome, rating } = trajectory;
  return [
    `“${id}”`,
    score === null ? 'unscored' : `score ${score.toFixed(2)}, ${failed === null ? 'passed' : 'stopped'}`,
    hidesFlaw(trajectory, scores) && 'a good average hides a bad dimension',
    outcome !== null && `outcome ${outcome}`,
    rating !== null && `rated ${rating}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** A batch under AdaRubric: the filter, and any one trajectory's scores. `textOf` must be memoised. */
export function ScoringExplorer({
  scores,
  textOf,
}: {
  scores: Scores;
  textOf(index: number): Promise<Trajectory>;
}): ReactNode {
  const { scored, rubrics, thresholds } = scores;
  const [picked, setPicked] = useState<number>();
  const index = Math.min(
    picked ??
      Math.max(
        0,
        scored.findIndex((trajectory) => hidesFlaw(trajectory, scores)),
      ),
    scored.length - 1,
  );
  // The text and its scores change together.
  const { value, error } = useLatest(
    useCallback(
      async () => ({ trajectory: await textOf(index), scored: scored[index], rubric: rubrics[scored[index].rubric] }),
      [textOf, index, scored, rubrics],
    ),
  );
  // Stored scores outlive a change in how their file is read.
  const readAlike =
    value?.trajectory.id === value?.scored.id && value?.trajectory.steps.length === value?.scored.steps.length;
  return (
    <>
      <div className="charts">
        <Funnel scores={scores} />
        <HiddenFlaws scores={scores} index={index} onPick={setPicked} />
      </div>
      <Picker
        what="trajectory"
        count={scored.length}
        index={index}
        describe={(i) => describe(scored[i], scores)}
        onPick={setPicked}
      />
      <Notice kind="error">
        {error ?? (value?.scored.problem && `This one is unscored: ${value.scored.problem}.`)}
      </Notice>
      {value && (
        <>
          <p className="prompt">
            <span className="quiet">Task</span>
            {value.trajectory.task.slice(0, 1000) || 'Not stated.'}
          </p>
          <Notice>
            {value.scored.score !== null &&
              !readAlike &&
              'This trajectory’s steps are now read in another way. Score again to see them.'}
          </Notice>
          {value.scored.score !== null && readAlike && (
            <HeatMap
              key={`${value.scored.id} ${value.scored.score} ${value.rubric.dimensions.length} ${value.scored.steps.length}`}
              {...value}
              least={thresholds.dimension}
            />
          )}
          <details className="drawer levels">
            <summary>
              The rubric: {value.rubric.title} ({ORIGINS[value.rubric.origin]})
            </summary>
            <DataTable
              whole
              label="The rubric’s levels"
              rows={[
                ['Dimension', 'Asks', '1', '2', '3', '4', '5'],
                ...value.rubric.dimensions.map(({ name, description, levels }) => [name, description, ...levels]),
              ]}
            />
          </details>
        </>
      )}
    </>
  );
}
