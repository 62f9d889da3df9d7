import assert from 'node:assert/strict';
import { sharedJson } from './needs';

export const EXPECTED_SEEDS = '0-19,42';

/** Counts must be equal, and margins and norms within 1e-4, for every seed of the reference. */
export function assertExpectedRuns(runs) {
  const expected = sharedJson('specs/alpaca-expected.json').runs;
  assert.equal(expected.length, 21);
  assert.deepEqual(
    runs.map((run) => run.seed),
    expected.map((run) => run.seed),
  );
  expected.forEach((want, index) => {
    for (const arm of ['static', 'dynamic']) {
      for (const [key, value] of Object.entries<number>(want[arm])) {
        const got = runs[index][arm][key];
        const tolerance = { goldFirst: 0, strict: 0, shared: 1e-6 }[key] ?? 1e-4;
        assert.ok(Math.abs(got - value) <= tolerance, `seed ${want.seed} ${arm} ${key}: ${got}, expected ${value}`);
      }
    }
  });
}
