import { WORD, wordsOf } from '../core/words';
import type { Rule } from './criterion';
import { aboutMeasure, showMeasure } from './describe';
import { backs, claimsOf, type Group } from './group';
import { isGroupMeasure, MEASURE_NAMES, MEASURES, type Measure, type MeasureName } from './measures';
import type { Answer, Span } from './reading';
import { findPhrase, pointFinder } from './rules';

/** Why a verdict fell as it did. */
export interface Explanation {
  reason: string;
  /** The words that decided it, in order. */
  spans: Span[];
}

function wordSpans({ text }: Answer, marked: (index: number) => unknown): Span[] {
  const spans: Span[] = [];
  [...text.matchAll(WORD)].forEach((match, index) => {
    if (!marked(index)) return;
    const end = match.index + match[0].length;
    if (index > 0 && marked(index - 1)) spans[spans.length - 1][1] = end;
    else spans.push([match.index, end]);
  });
  return spans;
}

function measureSpans(name: MeasureName, answer: Answer, group: Group): Span[] {
  if (!isGroupMeasure(name)) {
    const measure: Measure = MEASURES[name];
    const marks = measure.marks?.(answer);
    return measure.spans?.(answer) ?? (marks ? wordSpans(answer, (index) => marks[index]) : []);
  }
  const others = group.othersThan(answer);
  if (name === 'backing')
    return claimsOf(answer).flatMap((claim) =>
      others.some((other) => backs(other, claim)) ? [claim.sentence.span] : [],
    );
  return wordSpans(
    answer,
    (index) => answer.words[index]?.content && others.some((other) => other.adds(answer.words[index].stem)),
  );
}

export function explain(rule: Rule, answer: Answer, group: Group): Explanation {
  if ('rules' in rule) {
    const parts = rule.rules.map((part) => explain(part, answer, group));
    const spans: Span[] = [];
    for (const span of parts.flatMap((part) => part.spans).sort(([a], [b]) => a - b))
      if (span[0] >= (spans.at(-1)?.[1] ?? 0)) spans.push(span);
    return { reason: parts.map(({ reason }) => reason).join(rule.kind === 'anyOf' ? ' Or: ' : ' And: '), spans };
  }
  if ('phrase' in rule) {
    const start = findPhrase(wordsOf(rule.phrase), answer);
    const end = start + wordsOf(rule.phrase).length;
    if (start < 0) return { reason: 'The phrase does not occur.', spans: [] };
    return { reason: 'The phrase occurs.', spans: wordSpans(answer, (index) => index >= start && index < end) };
  }
  if (rule.kind === 'makesPoint') {
    const sentence = pointFinder(rule.sentence)(answer);
    return {
      reason: `${sentence ? 'This' : 'No'} sentence has half of the point’s key words.`,
      spans: sentence ? [sentence.span] : [],
    };
  }

  const name = rule.measure;
  const { label } = aboutMeasure(name);
  const show = (value: number): string => showMeasure(name, value);
  const valueOf = (own: Answer): number => group.measures(own)[MEASURE_NAMES.indexOf(name)];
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
  return { reason: `${show(valueOf(answer))} ${label}; ${against}.`, spans: measureSpans(name, answer, group) };
}
