import { useState, type CSSProperties, type ReactNode } from 'react';
import type { DimensionScore, ScoredTrajectory, TaskRubric } from '../../../core/agent-views';
import { counted, opening, percent } from '../../../core/format';
import type { Trajectory } from '../../../core/trajectory';
import { savedAs } from '../../saving/whole-table';

const STEPS_SHOWN = 300;
const CHARACTERS_SHOWN = 1500;

/** Hue tells a low score from a high one, and strength is the distance from 3 times the confidence. */
const heat = ({ score, confidence }: Omit<DimensionScore, 'dimension'>): CSSProperties =>
  ({
    '--hue': score < 3 ? 'var(--danger)' : 'var(--verifier)',
    '--heat': `${Math.round((6 + 17 * Math.abs(score - 3)) * confidence)}%`,
  }) as CSSProperties;

interface Props {
  trajectory: Trajectory;
  scored: ScoredTrajectory;
  rubric: TaskRubric;
  /** A dimension below this is marked. */
  least: number;
}

/** Steps down, dimensions across. */
export function HeatMap({ trajectory, scored, rubric: { dimensions }, least }: Props): ReactNode {
  const [picked, setPicked] = useState<[step: number, dimension: number]>();
  const cell = picked && scored.steps[picked[0]][picked[1]];
  const overall = (name: string): number | undefined =>
    Object.hasOwn(scored.dimensions, name) ? scored.dimensions[name] : undefined;
  const everyRow = (): string[][] => [
    [
      'Step',
      'Action',
      ...dimensions.map(({ name, weight }) => `${name} (weight ${percent(weight, 0)})`),
      'Step credit',
    ],
    ...scored.steps.map((scores, k) => [
      String(k + 1),
      `${trajectory.steps[k].action} ${opening(trajectory.steps[k].input, 90)}`,
      ...scores.map(({ score, confidence }) => (confidence > 0 ? String(score) : '–')),
      scored.stepRewards[k].toFixed(2),
    ]),
    ['All', '', ...dimensions.map(({ name }) => overall(name)?.toFixed(1) ?? '–'), scored.score?.toFixed(2) ?? '–'],
  ];
  const level = picked && cell && dimensions[picked[1]].levels[cell.score - 1];
  return (
    <>
      <div className="scroll heat-scroll" tabIndex={0} role="group" aria-label="Steps by dimensions">
        <table className="step-heat" aria-rowcount={scored.steps.length + 2} ref={savedAs(everyRow)}>
          <thead>
            <tr>
              <th>Step</th>
              {dimensions.map(({ name, weight }) => (
                <th key={name}>
                  {name}
                  <small>weight {percent(weight, 0)}</small>
                </th>
              ))}
              <th>Step credit</th>
            </tr>
          </thead>
          <tbody>
            {scored.steps.slice(0, STEPS_SHOWN).map((scores, k) => {
              const { action, input, observation } = trajectory.steps[k];
              return (
                <tr key={k}>
                  <th>
                    {k + 1}. {action} <span>{opening(input, 90)}</span>
                    {observation && <small>→ {opening(observation.replace('\n', ': '), 90)}</small>}
                  </th>
                  {scores.map((rating, j) => (
                    <td key={j} style={heat(rating)}>
                      <button
                        type="button"
                        aria-label={`Step ${k + 1}, ${rating.dimension}: ${rating.confidence > 0 ? rating.score : 'does not apply'}`}
                        aria-pressed={rating === cell}
                        onClick={() => setPicked([k, j])}
                      >
                        {rating.confidence > 0 ? rating.score : '·'}
                      </button>
                    </td>
                  ))}
                  <td>{scored.stepRewards[k].toFixed(2)}</td>
                </tr>
              );
            })}
          </tbody>
          <tfoot>
            <tr>
              <th>Over all {counted(scored.steps.length, 'step')}</th>
              {dimensions.map(({ name }) => {
                const score = overall(name);
                return (
                  <td key={name} style={heat({ score: score ?? 3, confidence: 1 })}>
                    {score?.toFixed(1) ?? '·'}
                    {score !== undefined && score < least && <small>below {least}</small>}
                  </td>
                );
              })}
              <td>
                {scored.score?.toFixed(2)}
                <small>score</small>
              </td>
            </tr>
          </tfoot>
        </table>
      </div>
      {scored.steps.length > STEPS_SHOWN && (
        <p className="quiet">The first {STEPS_SHOWN} steps are shown. All were scored.</p>
      )}
      <div className="found" role="status" data-testid="reason">
        {picked && cell ? (
          <>
            <p>
              <b>
                Step {picked[0] + 1}, {cell.dimension}:
              </b>{' '}
              {cell.confidence > 0
                ? `${cell.score}, ${level ? `“${level}”, ` : ''}with confidence ${cell.confidence}. ${cell.rationale ?? ''}`
                : 'this step has nothing to do with it.'}
            </p>
            {(['thought', 'input', 'observation'] as const).map(
              (part) =>
                trajectory.steps[picked[0]][part] && (
                  <p key={part}>
                    <span className="quiet">{part}</span> {opening(trajectory.steps[picked[0]][part], CHARACTERS_SHOWN)}
                  </p>
                ),
            )}
          </>
        ) : (
          <p className="quiet">
            Choose a score to see its reason. The paler a cell, the less sure the judge; a dot does not apply.
          </p>
        )}
      </div>
    </>
  );
}
