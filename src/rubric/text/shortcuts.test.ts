import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { blockTokens } from './blocks';
import { boldSpans, readLayout } from './markdown';
import { plainSentences } from './sentences';

// Each shortcut must give what the library or the platform gives.

function holds(pieces: string[], property: (text: string) => void): void {
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 16, size: 'max' });
  fc.assert(
    fc.property(text, (parts) => void property(parts.join(''))),
    { seed: 1, numRuns: 2000 },
  );
}

test('a reused state gives the blocks of a fresh parser', () => {
  const fresh = new MarkdownIt().disable(['reference', 'inline']);
  const markers = ['- ', '-', '1. ', '2) ', '> ', '# ', '```', '---', '===', 'a|b\n-|-\n', '<div>'];
  holds([...markers, '\n', '\n', '\n\n', '\r\n', '\r', ' ', '  ', '    ', '\t', '\0', 'a', 'b c.'], (text) =>
    expect(JSON.stringify(blockTokens(text))).toBe(JSON.stringify(fresh.parse(text, {}))),
  );
});

test('the sentence rules for ASCII and common marks are the platform’s', () => {
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  holds([...'aaBBé1...!?   \n)("’”,;:-–—…•·*'], (text) =>
    expect(plainSentences(text, 0).map(([start]) => start)).toEqual(
      [...segmenter.segment(text)].map(({ index }) => index),
    ),
  );
});

test('bold that is found without the parser is what the parser finds', () => {
  holds(['**', '**', '**a**', '**a:**', ' **a b** ', ' ', ' ', '\n', '*', 'a', '.', '(', 'é', '&amp;'], (text) => {
    const bold = (source: string): unknown =>
      boldSpans(source, { ...readLayout(''), paragraphs: [[0, source.length]] });
    // A backslash anywhere sends a block to the parser.
    expect(bold(text)).toEqual(bold(`${text} \\`));
  });
});
