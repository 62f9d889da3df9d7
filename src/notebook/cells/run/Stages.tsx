import { ChevronRight, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/format';
import type { Stage, Trainee } from '../../../core/run';
import { stepAt } from '../../../core/steps';
import { phasesOf } from '../../../environments/method.meta';
import { METHODS } from '../../../methods/list.meta';
import type { RunEvent } from '../cockpit/events';
import { within } from './curves';
import type { Runner } from './runner';
import { nextTrainee, type Variant } from './variants';
import { viewOf } from './view';

const NAMES: Record<Trainee, string> = {
  adversary: 'the adversary',
  writer: 'the writer',
  policy: 'the policy',
  both: 'both',
};
const TITLES: Record<Trainee, string> = { adversary: 'Adversary', writer: 'Writer', policy: 'Policy', both: 'Both' };

interface Props {
  runner: Runner;
  /** The run in focus. */
  variant: Variant;
  time: number;
}

/** The stage on show: one that is being computed, one that was stepped to, or a recorded step. */
function useStage({ runner, variant, time }: Props): Stage | undefined {
  const computing = useStore(runner.store, ({ progressByKey }) => progressByKey[variant.resultKey]?.stage);
  const watched = useStore(runner.playback, ({ playing, paced }) => playing && paced);
  const { round, place } = within(time);
  const steps = variant.records[round]?.steps;
  if (steps && (watched || place < 1)) return { ...stepAt(steps, place), name: 'update' };
  return computing ?? (time >= variant.records.length - 1 ? variant.part?.stage : undefined);
}

/** A button for each role that the run in focus trains. Only the one whose turn it is can be pressed. */
export function RoleButtons(props: Props): ReactNode {
  const { runner, variant, time } = props;
  const { spec, records, error } = variant;
  const stage = useStage(props);
  const idle = useStore(
    runner.store,
    ({ held, total, progressByKey }) => !held && time < total && !Object.values(progressByKey).some(Boolean),
  );
  const round = Math.floor(time) + 1;
  const recorded = records[round]?.steps;
  const next =
    round >= records.length ? nextTrainee(variant) : recorded && stepAt(recorded, time - round + 1 + 1e-6).trainee;
  const steppable = idle && !error && (round === records.length || recorded !== undefined);
  return (
    <div className="row steppers" role="group" aria-label={`Step through ${variant.title}`}>
      {phasesOf(METHODS[spec.method], spec.settings, round).map((trainee) => (
        <button
          key={trainee}
          type="button"
          className={`${trainee} ${stage?.trainee === trainee ? 'training' : ''}`}
          aria-label={`Step ${NAMES[trainee]}`}
          title={`Train ${NAMES[trainee]} to the end of its turn, in ${variant.title}`}
          disabled={!steppable || next !== trainee}
          onClick={() => void runner.stepWithin('phase')}
        >
          <StepForward />
          {TITLES[trainee]}
        </button>
      ))}
      <button type="button" disabled={!steppable} onClick={() => void runner.stepWithin('stage')}>
        {recorded ? 'One step' : 'One stage'}
      </button>
    </div>
  );
}

/** The loop's stages with the current one lit, and a sentence on what has just happened. */
export function Stages({ idle, events, ...props }: Props & { idle: string; events: RunEvent[] }): ReactNode {
  const { runner, variant, time } = props;
  const stage = useStage(props);
  const progress = useStore(
    runner.store,
    ({ progressByKey }) => Object.values(progressByKey).find((one) => one?.label) ?? progressByKey[variant.resultKey],
  );
  const { stages, caption: captionOf } = viewOf(variant.spec);
  const counted = progress && `${count(progress.done)} of ${count(progress.total)}`;
  // Steps pass faster than their captions can be read, so a recorded run tells of its latest event.
  const news = !variant.part && events.findLast(({ at }) => at <= time && at > time - 1);
  let caption: ReactNode = idle;
  if (progress?.label) caption = `The model is at work: ${counted} ${progress.label}.`;
  else if (stage)
    caption = (
      <>
        <span>
          {variant.title}, training {NAMES[stage.trainee]}, step {stage.step} of {stage.steps}.
        </span>{' '}
        {news ? <b style={{ color: `var(--${news.role})` }}>{news.detail}</b> : !progress?.stage && captionOf(stage)}
      </>
    );
  else if (progress && progress.total > 1) caption = `Getting ready: ${counted}…`;

  return (
    <div className="loop" role="group" aria-label="The loop">
      <ol>
        {stages.map(({ name, role, title, does }, i) => {
          const attacking = name === 'sample' && stage?.trainee === 'adversary';
          return (
            <li
              key={name}
              className={attacking ? 'adversary' : (role ?? stage?.trainee)}
              title={attacking ? 'Adversary: edits real answers into attacks' : `${title}: ${does}`}
              aria-current={stage?.name === name ? 'step' : undefined}
            >
              <b>{attacking ? 'Adversary' : title}</b>
              {i < stages.length - 1 && <ChevronRight />}
            </li>
          );
        })}
      </ol>
      <p data-testid="stage">{caption}</p>
    </div>
  );
}
