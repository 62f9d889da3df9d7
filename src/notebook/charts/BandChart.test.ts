import { expect, test } from 'vitest';
import { BandChart } from './BandChart';

test('the axis covers every band, however wide', () => {
  const bands = [null, { mean: 0.4, margin: 1.3 }, { mean: 0.5, margin: null }];
  const { y } = BandChart({ title: '', help: '', series: [{ label: 'Two seeds', bands }] }).props.children.props;
  expect([y.from <= -0.9, y.to >= 1.7]).toEqual([true, true]);
});
