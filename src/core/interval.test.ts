import { expect, test } from 'vitest';
import { meanInterval } from './interval';

test("the interval uses Student's t: 2.776 at four degrees of freedom", () => {
  const { mean, margin } = meanInterval([1, 2, 3, 4, 5]);
  expect(mean).toBe(3);
  expect(margin).toBeCloseTo(2.776445 * Math.sqrt(2.5 / 5), 5);
});

test('one value has no interval', () => expect(meanInterval([7])).toEqual({ mean: 7, margin: null }));
