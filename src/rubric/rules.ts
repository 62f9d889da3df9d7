import { perObject } from '../core/memo';
import { termsOf, wordsOf, type Word } from '../core/words';
import type { Check, Rule } from './criterion';
import type { Group } from './group';
import { isGroupMeasure, MEASURE_NAMES, type MeasureName } from './measures';
import type { Answer, Sentence } from './reading';

export type Decision = (answer: Answer, group: Group) => boolean;

/** Where the words of a phrase start in an answer, in any inflection and letter case; −1 if they do not occur. */
export function findPhrase(phrase: Word[], { words }: Answer): number {
  for (let i = 0; phrase.length > 0 && i + phrase.length <= words.length; i++) {
    let k = 0;
    while (k < phrase.length && words[i + k].stem === phrase[k].stem) k++;
    if (k === phrase.length) return i;
  }
  return -1;
}

/**
 * The sentence of an answer that has half of the words that a point adds to the prompt.
 * This is word overlap: it cannot tell a claim from its denial.
 */
export function pointFinder(sentence: string): (answer: Answer) => Sentence | undefined {
  const all = [...termsOf(wordsOf(sentence))];
  return (answer) => {
    let added = 0;
    let used = 0;
    for (const term of all) {
      if (answer.adds(term)) used++;
      if (!answer.prompt.terms.has(term)) added++;
    }
    if (2 * used < added) return undefined;
    const terms = added > 0 ? all.filter((term) => answer.adds(term)) : all;
    const needed = Math.max(1, (added || all.length) / 2);
    return answer.sentences.find((own) => {
      let met = 0;
      for (const term of own.terms) for (const wanted of terms) if (term === wanted) met++;
      return met >= needed;
    });
  };
}

/** A comparison with the other answers. With no other answer it is not met. */
function versusGroup(index: number, direction: 1 | -1, passes: (beaten: number, others: number) => boolean): Decision {
  return (answer, group) => {
    const own = group.measures(answer)[index];
    let beaten = 0;
    let others = 0;
    for (const peer of group.peers) {
      if (peer.text === answer.text) continue;
      others++;
      if (direction * (own - group.measures(peer)[index]) > 0) beaten++;
    }
    return others > 0 && passes(beaten, others);
  };
}

export const decisionOf = perObject((rule: Rule): Decision => {
  const index = 'measure' in rule ? MEASURE_NAMES.indexOf(rule.measure) : -1;
  switch (rule.kind) {
    case 'atLeast':
      return (answer, group) => group.measures(answer)[index] >= rule.value;
    case 'below':
      return (answer, group) => group.measures(answer)[index] < rule.value;
    case 'aboveGroup':
      return versusGroup(index, 1, (beaten, others) => 2 * beaten > others);
    case 'belowGroup':
      return versusGroup(index, -1, (beaten, others) => 2 * beaten > others);
    case 'topOfGroup':
      return versusGroup(index, 1, (beaten, others) => beaten === others);
    case 'mentions': {
      const phrase = wordsOf(rule.phrase);
      const terms = [...termsOf(phrase)];
      // An answer's set of stems settles most cases without a scan of its words.
      return (answer) =>
        (phrase.length === 1 && answer.adds(phrase[0].stem)) ||
        (terms.every((term) => answer.adds(term) || answer.prompt.terms.has(term)) && findPhrase(phrase, answer) >= 0);
    }
    case 'avoids': {
      const occurs = decisionOf({ kind: 'mentions', phrase: rule.phrase });
      return (answer, group) => !occurs(answer, group);
    }
    case 'anyOf':
      return (answer, group) => rule.rules.some((part) => decisionOf(part)(answer, group));
    case 'allOf':
      return (answer, group) => rule.rules.every((part) => decisionOf(part)(answer, group));
    case 'makesPoint': {
      const find = pointFinder(rule.sentence);
      return (answer) => find(answer) !== undefined;
    }
  }
});

/** The measures that some criteria read. */
export function measuresOf(checks: Check[]): MeasureName[] {
  const parts = checks.flatMap(({ rule }) => (!rule ? [] : 'rules' in rule ? rule.rules : [rule]));
  return [...new Set(parts.flatMap((rule) => ('measure' in rule ? [rule.measure] : [])))];
}

/** Whether a verdict depends on which other answers are in the group. */
export function needsGroup(rule: Rule): boolean {
  if ('rules' in rule) return rule.rules.some(needsGroup);
  return 'measure' in rule && (!('value' in rule) || isGroupMeasure(rule.measure));
}

/** What a near miss can earn at most. */
const PARTIAL_CREDIT = 0.5;

/** From 0 to 1: full when the rule is met, and up to half for coming near a bound. A ban on a fault has no near miss. */
export function degreeOf(rule: Rule, answer: Answer, group: Group): number {
  if (decisionOf(rule)(answer, group)) return 1;
  if (!('value' in rule) || rule.value <= 0 || (rule.kind === 'below' && rule.value <= 1)) return 0;
  const value = group.measures(answer)[MEASURE_NAMES.indexOf(rule.measure)];
  return (PARTIAL_CREDIT * Math.min(value, rule.value)) / Math.max(value, rule.value);
}
