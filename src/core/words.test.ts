import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachSegment } from './segments';
import { countWords, readWords, writtenWords } from './words';

const piece = fc.constantFrom(
  ...'a Tea it\'s 3.5 1,000 (x) "y", ** . ? 天空 是蓝色 ไทย é - '.split(' '),
  ' ',
  ' ',
  '\n',
);
const text = (maxLength) => fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));

test('reading a run at a time gives the words that the platform finds in the whole text', () => {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  fc.assert(
    fc.property(text(30), (whole) => {
      const words = [...segmenter.segment(whole)].filter(({ isWordLike }) => isWordLike);
      expect(writtenWords(whole)).toEqual(words.map(({ segment }) => segment));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('the rules for ASCII and common marks give the words that the platform finds', () => {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  const text = fc.string({ unit: fc.constantFrom(..."aaBB119 '‘’.,;:-/$%&“—…•😀é"), maxLength: 16, size: 'max' });
  fc.assert(
    fc.property(text, (whole) => {
      const { words, starts } = readWords(whole);
      const expected = [...segmenter.segment(whole)].filter(({ isWordLike }) => isWordLike);
      expect(words.map(({ written }, i) => [starts[i], written])).toEqual(
        expected.map(({ index, segment }) => [index, segment]),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('words that end alike are told apart, in a text of any length', () => {
  const written = ['nationally', 'internationally', 'rationally', 'Nationally', 'ally'];
  expect(writtenWords(`${written.join(' ')} `.repeat(3000))).toEqual(Array(3000).fill(written).flat());
});

test('windows do not move the boundaries of sentences', () => {
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  fc.assert(
    fc.property(text(2000), (whole) => {
      const starts = [];
      eachSegment(segmenter, whole, (start) => starts.push(start));
      expect(starts).toEqual([...segmenter.segment(whole)].map(({ index }) => index));
    }),
    { seed: 2, numRuns: 30 },
  );
});

test('counting words agrees with reading them', () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab Z \n.,-(*_'1/é語\x7f😀"), maxLength: 30 });
  fc.assert(
    fc.property(text, (given) => countWords(given) === readWords(given).count),
    { seed: 1, numRuns: 2000 },
  );
});
