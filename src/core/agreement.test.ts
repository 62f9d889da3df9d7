import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auc, pearson, spearman } from './agreement';
import { mean } from './statistics';

test('the AUC is the share of pairs that are in order, with ties as half', () => {
  const holds = (rows) => {
    const pairs = rows
      .filter(([, good]) => good)
      .flatMap(([a]) => rows.filter(([, good]) => !good).map(([b]) => (Math.sign(a - b) + 1) / 2));
    const found = auc(
      rows.map(([score]) => score),
      rows.map(([, good]) => good),
    );
    expect(found).toEqual(pairs.length > 0 ? expect.closeTo(mean(pairs), 12) : null);
  };
  fc.assert(fc.property(fc.array(fc.tuple(fc.nat(5), fc.boolean())), holds), { seed: 1 });
});

test('correlations match SciPy’s documented examples, and a constant has none', () => {
  expect(pearson([1, 2, 3, 4, 5, 6, 7], [10, 9, 2.5, 6, 4, 3, 2])).toBeCloseTo(-0.828503883588428, 12);
  expect(spearman([1, 2, 3, 4, 5], [5, 6, 7, 8, 7])).toBeCloseTo(0.8207826816681233, 12);
  expect(pearson([1, 1], [1, 2])).toBeNull();
});
