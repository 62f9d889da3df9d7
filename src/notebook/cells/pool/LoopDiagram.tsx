import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../../core/format';
import type { Stage } from '../../../core/run';
import { nextTrainee, stepWithin, usePoolRun } from '../../stores/pool-run';

const STAGES = [
  { name: 'sample', player: 'policy', title: 'Policy', does: 'samples a group of answers' },
  { name: 'write', player: 'writer', title: 'Writer', does: 'writes a rubric for the group' },
  { name: 'verify', player: 'verifier', title: 'Verifier', does: 'checks each criterion' },
  { name: 'update', player: '', title: 'Update', does: 'what scored higher gets likelier' },
] as const;

const NAMES = { writer: 'the writer', policy: 'the policy', both: 'both' };

const CAPTIONS: Record<Stage['trainee'], Record<Stage['name'], string>> = {
  writer: {
    sample: 'The policy, held still, has sampled answers to a batch of prompts.',
    write: 'The writer has tried several rubrics on each group.',
    verify: 'Each rubric has been checked against the answers.',
    update: 'Rubrics that did better than their siblings are now likelier.',
  },
  both: {
    sample: 'The policy has sampled answers to a batch of prompts.',
    write: 'The writer has sampled several rubrics for each prompt.',
    verify: 'Every answer has a score under every rubric.',
    update: 'Both players have learned from that one matrix.',
  },
  policy: {
    sample: 'The policy has sampled answers to a batch of prompts.',
    write: 'Each group has its rubric.',
    verify: 'Each answer has a score.',
    update: 'Answers that beat their group’s mean are now likelier.',
  },
};

export function LoopDiagram({ cursor, total }: { cursor: number; total: number }): ReactNode {
  const { lanes, focus, activity } = usePoolRun();
  const lane = lanes[focus];
  const progress = Object.values(activity).find((own) => own?.label) ?? activity[lane.id];
  const atFront = cursor === lane.rounds.length - 1;
  const stage = progress?.stage ?? (atFront ? lane.part?.stage : undefined);
  const steppable =
    atFront &&
    cursor < total &&
    !lane.error &&
    lanes.every(({ unapproved }) => !unapproved) &&
    Object.values(activity).every((own) => !own);
  let caption = `Go through ${lane.title} in smaller steps:`;
  const counted = progress && `${count(progress.done)} of ${count(progress.total)}`;
  if (progress?.label) caption = `The model is at work: ${counted} ${progress.label}.`;
  else if (stage)
    caption = `${lane.title}, training ${NAMES[stage.trainee]}, step ${stage.step} of ${stage.steps}. ${progress ? '' : CAPTIONS[stage.trainee][stage.name]}`;
  else if (progress && progress.total > 1) caption = `Reading the answers to ${counted} prompts…`;

  return (
    <div className="loop" role="group" aria-label="The loop">
      <ol>
        {STAGES.map(({ name, player, title, does }, i) => (
          <li key={name} className={player || stage?.trainee} aria-current={stage?.name === name ? 'step' : undefined}>
            <b>{name === 'update' && stage ? `Update ${NAMES[stage.trainee]}` : title}</b> {does}
            {i < STAGES.length - 1 && <ChevronRight />}
          </li>
        ))}
      </ol>
      <div className="row">
        <p className="quiet grow" data-testid="stage">
          {caption}
        </p>
        <button type="button" disabled={!steppable} onClick={() => void stepWithin('stage')}>
          One stage
        </button>
        {(nextTrainee(lane) === 'both' ? (['both'] as const) : (['writer', 'policy'] as const)).map((trainee) => (
          <button
            key={trainee}
            type="button"
            className={trainee}
            disabled={!steppable || nextTrainee(lane) !== trainee}
            onClick={() => void stepWithin('phase')}
          >
            Step {NAMES[trainee]}
          </button>
        ))}
      </div>
    </div>
  );
}
