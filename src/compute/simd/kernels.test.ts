import { range } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { openCpu } from '../../../test/backends';
import { largestGap } from '../../../test/decoder-cases';
import { nodeThreads } from '../../cli/threads';
import { Random } from '../../core/random';
import { contextTable, denseAttention, keyValueCache } from '../attention';
import { COMPOSED, forwardOps } from '../block-ops';
import * as tf from '../tf';
import { assemble, f32x4, i32 } from './assembler';
import { Heap } from './heap';
import { startKernels } from './kernels';
import { PackedMatrix } from './matrix';
import { JOB_SIZE, joinTeam } from './team';

const random = new Random(0);
const normals = (count: number, spread = 1) => Float32Array.from({ length: count }, () => spread * random.normal());
const asBfloat16 = (values) => new Float32Array(new Int32Array(values.buffer).map((bits) => bits & ~0xffff).buffer);
const [alone, together] = [startKernels(), startKernels(nodeThreads(3))];
beforeAll(async () => void (await openCpu()));

function productOf(kernels, x, weights, inputs, transposed = false) {
  const outputs = weights.length / inputs;
  const matrix = new PackedMatrix(kernels, weights, inputs, outputs, transposed);
  const result = new Float32Array((x.length / inputs) * outputs);
  const bytes = kernels.heap.bytesInUse;
  matrix.multiply(x, result);
  matrix.dispose();
  return { result, bytes };
}

test.each([
  [1, 1, 1],
  [5, 7, 13],
  [9, 300, 1021],
])('a product of %i × %i × %i is right, and the same to the bit on three threads', (rows, inputs, outputs) => {
  const [x, full] = [normals(rows * inputs), normals(inputs * outputs)];
  for (const weights of [full, asBfloat16(full)])
    for (const transposed of [false, true]) {
      const right = tf.tensor2d(weights, transposed ? [inputs, outputs] : [outputs, inputs]);
      const expected = tf.matMul(tf.tensor2d(x, [rows, inputs]), right, false, !transposed).dataSync();
      const { result } = productOf(alone, x, weights, inputs, transposed);
      expect(largestGap(result, expected)).toBeLessThan(1e-4);
      expect(largestGap(productOf(together, x, weights, inputs, transposed).result, result)).toBe(0);
    }
});

test('weights take half the room exactly when that loses nothing', () => {
  const weights = asBfloat16(normals(64 * 64));
  const bytesAWeight = () => Math.round(productOf(alone, normals(64), weights, 64).bytes / weights.length);
  expect(bytesAWeight()).toBe(2);
  weights[4095] = 1 + 2 ** -8;
  expect(bytesAWeight()).toBe(4);
});

test('fused attention agrees with dense attention on a tree of tokens, however sharp its scores', () => {
  const shape = { heads: 6, keyHeads: 2, headSize: 12 };
  const contexts = [...range(9).map((last) => range(last + 1)), [0, 1, 9], [0, 1, 9, 10], [11]];
  for (const spread of [1, 100]) {
    const inputs = [6, 2, 2].map((heads, i) => tf.tensor2d(normals(144 * heads, i ? 1 : spread), [12, 12 * heads]));
    const fused = keyValueCache(shape, 12).attention(contextTable(contexts))(...inputs);
    expect(largestGap(fused.dataSync(), denseAttention(shape, contexts)(...inputs).dataSync())).toBeLessThan(1e-4);
  }
});

test('the fused gate keeps a float’s precision over its whole range, at a width that is no multiple of 4', () => {
  const gates = [-1e4, -100, ...range(-43, 43).map((i) => 0.7 * i), 100, 1e4];
  const x = tf.tensor2d(gates.map((gate) => [gate, 0, gate, 2, 1, -1]));
  const fused = forwardOps().gate(x).dataSync();
  expect(largestGap(fused, COMPOSED.gate(x).dataSync())).toBeLessThan(1e-4);
  gates.forEach((gate, i) => {
    const exact = (2 * gate) / (1 + Math.exp(-gate));
    expect(Math.abs(fused[3 * i] - exact)).toBeLessThan(1e-6 * Math.abs(exact) + 1e-20);
  });
});

test('a helper takes tasks, each is done once, and a kernel that fails is reported', async () => {
  const count = (_, task, at) => {
    const address = i32.add(at, i32.mul(task, 16));
    return f32x4.store(address, f32x4.add(f32x4.load(address), f32x4.of(1)));
  };
  const module = new WebAssembly.Module(assemble([count], true));
  const job = new Int32Array(new SharedArrayBuffer(4 * JOB_SIZE));
  // With a memory each, it shows who did what.
  const heaps = [new Heap(true), new Heap(true)];
  const [own, helped] = heaps.map((heap) => heap.floats(heap.allocate(40_000), 40_000));
  nodeThreads(2).startHelper({ module, job, memory: heaps[1].memory });
  const { lead } = joinTeam({ module, job, memory: heaps[0].memory });
  let jobs = 0;
  const isHelped = () => (lead(0, 10_000, [0]), jobs++, helped.some(Boolean));
  await expect.poll(isHelped, { interval: 1, timeout: 60_000 }).toBe(true);
  expect(own.every((times, i) => times + helped[i] === jobs)).toBe(true);
  expect(() => lead(0, 2, [2 ** 31])).toThrow('kernel failed');
});

test('freed memory is joined and used again, and too much is refused', () => {
  const heap = new Heap(false);
  const [a, b, c] = range(4).map(() => heap.allocate(1000));
  for (const address of [a, c, b]) heap.free(address);
  expect(heap.allocate(3000)).toBe(a);
  expect(() => heap.allocate(2 ** 30)).toThrow('out of memory');
});
