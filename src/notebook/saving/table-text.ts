// A table as text for a spreadsheet, a README or a paper. What a cell says stays text in each.
import { max, sum } from 'd3-array';
import { toCsv } from '../../core/csv';

export interface Table {
  title: string;
  /** Where its figures come from, a sentence a line. */
  origin: string[];
  /** The first is the header, and all are equally long. */
  rows: string[][];
}

const NUMBER = /^[+−-]?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14})(?:\.\d+)?%?$/;
const MISSING = '–';

/** A mean with its margin, as the two numbers. */
function halvesOf(text: string): string[] | undefined {
  const halves = text.split(' ± ');
  return halves.length === 2 && halves.every((half) => NUMBER.test(half)) ? halves : undefined;
}

/** Whether each column holds figures, which are aligned on the right. */
function figureColumns([header, ...rows]: string[][]): boolean[] {
  return header.map((_, column) => column > 0 && rows.every((row) => /^(?:[+−-]?\d|–?$)/.test(row[column])));
}

function csvCell(text: string): string {
  if (!NUMBER.test(text)) return text === MISSING ? '' : text;
  return text.replace('−', '-').replace(/[+,]/g, '');
}

/** Numbers are written so that programs read them as numbers, and a margin gets a column of its own. */
function csvOf({ rows: [header, ...rows] }: Table): string {
  const split = header.map((_, column) => rows.some((row) => halvesOf(row[column])));
  return toCsv([
    header.flatMap((name, column) => (split[column] ? [name, `${name}, margin`] : name)),
    ...rows.map((row) =>
      row.flatMap((text, column) => (split[column] ? (halvesOf(text) ?? [text, '']) : text)).map(csvCell),
    ),
  ]);
}

const inMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|$~&]/g, '\\$&').replace(/\s+/g, ' ');

function markdownOf({ origin, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;
  const [header, ...body] = rows.map((row) => line(row.map(inMarkdown)));
  const rule = line(figureColumns(rows).map((figures) => (figures ? '--:' : ':--')));
  return header + rule + body.join('') + (origin.length > 0 ? `\n${inMarkdown(origin.join(' '))}\n` : '');
}

/** What TeX would obey, and the signs of the product's own tables that pdfLaTeX has no glyph for. */
const TEX: Record<string, string> = {
  ...Object.fromEntries([...'&%$#_{}'].map((sign) => [sign, `\\${sign}`])),
  // After the end of a row, these would be read as its options.
  ...Object.fromEntries([...'[]*'].map((sign) => [sign, `{${sign}}`])),
  ...Object.fromEntries([...'<>|'].map((sign) => [sign, `$${sign}$`])),
  ...Object.fromEntries(
    Object.entries({
      '−': '-',
      '±': '\\pm',
      '×': '\\times',
      '≈': '\\approx',
      '≤': '\\leq',
      '≥': '\\geq',
      '→': '\\to',
      α: '\\alpha',
      β: '\\beta',
      κ: '\\kappa',
      ρ: '\\rho',
      σ: '\\sigma',
      τ: '\\tau',
      Δ: '\\Delta',
    }).map(([sign, name]) => [sign, `$${name}$`]),
  ),
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
};

const inTex = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/./gu, (sign) => TEX[sign] ?? sign);

const BEYOND_PDFLATEX = /[^\n -ſ–—‘’“”…•€]/;
/** Past these, a column wraps and a table runs over pages. */
const [WRAPPED_CHARACTERS, PAGE_ROWS] = [32, 40];

/** About what fits across an article's page in small type, and what the space between two columns takes. */
const [LINE_CHARACTERS, GAP_CHARACTERS] = [80, 3];

/** Columns of long text wrap, and share what the others leave by the length of their longest. */
function texColumns(rows: string[][]): string {
  const figures = figureColumns(rows);
  const lengths = figures.map((_, column) => max(rows, (row) => row[column].length) ?? 0);
  const wraps = (length: number): boolean => length > WRAPPED_CHARACTERS;
  const taken = sum(lengths, (length) => GAP_CHARACTERS + (wraps(length) ? 0 : length));
  const share = Math.max(0.5, 1 - taken / LINE_CHARACTERS) / sum(lengths.filter(wraps), Math.sqrt);
  const wrapped = (length: number): string =>
    `>{\\raggedright\\arraybackslash}p{${(share * Math.sqrt(length)).toFixed(2)}\\linewidth}`;
  return lengths.map((length, column) => (wraps(length) ? wrapped(length) : figures[column] ? 'r' : 'l')).join('');
}

function latexOf({ title, origin, rows }: Table): string {
  const [header, ...body] = rows.map((row) => `${row.map(inTex).join(' & ')} \\\\`);
  const caption = `\\caption{${inTex([title.replace(/(?<![.?])$/, '.'), ...origin].join(' '))}}`;
  const [head, columns] = [['\\toprule', header, '\\midrule'], texColumns(rows)];
  const lines =
    body.length > PAGE_ROWS
      ? [
          '% Needs \\usepackage{array,booktabs,longtable}',
          `\\begin{longtable}{${columns}}`,
          `${caption} \\\\`,
          ...[...head, '\\endfirsthead', ...head, '\\endhead'],
          ...body,
          '\\bottomrule',
          '\\end{longtable}',
        ]
      : [
          '% Needs \\usepackage{array,booktabs,graphicx}',
          '\\begin{table}',
          '\\centering\\small',
          caption,
          // It shrinks only if it is wider than the page.
          '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
          `\\begin{tabular}{${columns}}`,
          ...head,
          ...body,
          '\\bottomrule',
          '\\end{tabular}}',
          '\\end{table}',
        ];
  const text = `${lines.join('\n')}\n`;
  return BEYOND_PDFLATEX.test(text)
    ? `% For its non-Latin text, use LuaLaTeX or XeLaTeX with a font that covers it.\n${text}`
    : text;
}

export const TABLE_FORMATS = [
  { name: 'CSV', extension: 'csv', help: 'For a spreadsheet, pandas or R.', write: csvOf },
  { name: 'Markdown', extension: 'md', help: 'For a README, an issue or a note.', write: markdownOf },
  { name: 'LaTeX', extension: 'tex', help: 'For a paper, as a booktabs table with a caption.', write: latexOf },
];
