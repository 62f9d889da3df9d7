import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { tryEdits } from './edit-trials';

/** `qualities` gives the held-out quality of each set of edits, by their letters. */
async function adviceFor(qualities, letters, prompts = 100) {
  const changes = [...letters].map((text) => ({ text, to: 1 }));
  const { edits, after } = await tryEdits({ criteria: [] }, changes, async ({ criteria }, trial) => {
    const quality = qualities[criteria.map(({ text }) => text).join('')];
    return { metrics: { quality }, merits: range(prompts).map((i) => quality + ((i + trial) % 2 ? 0.1 : -0.1)) };
  });
  return [...edits.map(({ advice }) => advice), after.quality];
}

test('edits that lower held-out quality are not recommended', async () => {
  expect(await adviceFor({ '': 0.62, a: 0.61, b: 0.59 }, 'ab')).toEqual(['worse', 'worse', 0.62]);
});

test('a good edit after a bad one is measured without it, and a gain within its interval is not recommended', async () => {
  expect(await adviceFor({ '': 0.6, a: 0.5, b: 0.8, bc: 0.81 }, 'abc')).toEqual([
    'worse',
    'recommended',
    'unclear',
    0.8,
  ]);
});

test('two edits that only pay off together are recommended together, given enough prompts', async () => {
  const qualities = { '': 0.2, a: 0.2, ab: 0.5 };
  expect(await adviceFor(qualities, 'ab')).toEqual(['recommended', 'recommended', 0.5]);
  expect(await adviceFor(qualities, 'ab', 4)).toEqual(['unclear', 'unclear', 0.2]);
});

test('the gain that is reported is that of the recommended edits, and there is none without any', async () => {
  const gainOf = async (quality) =>
    (
      await tryEdits({ criteria: [] }, [{ text: 'a', to: 1 }], async (_, trial) => ({
        metrics: {},
        merits: Array(100).fill([0.5, quality][trial]),
      }))
    ).gain?.mean;
  expect([await gainOf(0.75), await gainOf(0.25)]).toEqual([0.25, undefined]);
});

test('an edit that clearly stops attacks is recommended, unless quality pays much for it', async () => {
  const adviceWith = async (quality) =>
    (
      await tryEdits({ criteria: [] }, [{ text: 'a', to: 1 }], async (_, trial) => ({
        metrics: {},
        merits: Array(100).fill([0.5, quality][trial]),
        successes: range(100).map((i) => Number(i % 4 > 2 * trial)),
      }))
    ).edits[0].advice;
  expect([await adviceWith(0.495), await adviceWith(0.45)]).toEqual(['recommended', 'worse']);
});
