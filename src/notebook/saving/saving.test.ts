import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { describeSeeds, parseSeeds } from '../../core/seeds';
import { fileNameOf } from './origin';
import { TABLE_FORMATS } from './table-text';

const [csv, markdown, latex] = TABLE_FORMATS.map(
  ({ write }) =>
    (rows, origin = []) =>
      write({ title: 'T', origin, rows }),
);

test('in CSV, figures are numbers, a margin has its own column, and text is never a formula', () => {
  const rows = [
    ['Method', 'Gain', 'Calls', 'Share'],
    ['=SUM(A1), "x"', '−0.250 ± 0.010', '12,880', '−3.5%'],
    ['-2+3', '+0.100', '–', '007'],
  ];
  expect(Papa.parse(csv(rows).trim()).data).toEqual([
    ['Method', 'Gain', 'Gain, margin', 'Calls', 'Share'],
    ['\'=SUM(A1), "x"', '-0.250', '0.010', '12880', '-3.5%'],
    ["'-2+3", '0.100', '', '', '007'],
  ]);
});

test('a Markdown reader finds in each cell the text that was there, and no markup', () => {
  const unit = fc.constantFrom(...'ab1 \n|\\`*_[]()<>!#&;~$-:', '&amp;', '<b>');
  fc.assert(
    fc.property(fc.array(fc.string({ unit }), { minLength: 4, maxLength: 4 }), (cells) => {
      const read = new MarkdownIt({ html: true })
        .parse(markdown([cells.slice(0, 2), cells.slice(2)]), {})
        .filter(({ type }) => type === 'inline')
        .map(({ children }) => children.map(({ type, content }) => (type === 'text' ? content : `<${type}>`)).join(''));
      expect(read).toEqual(cells.map((text) => text.replace(/\s+/g, ' ').trim()));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('in LaTeX, text gives no command, and a long table runs over pages', () => {
  const rows = [
    ['Criterion', 'κ'],
    ['[a] 5% & \\input{x}_^~\n\n#$', '−0.25 ± 0.01'],
  ];
  expect(latex(rows, ['Data: a_b.'])).toContain(
    String.raw`\caption{T. Data: a\_b.}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tabular}{lr}
\toprule
Criterion & $\kappa$ \\
\midrule
{[}a{]} 5\% \& \textbackslash{}input\{x\}\_\textasciicircum{}\textasciitilde{} \#\$ & $-$0.25 $\pm$ 0.01 \\
\bottomrule`,
  );
  expect([latex(rows), latex([['“é”']]), latex([['药']])].map((text) => text.includes('LuaLaTeX'))).toEqual([
    false,
    false,
    true,
  ]);
  expect(latex([rows[0], ...Array(41).fill(rows[1])])).toContain('\\end{longtable}');
});

test('a file’s name tells its origin, and fits any disk', () => {
  const origin = { methods: ['Fixed rubric', 'EvoLM'], data: ['../τ-bench'], seeds: [2, 0, 1, 42], ties: 'half' };
  expect(fileNameOf('Is it right?', 'svg', origin)).toBe(
    'is-it-right_fixed-rubric-vs-evolm_τ-bench_seeds-0-2-42_ties-half.svg',
  );
  const long = '评'.repeat(300);
  const seeds = parseSeeds(Array.from({ length: 99 }, (_, i) => 2 * i).join());
  expect(Buffer.byteLength(fileNameOf(long, 'html', { ...origin, methods: [long], data: [long], seeds }))).toBeLessThan(
    255,
  );
});

test('seeds are described as they would be typed', () =>
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(30), { minLength: 1 }), (seeds) => {
      expect(parseSeeds(describeSeeds(seeds))).toEqual(seeds.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  ));
