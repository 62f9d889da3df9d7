// A list of criteria under headings, as people type one or paste it from a document.
import { counted } from '../../core/format';
import { isTotalRow } from '../../core/pasted';
import { sum } from '../../core/statistics';
import {
  emptyDraft,
  include,
  naming,
  quoted,
  type Amount,
  type Draft,
  type DraftCriterion,
  type Heading,
} from './draft';
import { headingOf, isNegative, isUnclear } from './headings';
import { outlineOf, readsAsCriterion, TITLE, unwrapped, withoutMarkers, type Line, type Node } from './outline';
import { weighLines } from './weights';

const CROSS = /^[❌✗✘🚫⛔]\ufe0f?\s*/u;

const descendants = (nodes: Node[]): Node[] => nodes.flatMap((node) => [node, ...descendants(node.children)]);
const isTitle = ({ kind, text }: Node): boolean => kind === 'heading' || kind === 'label' || text.endsWith(':');

/** A label within the line itself: "Penalty: apologises", "Apologises (penalty)", "Banned words: delve, realm". */
function labelled(criterion: DraftCriterion): DraftCriterion {
  const { text } = criterion;
  if (CROSS.test(text)) return { ...criterion, text: text.replace(CROSS, ''), heading: { text: '✗', kind: 'ban' } };
  const { label, rest } =
    [
      /^(?<rest>.+?)(?: [([]|: | [–—-] )(?<label>penalty|negative|pitfall|reward|bonus)[)\]]?$/i,
      /^(?<label>[^:]{1,40}): (?<rest>.+)$/,
      /^\[(?<label>[^\]]{1,20})\] (?<rest>.+)$/,
    ]
      .map((form) => form.exec(text)?.groups)
      .find(Boolean) ?? {};
  const heading = label ? headingOf(label) : undefined;
  if (heading?.kind === 'ban' && /^["“]/.test(rest)) heading.verb = 'Says';
  // "Errors: has few" names a topic, and "Avoid: jargon" is a whole sentence.
  const applies =
    heading?.verb === 'Says' ||
    /^(?:penalt(?:y|ies)|deductions?|pitfalls?|red flags?|negative|reward|bonus)(?: criteri(?:a|on))?$/i.test(
      label ?? '',
    );
  return applies ? { ...criterion, text: rest, heading } : criterion;
}

/** A list of quoted criteria on one line, and no sentence that merely quotes some words. */
function unquoted(line: Line): Line[] {
  if (!/^["“][^"“”]+["”](?:, ?(?:and )?["“][^"“”]+["”])+[,.]?$/.test(line.text)) return [line];
  return [...line.text.matchAll(/["“][^"“”]+["”]/g)].map(([text]) => ({ ...line, text }));
}

/** Gives a section's weight to those of its criteria that have none, and says what is unsure about that. */
export function spreadWeight(
  title: string,
  { value, each: toEach }: Amount & { each?: boolean },
  criteria: DraftCriterion[],
): string[] {
  if (!toEach && criteria.some(({ amount }) => amount)) {
    const subtotal = sum(criteria.map(({ amount }) => Math.max(0, amount?.value ?? 1)));
    return subtotal === value ? [] : [`The weight of ${quoted(title)} is not used, since its criteria have their own.`];
  }
  for (const criterion of criteria) {
    // A section's minus makes it a heading of faults, under which each line gets its own sign.
    criterion.amount ??= { value: Math.abs(value) / (toEach ? 1 : criteria.length), signed: false };
    if (value < 0) criterion.heading ??= { text: title, kind: 'fault' };
  }
  const doubt = `The weight of ${quoted(title)} is shared equally among its ${counted(criteria.length, 'criterion')}. If that is not meant, give each its own.`;
  return toEach || criteria.length === 1 ? [] : [doubt];
}

export function readList(given: Line[]): Draft {
  const draft = emptyDraft('a list');
  const worded = withoutMarkers(given, draft).filter(({ text, table }) => table ?? /[\p{L}\p{N}]/u.test(text));
  const isLeftOut = ({ text }: Line): boolean =>
    /^~~[^~]+~~/.test(text) ||
    isTotalRow(text.replace(/ ?(?:points?|pts|marks|possible|score)\b|[()=]/gi, '').split(/[:\s]+/));
  const lines = unwrapped(worded.filter((line) => !isLeftOut(line))).flatMap(unquoted);
  // Where every line is a heading, they are the criteria.
  const onlyTitles = lines.every(({ kind }) => kind === 'heading' || kind === 'label');
  const outline = outlineOf(onlyTitles ? lines.map((line) => ({ ...line, kind: 'item', depth: 0 })) : lines);

  const nodes = descendants(outline).filter(({ table }) => !table);
  const isLeaf = (node: Node): boolean => node.children.length === 0 && !isTitle(node);
  const weighed = new Map(
    [nodes.filter(isLeaf), nodes.filter((node) => !isLeaf(node))].flatMap((group) =>
      weighLines(group.map(({ text }) => text.replace(/:$/, ''))).map((read, i) => [group[i], read] as const),
    ),
  );
  const readOf = (node: Node): ReturnType<typeof weighLines>[number] => weighed.get(node) ?? { text: '' };
  const marked = lines.some(({ kind, table }) => kind === 'item' || table);
  const [headings, prose]: string[][] = [[], []];
  const add = (criterion: DraftCriterion): void => void draft.criteria.push(labelled(criterion));

  function visitGroup(node: Node, inherited?: Heading): void {
    const { text, amount, doubts } = readOf(node);
    const stated = headingOf(node.text.replace(/:$/, ''));
    const heading = stated.kind === 'neutral' ? inherited : stated;
    const { children } = node;
    const details = children.every((child) => isLeaf(child) && !child.table && !readOf(child).amount);
    const isSentence = stated.kind === 'neutral' && readsAsCriterion(text) && (node.kind !== 'heading' || amount);
    if (isUnclear(stated) && !(isSentence && !node.text.endsWith(':')) && children.length > 0)
      draft.doubts.push(
        `The lines under ${quoted(text)} are not read as penalties. If they are, give their weights a minus.`,
      );
    const standsAlone = children.length === 0 && stated.kind === 'neutral' && amount && !TITLE.test(text);
    if ((isSentence && details && (amount || node.text.endsWith(':'))) || standsAlone) {
      const detail = children.map((child) => child.text).join('; ');
      return add({ text: detail ? `${text}: ${detail}` : text, amount, heading, doubts });
    }
    if (isSentence && !node.text.endsWith(':')) {
      add({ text, amount, heading, doubts });
      if (details && children.length > 0)
        draft.doubts.push(`The lines under ${quoted(text)} are read as criteria of their own, and not as its details.`);
      return visit(children, heading);
    }
    const [first, place] = [draft.criteria.length, headings.length];
    visit(children, heading);
    const added = draft.criteria.slice(first);
    const names =
      amount && !amount.each && details && added.length === 1 && stated.kind === 'neutral' && !TITLE.test(text);
    if (names) added[0].name = text;
    else if (children.length > 0 || TITLE.test(text) || node.kind === 'heading') headings.splice(place, 0, text);
    else prose.push(text);
    if (amount && added.length > 0) draft.doubts.push(...spreadWeight(text, amount, added));
  }

  function visit(siblings: Node[], heading?: Heading): void {
    const amongItems = marked && siblings.some((node) => node.kind !== 'plain' || node.table);
    for (const [i, node] of siblings.entries()) {
      const read = readOf(node);
      if (node.table) include(draft, node.table, heading);
      else if (!isLeaf(node)) visitGroup(node, heading);
      else if (
        node.kind === 'plain' &&
        amongItems &&
        !read.amount &&
        !readsAsCriterion(read.text) &&
        labelled(read) === read
      )
        prose.push(node.text);
      else {
        const adrift =
          isNegative(heading) &&
          labelled(read) === read &&
          node.kind === 'plain' &&
          i > 1 &&
          node.afterGap &&
          !siblings[1].afterGap;
        const doubt = `It follows an empty line, and is read as still under ${quoted(heading?.text ?? '')}.`;
        add({ ...read, heading, doubts: [...(read.doubts ?? []), ...(adrift ? [doubt] : [])] });
      }
    }
  }

  visit(outline);
  draft.notes.push(
    ...naming('Headings', headings),
    ...naming(
      'Totals and struck lines, left out',
      worded.filter(isLeftOut).map(({ text }) => text),
    ),
  );
  draft.doubts.push(...naming('Lines outside the list, left out', prose));
  return draft;
}
