import { blanked, spansOf } from '../../core/segments';

/** How thinking models open and close their reasoning. */
const MARKS = [
  ['<(?:think|thinking|seed:think)>', '</(?:think|thinking|seed:think)>'],
  ['\\[THINK\\]', '\\[/THINK\\]'],
  ['◁think▷', '◁/think▷'],
  ['<\\|begin_of_thought\\|>', '<\\|end_of_thought\\|>'],
  ['<\\|channel\\|>analysis<\\|message\\|>', '(?:<\\|channel\\|>final<\\|message\\|>|assistantfinal)'],
];
/** Ordinary words, which mark reasoning only where they open the text. */
const PLAIN_MARKS = ['reasoning', 'thought', 'thoughts', 'scratchpad'].map((tag) => [`<${tag}>`, `</${tag}>`]);

const LEADING = [...MARKS, ...PLAIN_MARKS].map(([open, close]) => ({
  open: new RegExp(`^\\s*${open}`, 'i'),
  close: new RegExp(`(?<!\`)${close}|${close}(?!\`)`, 'i'),
}));
const OPENS = MARKS.map(([open]) => open).join('|');
const ANY_MARK = new RegExp(`(${OPENS})|${MARKS.map(([, close]) => close).join('|')}`, 'gi');
const LEFT_OPEN = new RegExp(`(?:${OPENS})$`, 'i');
const mayHaveMark = (text: string): boolean =>
  text.includes('<') || text.includes('[') || text.includes('◁') || /assistantfinal/.test(text);
const CODE = /```[^]*?```|`[^`\n]+`/g;

/** Whether a chat template has opened the reasoning already, so that the completion starts inside it. */
export function opensReasoning(prompt: string): boolean {
  return LEFT_OPEN.test(prompt.trimEnd().slice(-40));
}

/**
 * What follows a completion's reasoning. Reasoning that is never closed leaves an empty answer, and a closing mark with
 * no opening one ends reasoning that a chat template began. A mark in code is text about the mark.
 */
export function finalAnswer(completion: string, opened = false): string {
  if (!mayHaveMark(completion)) return opened ? '' : completion;
  let rest = completion;
  const leading = LEADING.find(({ open }) => open.test(rest));
  if (leading) {
    const close = leading.close.exec(rest);
    if (!close) return '';
    rest = rest.slice(close.index + close[0].length);
  }
  const last =
    rest.search(ANY_MARK) < 0 ? undefined : [...blanked(rest, spansOf(rest, CODE)).matchAll(ANY_MARK)].at(-1);
  if (last) return last[1] ? '' : rest.slice(last.index + last[0].length).trimStart();
  return leading ? rest.trimStart() : opened ? '' : completion;
}
