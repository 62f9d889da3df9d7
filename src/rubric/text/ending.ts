import type { Span } from '../../core/segments';
import type { Layout } from './markdown';

const CLOSED =
  /(?:[\p{Sentence_Terminal}…\]})|$`%°>✓∎]|\p{Extended_Pictographic}|\p{Regional_Indicator})[\s"”’'»」』）)*_\p{M}\p{Emoji_Modifier}]{0,4}$/u;
const MID_SENTENCE =
  /(?:[,:;，：、([{=+/\\–—-]|(?<![\p{L}\p{N}'’])(?:an?|the|of|to|in|for|with|by|from|at|as|and|or|but|that|which|is|are|was|were|has|have|will|can|their|your|its|because|if|than))[\s*_"“]{0,4}$/u;
/** A result that is stated and left without a full stop. */
const RESULT =
  /^#### |(?:[=:]|\b(?:[Aa]nswer|[Rr]esult|[Tt]otal) is) ?\**\$?(?:[-−]?\d[\d.,/]*|[A-E]|[Yy]es|[Nn]o)\**$/;

export function lastLine(text: string): Span {
  const trimmed = text.trimEnd();
  return [trimmed.lastIndexOf('\n') + 1, trimmed.length];
}

const odd = (text: string, mark: string): boolean => text.includes(mark) && text.split(mark).length % 2 === 0;
const occurrences = (text: string, marks: RegExp): number => text.match(marks)?.length ?? 0;

/** Whether a text seems to end where its writer meant it to. Only the trainer knows for sure. */
export function endsCleanly(text: string, { code, tableRows, items, paragraphs, unclosedFence }: Layout): boolean {
  const [start, end] = lastLine(text);
  const line = text.slice(Math.max(start, end - 400), end).trim();
  if (line === '' || unclosedFence) return false;
  if ((code.at(-1)?.[1] ?? 0) >= end) return true;
  if ((tableRows.at(-1)?.[1] ?? 0) >= end && !line.startsWith('|')) return true;
  const unclosed =
    (code.length === 0 && odd(text, '$$')) ||
    odd(line, '**') ||
    (line.includes('\\') && occurrences(line, /{/g) > occurrences(line, /}/g));
  const item = items.at(-1);
  const endsInItem = item !== undefined && item.span[0] >= start;
  if (unclosed || (endsInItem && item.span[0] >= end)) return false;
  if (CLOSED.test(line.slice(-12)) || RESULT.test(line) || /^[-*_]{3,}$|https?:\/\/\S+$|#\p{L}+"?$/u.test(line))
    return true;
  if (MID_SENTENCE.test(line.slice(-16)) || line.startsWith('#')) return false;

  // With no closing mark, it is whole only if it is like what came before: an item among unpunctuated items, a line of
  // verse, a short answer on its own, or a name under a letter.
  const unpunctuated = ([from, to]: Span): boolean =>
    !/[\p{Sentence_Terminal}:][\s"”)*]{0,3}$/u.test(text.slice(from, to));
  if (/\p{Sentence_Terminal}(?:\s|$)|[。！？]/u.test(endsInItem ? text.slice(item.span[0], end) : line)) return false;
  if (endsInItem) return items.length > 1 ? unpunctuated(items[items.length - 2].span) : line.length < 40;
  if (text.slice(0, start).trim() === '') return line.split(' ').length <= 5;
  const previous = lastLine(text.slice(0, start));
  const sameBlock = (paragraphs.at(-1)?.[0] ?? start) < start;
  return line.length < 80 && (sameBlock ? unpunctuated(previous) : /,\s*$/.test(text.slice(...previous)));
}
