import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../core/refusal';

/** A run, as far as moving through it goes. */
export interface Timeline {
  /** The last round that has been computed; −1 before round 0. */
  computed(): number;
  total(): number;
  /** Whether rounds may be computed now. */
  ready(): boolean;
  /** Computes the next round. */
  extend(): Promise<void>;
  /** Makes a slow `extend` return early, without its round. */
  interrupt?(): void;
  /** The least time that playing spends on a round, so that the eye can follow. A long run is given no more in all than one of 100 rounds. */
  paceMs: number;
}

export interface Playback {
  /** The round on screen. */
  cursor: number;
  /** The round that the cursor is moving to. */
  target: number;
  playing: boolean;
  error?: string;
  step(): void;
  play(): void;
  pause(): void;
  /** `playing` shows it as playing, so that it can be paused. */
  seek(round: number, playing?: boolean): void;
}

/** Step, play and scrub are one thing: moving a cursor towards a target, computing the rounds that are missing. */
export function createPlayback(timeline: Timeline): StoreApi<Playback> {
  return createStore<Playback>((set, get) => {
    let driving = false;

    async function drive(): Promise<void> {
      if (driving) return;
      driving = true;
      try {
        while (timeline.ready() && (timeline.computed() < 0 || get().cursor < get().target)) {
          const pace =
            get().playing &&
            new Promise((resume) => setTimeout(resume, timeline.paceMs * Math.min(1, 100 / timeline.total())));
          if (get().cursor >= timeline.computed()) await timeline.extend();
          set(({ cursor, target }) => ({ cursor: Math.max(0, Math.min(cursor + 1, target, timeline.computed())) }));
          await pace;
        }
        set(({ cursor }) => ({ target: cursor, playing: false }));
      } catch (error) {
        set(({ cursor }) => ({ target: cursor, playing: false, error: messageOf(error) }));
      } finally {
        driving = false;
      }
    }

    function move(cursor: number, target: number, playing = false): void {
      set({ cursor, target: Math.min(target, timeline.total()), playing, error: undefined });
      void drive();
    }

    return {
      cursor: 0,
      target: 0,
      playing: false,
      step: () => move(get().cursor, (get().playing ? get().cursor : get().target) + 1),
      play: () => move(get().cursor < timeline.total() ? get().cursor : 0, timeline.total(), true),
      pause() {
        set(({ cursor }) => ({ target: cursor, playing: false }));
        if (timeline.computed() >= 0) timeline.interrupt?.();
      },
      seek: (round, playing) =>
        move(Math.max(0, Math.min(round, timeline.computed(), timeline.total())), round, playing),
    };
  });
}

/** Computes the rounds that are missing. Resolves when the run has ended or stopped; aborting pauses it. */
export function playToEnd(playback: StoreApi<Playback>, signal: AbortSignal): Promise<void> {
  const { seek, pause } = playback.getState();
  signal.addEventListener('abort', pause);
  return new Promise((resolve) => {
    const end = playback.subscribe(({ cursor, target }) => {
      if (cursor < target) return;
      end();
      signal.removeEventListener('abort', pause);
      resolve();
    });
    seek(Infinity, true);
  });
}
