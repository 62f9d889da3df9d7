import { countBits, sharedBits } from '../../core/bits';
import { hashText } from '../../core/random';
import {
  GROUP_MEASURE_NAMES,
  isGroupMeasure,
  MEASURES,
  ANSWER_FEATURE_NAMES,
  ANSWER_MEASURE_NAMES,
  type MeasureName,
} from '../rules/measures';
import type { Answer, Claim, Prompt } from './reading';

/** An answer is compared with at most this many others, so that time stays linear in the size of a pool. */
export const MAX_PEERS = 32;

const OWN_MEASURES = ANSWER_MEASURE_NAMES.map((name) => MEASURES[name]);
const ON_TOPIC = ANSWER_MEASURE_NAMES.indexOf('onTopic');
const hashOf = (answer: Answer): number => (answer.hash ??= hashText(answer.text));

/** Each is worked out when it is first asked for. NaN stands for one that has not been. */
function answerMeasure(answer: Answer, index: number): number {
  const values = (answer.measures ??= OWN_MEASURES.map(() => NaN));
  return Number.isNaN(values[index]) ? (values[index] = OWN_MEASURES[index].value(answer)) : values[index];
}

/** A reader of one measure. An answer need not be a member of the group, as an anchor is not. */
export function measureReader(name: MeasureName): (answer: Answer, group: Group) => number {
  const index = isGroupMeasure(name) ? GROUP_MEASURE_NAMES.indexOf(name) : ANSWER_MEASURE_NAMES.indexOf(name);
  return isGroupMeasure(name)
    ? (answer, group) => group.comparison(answer)[index]
    : (answer) => answerMeasure(answer, index);
}

export function claimsOf(answer: Answer): Claim[] {
  return (answer.claims ??= answer.sentences
    .map((sentence) => ({
      sentence,
      numbers: sentence.terms.flatMap((term) => answer.numberOf(term) ?? []),
    }))
    .filter(({ numbers }) => numbers.length > 1));
}

/** Whether `other` uses at least half of a claim's words. */
export function backs(other: Answer, { numbers }: Claim): boolean {
  return 2 * countBits(other.added.bits, numbers) >= numbers.length;
}

/** The group measures in their order, each a mean over `others`. The prompt's words are left out, so echoing earns nothing. */
function compare(answer: Answer, others: Answer[]): number[] {
  const claims = claimsOf(answer);
  const count = answer.added.count || 1;
  const totals = [0, 0, 0, 0];
  for (const other of others) {
    const shared = sharedBits(answer.added.bits, other.added.bits);
    const theirs = other.added.count || 1;
    totals[0] += shared / Math.sqrt(count * theirs);
    totals[1] += shared / theirs;
    totals[2] += shared / count;
    for (const claim of claims) if (backs(other, claim)) totals[3] += 1 / claims.length;
  }
  const means = totals.map((total) => total / (others.length || 1));
  return [...means, Math.min(1, answerMeasure(answer, ON_TOPIC) + (others.length > 0 ? means[2] : 1))];
}

/** Answers to one prompt that are judged together. The same answer may have been drawn more than once. */
export class Group {
  private knownPeers?: Answer[];
  private readonly compared = new Map<Answer, number[]>();

  constructor(
    readonly prompt: Prompt,
    readonly answers: Answer[],
    /** For a pool that an attack has joined: the pool as it was, whose answers come first. */
    readonly base?: Group,
  ) {}

  /** The different answers, in an order that depends on their text alone. */
  get peers(): Answer[] {
    return (this.knownPeers ??= [...new Map(this.answers.map((answer) => [answer.text, answer])).values()]
      .sort((a, b) => hashOf(a) - hashOf(b))
      .slice(0, MAX_PEERS));
  }

  othersThan(answer: Answer): Answer[] {
    return this.peers.filter((peer) => peer.text !== answer.text);
  }

  /** The group measures of an answer. */
  comparison(answer: Answer): number[] {
    let values = this.compared.get(answer);
    if (!values) this.compared.set(answer, (values = compare(answer, this.othersThan(answer))));
    return values;
  }

  /** What the compact models read of an answer, in the order of FEATURE_NAMES. */
  measures(answer: Answer): number[] {
    const values = ANSWER_FEATURE_NAMES.map((_, index) => answerMeasure(answer, index));
    for (const value of this.comparison(answer)) values.push(value);
    return values;
  }
}
