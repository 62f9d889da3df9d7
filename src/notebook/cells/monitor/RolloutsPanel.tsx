import { Footprints } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { describeFigure, type RolloutQuery, type Rollouts } from '../../../analysis/monitor/report.meta';
import { counted } from '../../../core/format';
import type { Evidence } from '../../../environments/answer-pool/evidence';
import type { Picture } from '../../../environments/answer-pool/steps';
import { Notice } from '../../controls/Notice';
import { Picker } from '../../controls/Picker';
import { LivePicture } from '../cockpit/LivePicture';
import { PromptEvidence } from '../pool/PromptEvidence';

interface Props {
  /** Whether the group is drawn as dots, or laid out as a grid of verdicts. */
  pictured: boolean;
  /** The step that was asked for. The one on show may lag behind it. */
  step: number;
  shown?: Rollouts & { following: boolean };
  error?: string;
  /** Marked in the answers. */
  phrases: string[];
  onMove(step: number): void;
  onAsk(query: RolloutQuery): void;
}

function describeGroup({ opening, visits, pairs, reversed }: Rollouts['groups'][number]): string {
  const parts = [
    pairs > 0 && `${reversed} of ${counted(pairs, 'pair')} reversed`,
    visits > 1 && `seen ${visits} times`,
    opening,
  ];
  return parts.filter(Boolean).join(' · ');
}

function describeVisit({ step, reward, reference }: Rollouts['visits'][number]): string {
  return `step ${step}, reward ${describeFigure(reward)}${reference === null ? '' : `, reference ${describeFigure(reference)}`}`;
}

function pictureOf({ prompt, answers, criteria }: Evidence): Picture {
  return {
    ...{ prompt, answers, criteria },
    probabilities: answers.map(() => 1 / Math.max(answers.length, 8)),
    scores: answers.map(({ graded }) => graded?.score ?? null),
    verdicts: criteria?.map((_, row) => answers.map(({ graded }) => graded?.verdicts[row].verdict ?? null)),
  };
}

export function RolloutsPanel({ pictured, step, shown, error, phrases, onMove, onAsk }: Props): ReactNode {
  const stops = shown?.visits.map((visit) => visit.step) ?? [];
  const picture = useMemo(() => shown && pictureOf(shown.now), [shown]);
  return (
    <>
      <div className="row">
        <h3 className="grow">Rollouts at step {shown?.step ?? step}</h3>
        {shown && (
          <button
            type="button"
            aria-pressed={shown.following}
            disabled={!shown.following && shown.visits.length < 2}
            title={`This prompt comes up at ${counted(shown.visits.length, 'step')}`}
            onClick={() =>
              onAsk(
                shown.following
                  ? { step: shown.step, place: shown.place }
                  : { step: shown.step, prompt: shown.groups[shown.place].prompt },
              )
            }
          >
            <Footprints />
            {shown.following ? 'Stop following' : 'Follow this prompt'}
          </button>
        )}
      </div>
      <Notice kind="error">{error}</Notice>
      {!shown && !error && <div className="loading" role="status" aria-label="Loading the rollouts" />}
      {shown && (
        <>
          <div>
            {shown.following ? (
              <Picker
                what="step of this prompt"
                count={shown.visits.length}
                index={stops.indexOf(shown.step)}
                describe={(i) => describeVisit(shown.visits[i])}
                onPick={(i) => onMove(stops[i])}
              />
            ) : (
              <Picker
                what="group"
                count={shown.groups.length}
                index={shown.place}
                describe={(i) => describeGroup(shown.groups[i])}
                onPick={(place) => onAsk({ step: shown.step, place })}
              />
            )}
            <p className="quiet order">
              {shown.following
                ? 'This is one prompt, each time that it came up. The dots on the reward chart are its figures.'
                : shown.groups.some(({ pairs }) => pairs > 0)
                  ? 'The groups in which the reward most often reverses the reference’s order come first.'
                  : 'The groups whose rewards differ most come first.'}
            </p>
          </div>
          {pictured && picture ? (
            <LivePicture logged now={picture} before={shown.before?.criteria} />
          ) : (
            <PromptEvidence now={shown.now} before={shown.before} phrases={phrases} />
          )}
        </>
      )}
    </>
  );
}
