import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/format';
import type { Runner } from './runner';
import { nextTrainee } from './variants';
import { viewOf } from './view';

const NAMES = { adversary: 'the adversary', writer: 'the writer', policy: 'the policy', both: 'both' };

export function LoopDiagram({ runner }: { runner: Runner }): ReactNode {
  const { variants, focus, progressByKey, total, held } = useStore(runner.store);
  const cursor = useStore(runner.playback, (state) => state.cursor);
  const variant = variants[focus];
  const { stages, caption: captionOf } = viewOf(variant.spec);
  const progress = Object.values(progressByKey).find((reported) => reported?.label) ?? progressByKey[variant.resultKey];
  const atFront = cursor === variant.records.length - 1;
  const stage = progress?.stage ?? (atFront ? variant.part?.stage : undefined);
  const steppable =
    atFront && !held && cursor < total && !variant.error && Object.values(progressByKey).every((reported) => !reported);
  let caption = `Go through ${variant.title} in smaller steps:`;
  const counted = progress && `${count(progress.done)} of ${count(progress.total)}`;
  if (progress?.label) caption = `The model is at work: ${counted} ${progress.label}.`;
  else if (stage)
    caption = `${variant.title}, training ${NAMES[stage.trainee]}, step ${stage.step} of ${stage.steps}. ${progress ? '' : captionOf(stage)}`;
  else if (progress && progress.total > 1) caption = `Getting ready: ${counted}…`;

  return (
    <div className="loop" role="group" aria-label="The loop">
      <ol>
        {stages.map(({ name, role, title, does }, i) => (
          <li key={name} className={role ?? stage?.trainee} aria-current={stage?.name === name ? 'step' : undefined}>
            <b>{name === 'update' && stage ? `Update ${NAMES[stage.trainee]}` : title}</b> {does}
            {i < stages.length - 1 && <ChevronRight />}
          </li>
        ))}
      </ol>
      <div className="row advanced">
        <p className="quiet grow" data-testid="stage">
          {caption}
        </p>
        <button type="button" disabled={!steppable} onClick={() => void runner.stepWithin('stage')}>
          One stage
        </button>
        {(nextTrainee(variant) === 'both' ? (['both'] as const) : (['writer', 'policy'] as const)).map((trainee) => (
          <button
            key={trainee}
            type="button"
            className={trainee}
            disabled={!steppable || nextTrainee(variant) !== trainee}
            onClick={() => void runner.stepWithin('phase')}
          >
            Step {NAMES[trainee]}
          </button>
        ))}
      </div>
    </div>
  );
}
