import { rowSources } from './whole-table';

/** Decoration, headings over groups of columns, and controls that act on a row. */
const UNSAVED =
  'svg:not([aria-label]), thead tr:not(:last-child), [aria-hidden="true"], [popover], button.icon, button.hint, [data-unsaved]';

function fieldText(field: HTMLInputElement | HTMLSelectElement): string {
  if (field instanceof HTMLSelectElement) return field.selectedOptions.item(0)?.text ?? '';
  if (field.type !== 'checkbox' && field.type !== 'radio') return field.value;
  return field.closest('label') ? '' : field.checked ? 'Yes' : 'No';
}

function textOf(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? '';
  if (node.matches(UNSAVED)) return '';
  if (node instanceof HTMLInputElement || node instanceof HTMLSelectElement) return fieldText(node);
  if (node.matches('.text-field')) return fieldText(node.querySelector('input') as HTMLInputElement);
  if (node.matches('.katex')) return node.querySelector('annotation')?.textContent ?? '';
  const text = Array.from(node.childNodes, textOf).join('');
  // An icon, or a button that shows only one, ends its label with what the icon means.
  if (!text.trim()) return node.getAttribute('aria-label')?.split(': ').at(-1) ?? text;
  if (node.matches('small, .tag:not(:only-child)')) return ` (${text.trim()}) `;
  return node.matches('div, p, li, summary') ? ` ${text} ` : text;
}

function drawnRows(table: HTMLTableElement): string[][] {
  const rows = [...table.rows]
    .filter((row) => !row.matches(UNSAVED))
    .map(({ cells }) =>
      [...cells].flatMap((cell) => [
        textOf(cell).replace(/\s+/g, ' ').trim(),
        ...Array<string>(cell.colSpan - 1).fill(''),
      ]),
    );
  const [header, ...body] = rows;
  // A column without a heading holds buttons, and one without text holds pictures of the figures beside it.
  const kept = [...header.keys()].filter((i) => i === 0 || (header[i] && body.some((row) => row[i])));
  return rows.map((row) => kept.map((i) => row[i] ?? ''));
}

/** Every row of a table on the page, as text. The first is the header. */
export async function readTable(table: HTMLTableElement): Promise<string[][]> {
  return rowSources.get(table)?.() ?? drawnRows(table);
}

/** Its own label, or else that of the nearest part of the page that holds it. */
export function tableTitle(table: HTMLTableElement): string {
  const holder = table.closest('figure[aria-label]') ?? table.closest('[aria-label]');
  return holder?.getAttribute('aria-label') ?? 'Table';
}
