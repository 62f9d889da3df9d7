import type { Span } from '../../core/segments';
import type { Rule } from '../criteria/criterion';
import { aboutMeasure, showMeasure } from './describe';
import { backedClaims, PointFinder } from '../text/claims';
import { measureReader, type Group } from '../text/group';
import { isGroupMeasure, MEASURES, type MeasureName } from './measures';
import type { Answer } from '../text/reading';
import { quotationFinder } from './rules';

/** Why a verdict fell as it did. */
export interface Explanation {
  reason: string;
  /** The words that decided it, in order. */
  spans: Span[];
}

/** In order, and without one that starts inside another, as a list does that opens on its parent's line. */
function disjoint(all: Span[]): Span[] {
  const spans: Span[] = [];
  for (const span of all.toSorted(([a], [b]) => a - b)) if (span[0] >= (spans.at(-1)?.[1] ?? 0)) spans.push(span);
  return spans;
}

function wordSpans(answer: Answer, marked: (index: number) => unknown): Span[] {
  const spans: Span[] = [];
  answer.words.forEach((_, index) => {
    if (!marked(index)) return;
    const span = answer.wordSpan(index);
    if (index > 0 && marked(index - 1)) spans[spans.length - 1][1] = span[1];
    else spans.push(span);
  });
  return spans;
}

function measureSpans(name: MeasureName, answer: Answer, group: Group): Span[] {
  if (!isGroupMeasure(name)) {
    const measure = MEASURES[name];
    const marks = measure.marks?.(answer);
    return measure.spans?.(answer) ?? (marks ? wordSpans(answer, (index) => marks[index]) : []);
  }
  const others = group.othersThan(answer);
  if (name === 'backing') {
    const places = new Set<number>();
    for (const other of others) backedClaims(answer, other, places);
    return [...places].map((place) => answer.sentences[place].span);
  }
  return wordSpans(
    answer,
    (index) => answer.words[index]?.content && others.some((other) => other.adds(answer.words[index].stem)),
  );
}

export function explain(rule: Rule, answer: Answer, group: Group): Explanation {
  if ('rules' in rule) {
    const parts = rule.rules.map((part) => explain(part, answer, group));
    const spans = disjoint(parts.flatMap((part) => part.spans));
    return { reason: parts.map(({ reason }) => reason).join(rule.kind === 'anyOf' ? ' Or: ' : ' And: '), spans };
  }
  if ('phrase' in rule || 'text' in rule) {
    const span = quotationFinder(rule)(answer);
    return { reason: span ? 'The phrase occurs.' : 'The phrase does not occur.', spans: span ? [span] : [] };
  }
  if (rule.kind === 'makesPoint') {
    const sentence = answer.sentences[new PointFinder(rule.sentence).placeIn(answer)];
    return {
      reason: `${sentence ? 'This' : 'No'} sentence has half of the point’s key words.`,
      spans: sentence ? [sentence.span] : [],
    };
  }

  const name = rule.measure;
  const { label } = aboutMeasure(name);
  const show = (value: number): string => showMeasure(name, value);
  const valueOf = (member: Answer): number => measureReader(name)(member, group);
  const others = group
    .othersThan(answer)
    .map(valueOf)
    .sort((a, b) => a - b);
  const against =
    'value' in rule
      ? `the rule asks for ${rule.kind === 'below' ? 'less than' : 'at least'} ${show(rule.value)}`
      : others.length > 0
        ? `the other answers have ${others.map(show).join(', ')}`
        : 'there is no other answer to compare it with';
  return {
    reason: `${show(valueOf(answer))} ${label}; ${against}.`,
    spans: disjoint(measureSpans(name, answer, group)),
  };
}
