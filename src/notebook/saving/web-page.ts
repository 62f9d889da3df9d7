// The notebook on show as one HTML file, which runs no script and needs no other file.
import { uniq } from 'es-toolkit';
import { version } from '../../../package.json';
import { painted } from '../charts/painted';
import { fileNameOf } from './origin';
import { rowSources } from './whole-table';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:";
/** A cell that is loading, or a chart that waits for its turn to be drawn. */
const UNFINISHED = '.loading, div.plot:empty';
const PATIENCE_MS = 10_000;

function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

async function dataAddress(address: URL): Promise<string> {
  const [reader, blob] = [new FileReader(), await (await fetch(address)).blob()];
  await new Promise((resolve, reject) =>
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(blob),
  );
  return reader.result as string;
}

/** The rules of the fonts that the page has had to load, each holding its file. */
async function fontRules(sheet: CSSStyleSheet): Promise<string[]> {
  const unquoted = (name: string): string => name.replace(/["']/g, '');
  const isLoaded = ({ style }: CSSFontFaceRule): boolean =>
    [...document.fonts].some(
      ({ family, status, unicodeRange }) =>
        status === 'loaded' &&
        unquoted(family) === unquoted(style.getPropertyValue('font-family')) &&
        ['', unicodeRange].includes(style.getPropertyValue('unicode-range')),
    );
  const rules = [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule).filter(isLoaded);
  return Promise.all(
    rules.map(async ({ cssText }) => {
      const [, path = ''] = /url\("?([^")]+)/.exec(cssText) ?? [];
      const file = await dataAddress(new URL(path, sheet.href ?? location.href));
      return cssText.replace(/src:[^;]+;/, `src: url("${file}");`);
    }),
  );
}

/** As it was written, since a browser drops from `cssText` the shorthands that it cannot put together again. */
async function stylesOf(sheet: CSSStyleSheet): Promise<string> {
  const text = sheet.href ? await (await fetch(sheet.href)).text() : (sheet.ownerNode?.textContent ?? '');
  return [text.replace(/@font-face\s*\{[^}]*\}/g, ''), ...uniq(await fontRules(sheet))].join('\n');
}

function plainTable([header, ...rows]: string[][]): HTMLElement {
  const row = (cells: string[], name: 'th' | 'td'): Node => make('tr', ...cells.map((text) => make(name, text)));
  const body = make('tbody');
  for (const cells of rows) body.append(row(cells, 'td'));
  return Object.assign(make('table', make('thead', row(header, 'th')), body), { className: 'every-row' });
}

/** Markup holds what a field began with, and not what it holds now. */
function settleFields(page: HTMLElement, copy: HTMLElement): void {
  const copies = copy.querySelectorAll('input, select, textarea');
  page.querySelectorAll<HTMLInputElement>('input, select, textarea').forEach((field, i) => {
    if (field instanceof HTMLSelectElement)
      copies[i].replaceChildren(make('option', field.selectedOptions.item(0)?.text ?? ''));
    else if (field.type === 'textarea') copies[i].textContent = field.value;
    else if (field.type === 'password') copies[i].remove();
    else copies[i].setAttribute('value', field.value);
    copies[i].toggleAttribute('checked', Boolean(field.checked));
    copies[i].toggleAttribute('disabled', true);
  });
}

async function copyOf(page: HTMLElement): Promise<HTMLElement> {
  const copy = page.cloneNode(true) as HTMLElement;
  settleFields(page, copy);
  const tables = copy.querySelectorAll('table');
  const wholes = await Promise.all(
    Array.from(page.querySelectorAll('table'), (table) =>
      // Only such a table says how many rows it has, since it draws fewer.
      Number(table.ariaRowCount) > table.rows.length ? rowSources.get(table)?.() : undefined,
    ),
  );
  wholes.forEach((rows, i) => rows && tables[i].replaceWith(plainTable(rows)));
  // Set-up that is the browser's own, such as a server's address, is not the notebook's to pass on.
  copy
    .querySelectorAll('title:not(svg *), .of-models, .cell-tools, .tools, .other-door')
    .forEach((part) => part.remove());
  copy.querySelectorAll('a[href^="#/"]').forEach((link) => link.removeAttribute('href'));
  return copy;
}

export async function webPage(title: string): Promise<File> {
  const page = document.querySelector('main') as HTMLElement;
  const deadline = performance.now() + PATIENCE_MS;
  do await painted();
  while (page.querySelector(UNFINISHED) && performance.now() < deadline);
  const [copy, styles] = await Promise.all([copyOf(page), Promise.all(Array.from(document.styleSheets, stylesOf))]);
  const footer = make(
    'footer',
    `Saved from Rubric Lab ${version} on ${new Date().toLocaleDateString('en-GB', { dateStyle: 'long' })}.`,
  );
  footer.className = 'quiet';
  const html = `<!doctype html>
<html lang="en" class="on-paper"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${make('title', title).outerHTML}<style>${styles.join('\n')}</style></head>
<body>${copy.outerHTML}${footer.outerHTML}</body></html>
`;
  return new File([html], fileNameOf(title, 'html'), { type: 'text/html' });
}
