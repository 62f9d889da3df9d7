import { describeOrigin, fileNameOf, originAt } from '../saving/origin';
import { markPath, type LegendItem, type Mark } from './Legend';
import { painted } from './painted';

const SVG = 'http://www.w3.org/2000/svg';
/** A saved picture has no style sheet, so each element takes these with it. */
const STYLES = [
  ...['fill', 'fill-opacity', 'opacity', 'visibility', 'paint-order', 'vector-effect'],
  ...['stroke', 'stroke-opacity', 'stroke-width', 'stroke-dasharray', 'stroke-linejoin', 'stroke-linecap'],
  ...['font-size', 'font-weight', 'text-anchor', 'dominant-baseline', 'text-decoration'],
];
const FONT = 'Inter, Helvetica, Arial, sans-serif';
const [PAD, LINE, SWATCH, PNG_SCALE] = [16, 19, 32, 3];
/** A narrower picture would be mostly caption. */
const LEAST_WIDTH = 420;
/** It takes two frames to measure and draw a plot, and more on a busy page. */
const MOST_FRAMES = 60;
const PAPER_SIZE = { width: '36rem', height: '19rem' };

export interface Caption {
  title: string;
  help: string;
  legend: LegendItem[];
  marks: Mark[];
  /** Titles for the axes of a plot that does not draw its own. */
  axes: { x: string; y: string };
}

type Attributes = Record<string, string | number>;

function element(name: string, attributes: Attributes, text = ''): SVGElement {
  const made = Object.assign(document.createElementNS(SVG, name), { textContent: text });
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return made;
}

/** With some to spare, since the reader's font may be wider. */
function widthOf(text: string, size: number, weight = 400): number {
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.font = `${weight} ${size}px ${FONT}`;
  return 1.08 * context.measureText(text).width;
}

function wrap(text: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

function styledCopy(plot: SVGSVGElement): SVGElement {
  const copy = plot.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>('*');
  plot.querySelectorAll<SVGElement>('*').forEach((original, i) => {
    const style = getComputedStyle(original);
    for (const name of STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
    // Drawing programs that know only SVG 1.1 would paint a transparent fill black.
    if (style.fill === 'rgba(0, 0, 0, 0)') copies[i].setAttribute('fill', 'none');
    if (style.transform !== 'none') copies[i].setAttribute('transform', style.transform);
    copies[i].removeAttribute('style');
  });
  copy.removeAttribute('style');
  return copy;
}

/** From the top: the title, the help, the legend, the plot between its axis titles, and where its figures come from. */
function standalone(holder: HTMLElement, { title, help, legend, marks, axes }: Caption, origin: string[]): SVGElement {
  const colour = (value: string): string => {
    const probe = holder.appendChild(document.createElement('i'));
    probe.style.color = value;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  };
  const [ink, muted] = [colour('var(--ink)'), colour('var(--muted)')];
  const plot = holder.querySelector('svg:not(.lucide)') as SVGSVGElement;
  const { width, height } = plot.getBoundingClientRect();
  const labels = [...plot.querySelectorAll('.axis-title')];
  const lacks = (upright: boolean): boolean =>
    plot.matches('.axes') && !labels.some((label) => label.hasAttribute('transform') === upright);
  const left = PAD + (lacks(true) ? LINE : 0);
  const right = Math.max(left + width, PAD + LEAST_WIDTH);

  const parts: SVGElement[] = [];
  let y = PAD;
  const write = (text: string, size: number, fill: string, weight = 400): void => {
    for (const line of wrap(text, (longer) => PAD + widthOf(longer, size, weight) <= right)) {
      parts.push(element('text', { x: PAD, y: y + size, fill, 'font-size': size, 'font-weight': weight }, line));
      y += size + 6;
    }
  };
  write(title, 16, ink, 650);
  write(help, 13, muted);

  let x = Infinity;
  const key = (label: string, swatch: () => Attributes): void => {
    const room = SWATCH + widthOf(label, 13);
    if (x + room > right) [x, y] = [PAD, y + LINE];
    parts.push(element('path', swatch()), element('text', { x: x + SWATCH, y, fill: ink }, label));
    x += room + PAD;
  };
  for (const { label, colour: stroke, dash = 'none' } of legend)
    key(label, () => ({ d: `M${x},${y - 4}h24`, stroke: colour(stroke), 'stroke-width': 3, 'stroke-dasharray': dash }));
  for (const { label, colour: fill } of marks) key(label, () => ({ d: markPath(x + 12, y - 8), fill: colour(fill) }));

  y += PAD;
  const copy = styledCopy(plot);
  for (const [key, value] of Object.entries({ x: left, y, width, height, overflow: 'visible' }))
    copy.setAttribute(key, String(value));
  parts.push(copy);
  const axisTitle = (text: string, transform: string, room: number): number =>
    parts.push(
      element(
        'text',
        { transform, fill: muted, 'text-anchor': 'middle', 'font-size': Math.min(13, (13 * room) / widthOf(text, 13)) },
        text,
      ),
    );
  if (lacks(true)) axisTitle(axes.y, `translate(${PAD + 10} ${y + height / 2}) rotate(-90)`, height + PAD);
  y += height;
  const base = plot.querySelector<SVGLineElement>('line.base');
  const middle = base ? (base.x1.baseVal.value + base.x2.baseVal.value) / 2 : width / 2;
  if (lacks(false)) axisTitle(axes.x, `translate(${left + middle} ${(y += 10)})`, width);
  y += 10;
  write(origin.join(' '), 11, muted);

  const size = { width: Math.ceil(right + PAD), height: Math.ceil(y + PAD) };
  const root = element('svg', {
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    'font-family': FONT,
    'font-size': 13,
  });
  root.append(
    element('title', {}, title),
    element('rect', { width: '100%', height: '100%', fill: colour('var(--card)') }),
    ...parts,
  );
  return root;
}

/** A plot that shares a screen with many others is drawn again at a size for a page, out of sight, while `read` copies it. */
async function atPaperSize<Value>(holder: HTMLElement, read: () => Value): Promise<Value> {
  const plot = holder.querySelector<HTMLElement>('.plot');
  if (!plot) return read();
  const { width, height } = holder.getBoundingClientRect();
  Object.assign(holder.style, { width: `${width}px`, height: `${height}px`, overflow: 'hidden', opacity: '0' });
  Object.assign(plot.style, PAPER_SIZE);
  try {
    const isDrawn = (): boolean =>
      Math.abs((plot.querySelector('svg')?.viewBox.baseVal.width ?? 0) - plot.clientWidth) < 1;
    for (let frame = 0; frame < MOST_FRAMES && (frame < 2 || !isDrawn()); frame++) await painted();
    return read();
  } finally {
    for (const resized of [holder, plot]) resized.removeAttribute('style');
  }
}

/** The chart in `holder` with all that a reader needs who has only the picture, in the colours on show. */
export async function chartPicture(holder: HTMLElement, caption: Caption, type: 'svg' | 'png'): Promise<File> {
  const origin = originAt(holder, [caption.title, caption.axes.y, ...caption.legend.map(({ label }) => label)]);
  const name = fileNameOf(caption.title, type, origin);
  const picture = await atPaperSize(holder, () => standalone(holder, caption, describeOrigin(origin)));
  const markup = new XMLSerializer().serializeToString(picture);
  const svg = new File([markup], name, { type: 'image/svg+xml' });
  if (type === 'svg') return svg;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new File([await canvas.convertToBlob()], name, { type: 'image/png' });
}
