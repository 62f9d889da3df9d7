import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Vocabulary } from './vocabulary';

const hash = fc.oneof(fc.integer({ min: -1, max: 600 }), fc.integer());

test('hashes are numbered in the order of their first use, as a Set orders them, however far it grows', () => {
  fc.assert(
    fc.property(fc.array(hash, { maxLength: 1500, size: 'max' }), hash, (hashes, other) => {
      const [vocabulary, order] = [new Vocabulary(), [...new Set(hashes)]];
      expect(hashes.map((value) => vocabulary.add(value))).toEqual(hashes.map((value) => order.indexOf(value)));
      expect([...vocabulary.hashes]).toEqual(order);
      const copy = new Vocabulary();
      copy.addAll(vocabulary.hashes);
      expect([other, ...order].map((value) => copy.numberOf(value))).toEqual([order.indexOf(other), ...order.keys()]);
    }),
  );
});
