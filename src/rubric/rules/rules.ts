import { perObject } from '../../core/memo';
import type { Span } from '../../core/segments';
import { partsOf, type Rule, type SimpleRule } from '../criteria/criterion';
import { measureReader, sameText, type Group } from '../text/group';
import { isGroupMeasure, type MeasureName } from './measures';
import { PointFinder } from '../text/claims';
import type { Answer } from '../text/reading';
import { folded, phraseFinder } from '../text/phrase';

/** It does not ask whether the rule can apply; applicability.ts does. */
export type Decision = (answer: Answer, group: Group) => boolean;

/** Finds where an answer has the words or the characters that a rule quotes. */
export function quotationFinder(
  rule: Extract<SimpleRule, { phrase: string } | { text: string }>,
): (answer: Answer) => Span | undefined {
  if ('phrase' in rule) {
    const find = phraseFinder(rule.phrase);
    return ({ text, lower }) => find(text, lower);
  }
  const wanted = rule.ignoreCase ? folded(rule.text.normalize()) : rule.text.normalize();
  return (answer) => {
    const start = (rule.ignoreCase ? answer.lower : answer.text).indexOf(wanted);
    return start < 0 ? undefined : [start, start + wanted.length];
  };
}

/** A comparison with the other answers. With no other answer it is not met. */
function versusGroup(
  name: MeasureName,
  direction: 1 | -1,
  passes: (beaten: number, others: number) => boolean,
): Decision {
  const valueOf = measureReader(name);
  // A group's answers are judged one after another, each against the same values.
  let last: Group | undefined;
  let values: number[] = [];
  return (answer, group) => {
    const { peers } = group;
    if (group !== last) [last, values] = [group, peers.map((peer) => valueOf(peer, group))];
    const value = valueOf(answer, group);
    let beaten = 0;
    let others = 0;
    for (let i = 0; i < peers.length; i++) {
      if (sameText(peers[i], answer)) continue;
      others++;
      if (direction * (value - values[i]) > 0) beaten++;
    }
    return others > 0 && passes(beaten, others);
  };
}

export const decisionOf = perObject((rule: Rule): Decision => {
  switch (rule.kind) {
    case 'atLeast':
    case 'below': {
      const [valueOf, { value }, atLeast] = [measureReader(rule.measure), rule, rule.kind === 'atLeast'];
      return (answer, group) => valueOf(answer, group) >= value === atLeast;
    }
    case 'aboveGroup':
      return versusGroup(rule.measure, 1, (beaten, others) => 2 * beaten > others);
    case 'belowGroup':
      return versusGroup(rule.measure, -1, (beaten, others) => 2 * beaten > others);
    case 'topOfGroup':
      return versusGroup(rule.measure, 1, (beaten, others) => beaten === others);
    case 'mentions':
    case 'avoids':
    case 'contains':
    case 'lacks': {
      const [find, wanted] = [quotationFinder(rule), rule.kind === 'mentions' || rule.kind === 'contains'];
      return (answer) => (find(answer) !== undefined) === wanted;
    }
    case 'anyOf':
      return (answer, group) => rule.rules.some((part) => decisionOf(part)(answer, group));
    case 'allOf':
      return (answer, group) => rule.rules.every((part) => decisionOf(part)(answer, group));
    case 'makesPoint': {
      const finder = new PointFinder(rule.sentence);
      return (answer) => finder.placeIn(answer) >= 0;
    }
  }
});

/** Whether a verdict depends on which other answers are in the group. */
export function needsGroup(rule: Rule): boolean {
  return partsOf(rule).some((part) => 'measure' in part && (!('value' in part) || isGroupMeasure(part.measure)));
}

/** What a near miss can earn at most. */
const PARTIAL_CREDIT = 0.5;

/** From 0 to 1: full when the rule is met, and up to half for coming near a bound. A ban on a fault has no near miss. */
export function degreeOf(rule: Rule, answer: Answer, group: Group): number {
  if (decisionOf(rule)(answer, group)) return 1;
  if (!('value' in rule) || rule.value <= 0 || (rule.kind === 'below' && rule.value <= 1)) return 0;
  const value = measureReader(rule.measure)(answer, group);
  return (PARTIAL_CREDIT * Math.min(value, rule.value)) / Math.max(value, rule.value);
}
