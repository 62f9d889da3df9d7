import { delay } from 'es-toolkit';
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
  /** Begins the next round ahead of time, so that `extend` finds it done. */
  prepare?(): void;
  /** Makes a slow `extend` return early, without its round. */
  interrupt?(): void;
  /** Whether playing passes through the steps of a round, and does not jump to its end. */
  glides?(): boolean;
  /** The least time that playing spends on a round, so that the eye can follow. A long run is given no more in all than one of 100 rounds. */
  paceMs: number;
}

export interface Playback {
  /** The moment on screen, in rounds: 2.5 is half-way through round 3. */
  time: number;
  /** The last round that has ended by then. */
  cursor: number;
  /** The time that it is moving to. */
  target: number;
  playing: boolean;
  /** It is playing for someone to watch, and not as fast as it can. */
  paced: boolean;
  error?: string;
  step(): void;
  play(): void;
  pause(): void;
  /** `playing` shows it as playing, so that it can be paused. */
  seek(time: number, playing?: boolean, paced?: boolean): void;
}

const FRAME_MS = 33;

const at = (time: number): Pick<Playback, 'time' | 'cursor'> => ({ time, cursor: Math.floor(time) });

/** Step, play and scrub are one thing: moving towards a target, and computing the rounds that are missing. */
export function createPlayback(timeline: Timeline): StoreApi<Playback> {
  return createStore<Playback>((set, get) => {
    let driving = false;
    const watched = (): boolean => get().playing && get().paced;

    async function glideTo(round: number, paceMs: number): Promise<void> {
      if (round === timeline.computed() && round < get().target) timeline.prepare?.();
      for (let last = performance.now(); ;) {
        await delay(FRAME_MS);
        if (!watched() || get().cursor + 1 !== round || round > timeline.computed()) return;
        const now = performance.now();
        set(at(Math.min(round, get().time + (now - last) / paceMs)));
        if (get().time === round) return;
        last = now;
      }
    }

    async function drive(): Promise<void> {
      if (driving) return;
      driving = true;
      try {
        while (timeline.ready() && (timeline.computed() < 0 || get().time < get().target)) {
          const paceMs = timeline.paceMs * Math.min(1, 100 / timeline.total());
          const due = performance.now() + paceMs;
          if (get().time >= timeline.computed()) await timeline.extend();
          const next = Math.max(0, Math.min(get().cursor + 1, get().target, timeline.computed()));
          const moves = next > get().time;
          if (moves && watched() && paceMs > 3 * FRAME_MS && timeline.glides?.()) {
            await glideTo(next, paceMs);
            continue;
          }
          set(at(next));
          while (moves && watched() && next < get().target && performance.now() < due)
            await delay(Math.min(FRAME_MS, paceMs));
        }
        set(({ time }) => ({ target: time, playing: false }));
      } catch (error) {
        set(({ time }) => ({ target: time, playing: false, error: messageOf(error) }));
      } finally {
        driving = false;
      }
    }

    function move(time: number, target: number, playing = false, paced = false): void {
      set({ ...at(time), target: Math.min(target, timeline.total()), playing, paced, error: undefined });
      void drive();
    }

    return {
      ...at(0),
      target: 0,
      playing: false,
      paced: false,
      step: () => move(get().time, Math.floor(get().playing ? get().time : get().target) + 1),
      play: () => move(get().time < timeline.total() ? get().time : 0, timeline.total(), true, true),
      pause() {
        set(({ time }) => ({ target: time, playing: false }));
        if (timeline.computed() >= 0) timeline.interrupt?.();
      },
      seek: (time, playing, paced) =>
        move(
          Math.max(0, Math.min(time, timeline.computed(), timeline.total(), paced ? get().time : Infinity)),
          time,
          playing,
          paced,
        ),
    };
  });
}

/** Computes the rounds that are missing. Resolves when the run has ended or stopped; aborting pauses it. */
export function playToEnd(playback: StoreApi<Playback>, signal: AbortSignal): Promise<void> {
  const { seek, pause } = playback.getState();
  signal.addEventListener('abort', pause);
  return new Promise((resolve) => {
    const end = playback.subscribe(({ time, target }) => {
      if (time < target) return;
      end();
      signal.removeEventListener('abort', pause);
      resolve();
    });
    seek(Infinity, true);
  });
}
