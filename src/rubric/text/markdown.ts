import { memoize } from 'es-toolkit';
import type { Token } from 'markdown-it';
import { blanked, spansOf, type Span } from '../../core/segments';
import { blockTokens, parser } from './blocks';

export interface ListItem {
  /** Its first line, without the marker. */
  span: Span;
  numbered: boolean;
  nested: boolean;
}

/** The blocks of a text, by their places in it. */
export interface Layout {
  /** Those at the top level. `type` is the parser's: paragraph, heading, bullet_list, fence, table… */
  blocks: { type: string; span: Span }[];
  /** Every run of text at any depth, without the markers that open it. */
  paragraphs: Span[];
  items: ListItem[];
  headings: Span[];
  code: Span[];
  /** Header rows included. */
  tableRows: Span[];
  unclosedFence: boolean;
  /** The text with spaces over the numbers of lists and the fences of code, which are not its words. */
  plain: string;
}

/** Chat models often use a line in bold as a heading. One that ends as a sentence does is emphasis. */
const BOLD_LINE = /^\*\*[^*]{0,99}[^*.!]\*\*:?\s*$/;

/** Typed bullets are no Markdown, but a reader sees a list. */
const TYPED_BULLET = /^([ \t]*)[•◦▪●](?=[ \t])/gm;

const blockType = memoize((token: string) => token.replace(/_open$/, ''));

function linesOf(text: string): Span[] {
  const lines: Span[] = [];
  // A return on its own ends a line too.
  const marked = text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
  let start = 0;
  for (let end; (end = marked.indexOf('\n', start)) >= 0; start = end + 1)
    lines.push([start, end > start && marked.charCodeAt(end - 1) === 13 ? end - 1 : end]);
  lines.push([start, text.length]);
  return lines;
}

export function readLayout(text: string): Layout {
  const lines = linesOf(text);
  const over = (first: number, end: number): Span => [lines[first][0], lines[end - 1][1]];
  const layout: Layout = {
    blocks: [],
    paragraphs: [],
    items: [],
    headings: [],
    code: [],
    tableRows: [],
    unclosedFence: false,
    plain: text,
  };
  const markers: Span[] = [];
  const tokens = blockTokens(/[•◦▪●]/.test(text) ? text.replace(TYPED_BULLET, '$1-') : text);
  let depth = 0;

  for (let i = 0; i < tokens.length; i++) {
    const { type, map, level, info, markup, content } = tokens[i];
    if (type === 'list_item_close') depth--;
    if (!map || type === 'inline') continue;
    const span = over(map[0], map[1]);
    const line = lines[map[0]];
    if (level === 0) layout.blocks.push({ type: blockType(type), span });

    if (type === 'list_item_open') {
      depth++;
      const lineEnd = line[1];
      const from = Math.max(line[0], layout.items.at(-1)?.span[0] ?? 0);
      const marker = info ? text.indexOf(info + markup, from) : from + text.slice(from, lineEnd).search(/[-*+•◦▪●]/);
      // "42." alone, or "1889. It opened then.", is an answer and no list.
      const alone = tokens[i - 1].type === 'ordered_list_open' && (tokens[i - 1].map?.[1] ?? 0) <= map[1];
      if (alone && level === 1 && layout.items.length === 0 && (info !== '1' || tokens[i + 1].nesting < 0)) {
        layout.blocks[layout.blocks.length - 1].type = 'paragraph';
        if (tokens[i + 1].nesting < 0) layout.paragraphs.push(span);
        continue;
      }
      const end = marker + info.length + 1;
      if (info) markers.push([marker, end]);
      layout.items.push({ span: [end, lineEnd], numbered: info !== '', nested: depth > 1 });
    } else if (type === 'paragraph_open') {
      const inner = tokens[i + 1].content;
      const opening = map[1] - map[0] > 1 ? inner.split('\n', 1)[0] : inner;
      // Most paragraphs run to the end of their first line.
      const flush = line[1] - opening.length;
      const start =
        flush >= line[0] && text.slice(flush, line[1]) === opening
          ? flush
          : line[0] + Math.max(0, text.slice(line[0], line[1]).lastIndexOf(opening));
      const titled = level === 0 && BOLD_LINE.test(opening) && text.slice(line[1]).trim() !== '';
      if (titled) layout.headings.push(line);
      if (!titled) layout.paragraphs.push([start, span[1]]);
      else if (map[1] - map[0] > 1) layout.paragraphs.push(over(map[0] + 1, map[1]));
      else layout.blocks[layout.blocks.length - 1].type = 'heading';
    } else if (type === 'heading_open') layout.headings.push(span);
    else if (type === 'tr_open') layout.tableRows.push(span);
    else if (type === 'code_block') layout.code.push(span);
    else if (type === 'fence') {
      const inner = content.split('\n').length - Number(content === '' || content.endsWith('\n'));
      layout.code.push(span);
      layout.unclosedFence = map[1] - map[0] < inner + 2;
      markers.push([text.indexOf(markup, span[0]), line[1]]);
    }
  }
  layout.plain = blanked(text, markers);
  return layout;
}

/** Bold that can be read in only one way: it opens a word, and closes one or stands before a space. */
const PLAIN_BOLD = /\*\*(?<=(?:^|[ \n])..)[A-Za-z\d][^*]*(?:(?<=[A-Za-z\d])\*\*(?!\*)|(?<=[!-~])\*\*(?=[ \n]|$))/g;
/** What could hide a mark from the parser, or pair with one. */
const INLINE_SYNTAX = /[`\\[<_~]/;

/** The bold phrases of a block that needs no parser to find them. */
function plainBold(source: string): Span[] | undefined {
  if (INLINE_SYNTAX.test(source)) return undefined;
  const spans = spansOf(source, PLAIN_BOLD);
  let stars = 0;
  for (let at = -1; (at = source.indexOf('*', at + 1)) >= 0;) stars++;
  return stars === 4 * spans.length ? spans : undefined;
}

const mayBeBold = (text: string): boolean => text.includes('**') || text.includes('__');

/** The phrases in bold, outside code. */
export function boldSpans(text: string, { paragraphs, headings, tableRows }: Layout): Span[] {
  const found: Span[] = [];
  for (const [start, end] of mayBeBold(text) ? [...paragraphs, ...headings, ...tableRows] : []) {
    const source = text.slice(start, end);
    if (!mayBeBold(source)) continue;
    const plain = plainBold(source);
    if (plain) {
      for (const span of plain) found.push([start + span[0], start + span[1]]);
      continue;
    }
    const tokens: Token[] = [];
    parser.inline.parse(source, parser, {}, tokens);
    // Inline tokens carry no places, so each mark is looked for after the one before it.
    let [at, opened, depth] = [0, 0, 0];
    for (const { type, markup, content } of tokens) {
      if (type === 'code_inline') at = Math.max(at, source.indexOf(content, at) + content.length);
      if (!type.startsWith('strong')) continue;
      at = Math.max(at, source.indexOf(markup, at) + markup.length);
      if (type === 'strong_open' && depth++ === 0) opened = at - markup.length;
      if (type === 'strong_close' && --depth === 0) found.push([start + opened, start + at]);
    }
  }
  return found.sort(([a], [b]) => a - b);
}
