import { useCallback, useEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { perObject, recent } from '../../../core/memo';
import { Notice } from '../../controls/Notice';
import { Picker } from '../../controls/Picker';
import { useLatest } from '../../controls/useLatest';
import { LivePicture } from '../cockpit/LivePicture';
import { within } from './curves';
import { isFilmed } from './frames';
import type { Runner } from './runner';
import type { Variant } from './variants';

interface Props {
  runner: Runner;
  variant: Variant;
}

const promptsOf = perObject(() => recent<string[]>(4));

/** The openings of a run's test prompts. */
export function testPrompts(runner: Runner, variant: Variant): Promise<string[]> {
  return promptsOf(runner)(variant.run?.recipe.id ?? '', async () => {
    const { lab, input } = await runner.reach(variant, variant.records.length - 1);
    return lab.call('testPrompts', input);
  });
}

export function PromptPicker({ runner, variant }: Props): ReactNode {
  const prompt = useStore(runner.store, (state) => state.prompt ?? 0);
  const { value: prompts } = useLatest(useCallback(() => testPrompts(runner, variant), [runner, variant]));
  if (!prompts) return <span className="grow" />;
  return (
    <Picker
      what="prompt in the picture"
      count={prompts.length}
      index={prompt % prompts.length}
      describe={(i) => prompts[i]}
      onPick={(picked) => runner.store.setState({ prompt: picked })}
    />
  );
}

/** One run's live picture at a moment. */
export function RunPicture({ runner, variant, time }: Props & { time: number }): ReactNode {
  const { frames } = runner;
  const { records, part } = variant;
  const prompt = useStore(runner.store, (state) => state.prompt ?? 0);
  const focused = useStore(runner.store, ({ variants, focus }) => variants[focus].resultKey === variant.resultKey);
  const watched = useStore(runner.playback, ({ playing, paced }) => playing && paced);
  const last = records.length - 1;
  const { round, place } = part && time >= last ? { round: last + 1, place: 0 } : within(Math.min(time, last));
  const stepwise = isFilmed(variant) && round <= last && round > 0 && (place < 1 || watched);
  const known = frames.known(variant, round, prompt);
  const { value, error } = useLatest(
    useCallback(
      async () => ({ round, frames: known ?? (await frames[stepwise ? 'whole' : 'ends'](variant, round, prompt)) }),
      [known, frames, stepwise, variant, round, prompt],
    ),
  );
  useEffect(() => {
    // A run from an earlier visit has no frames, so they are made a round ahead. A failure shows when their turn comes.
    if (stepwise && watched && round < last && !frames.known(variant, round + 1, prompt))
      frames.whole(variant, round + 1, prompt).catch(() => {});
  }, [frames, stepwise, watched, variant, round, last, prompt]);

  // While a round loads, the one before stays on show at its end.
  const [loaded, upTo] = known ? [known, place] : [value?.frames, value?.round === round ? place : 1];
  const now = loaded?.findLast(({ at }) => at <= upTo) ?? loaded?.[0];
  useEffect(() => {
    if (focused && now) runner.store.setState({ shownCriteria: now.criteria ?? [] });
  }, [runner, focused, now]);
  if (!now) return <div className="picture-to-come">{!variant.error && <Notice kind="error">{error}</Notice>}</div>;
  return <LivePicture now={now} before={loaded?.[0].criteria} behind={!known && !error && value?.round !== round} />;
}
