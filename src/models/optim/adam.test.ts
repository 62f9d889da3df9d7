import { range } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { openCpu } from '../../../test/backends';
import * as tf from '../../compute/tf';
import { Random } from '../../core/random';
import { composedUpdate, fusedUpdate } from './adam';

beforeAll(openCpu);

test('the CPU’s one pass agrees to the bit with the operations that a GPU runs', () => {
  const random = new Random(0);
  const draw = () => tf.tensor1d(range(203).map((i) => (i % 7 ? random.normal() * 10 ** (random.below(10) - 8) : 0)));
  tf.tidy(() => {
    const start = [draw(), tf.zeros([203]), tf.zeros([203])];
    let [fused, composed] = [start, start];
    for (const gradient of range(5).map(draw)) {
      [fused, composed] = [fusedUpdate(fused, gradient, 0.03), composedUpdate(composed, gradient, 0.03)];
      expect(fused.map((tensor) => tensor.arraySync())).toEqual(composed.map((tensor) => tensor.arraySync()));
    }
  });
});
