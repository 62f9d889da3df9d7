import { expect, test, vi } from 'vitest';
import { createPlayback } from './playback';

function setUp(failAt = -1) {
  const timeline = {
    last: -1,
    paceMs: 0,
    computed: () => timeline.last,
    total: () => 5,
    ready: () => true,
    async extend() {
      await Promise.resolve();
      if (timeline.last + 1 === failAt) throw new Error('not finite');
      timeline.last++;
    },
  };
  const store = createPlayback(timeline);
  return {
    timeline,
    ...store.getState(),
    reaches: (state) => vi.waitFor(() => expect(store.getState()).toMatchObject(state)),
  };
}

test('quick steps add up, and scrubbing back computes nothing again', async () => {
  const { timeline, step, seek, reaches } = setUp();
  step();
  step();
  step();
  await reaches({ cursor: 3 });
  seek(1);
  step();
  await reaches({ cursor: 2 });
  expect(timeline.last).toBe(3);
});

test('a failed round stops playing at the last good one', async () => {
  const { play, reaches } = setUp(3);
  play();
  await reaches({ cursor: 2, playing: false, error: 'not finite' });
});

test('playing passes through a round, with the next one begun, and stepping from a pause ends that round', async () => {
  const { timeline, play, pause, step, reaches } = setUp();
  Object.assign(timeline, { paceMs: 2000, glides: () => true, prepare: vi.fn() });
  play();
  await reaches({ cursor: 0, time: expect.toSatisfy((time) => time > 0) });
  pause();
  expect([timeline.last, timeline.prepare.mock.calls.length]).toEqual([1, 1]);
  step();
  await reaches({ cursor: 1, time: 1, playing: false });
});
