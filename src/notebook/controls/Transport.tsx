import { ChevronLast, Pause, Play, RotateCcw, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore, type StoreApi } from 'zustand';
import type { Playback } from '../stores/playback';
import { IconButton } from './IconButton';
import { Notice } from './Notice';

interface Props {
  playback: StoreApi<Playback>;
  total: number;
  onReset(): void;
  stepLabel?: string;
  /** No new round can be computed. Those that have been can still be looked at. */
  disabled?: boolean;
}

interface PlayProps extends Pick<Playback, 'playing' | 'play' | 'pause'> {
  disabled?: boolean;
}

export function PlayButton({ playing, play, pause, disabled }: PlayProps): ReactNode {
  return (
    <button type="button" className="primary play" disabled={disabled} onClick={playing ? pause : play}>
      {playing ? <Pause /> : <Play />}
      {playing ? 'Pause' : 'Play'}
    </button>
  );
}

export function StepButtons({ playback, total, onReset, stepLabel = 'Step', disabled }: Props): ReactNode {
  const ended = useStore(playback, ({ cursor }) => cursor >= total);
  const { step, seek } = playback.getState();
  return (
    <>
      <button type="button" onClick={step} disabled={disabled || ended}>
        <StepForward />
        {stepLabel}
      </button>
      <IconButton label="Skip to the end" disabled={disabled || ended} onClick={() => seek(total, true)}>
        <ChevronLast />
      </IconButton>
      <IconButton label="Reset" onClick={onReset}>
        <RotateCcw />
      </IconButton>
    </>
  );
}

export const RoundCount = ({ round, total }: { round: number; total: number }): ReactNode => (
  <span className="round" data-testid="round">
    Round <b>{round}</b> of {total}
  </span>
);

export function Transport(props: Props): ReactNode {
  const { playback, total, disabled } = props;
  const { cursor, target, playing, error, play, pause, seek } = useStore(playback);
  return (
    <>
      <div className="transport">
        <PlayButton {...{ playing, play, pause, disabled }} />
        <StepButtons {...props} />
        <input
          type="range"
          aria-label="Round"
          max={total}
          value={playing ? cursor : target}
          onChange={(event) => seek(event.target.valueAsNumber)}
        />
        <RoundCount round={cursor} total={total} />
      </div>
      <Notice kind="error">{error}</Notice>
    </>
  );
}
