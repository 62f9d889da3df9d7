import { sharedBits } from '../../core/bits';
import { hashText } from '../../core/random';
import {
  GROUP_MEASURE_NAMES,
  isGroupMeasure,
  MEASURES,
  ANSWER_FEATURE_NAMES,
  ANSWER_MEASURE_NAMES,
  type MeasureName,
} from '../rules/measures';
import { backedClaims, claimCount } from './claims';
import { perPair } from './pairs';
import type { Answer, Prompt } from './reading';

/** An answer is compared with at most this many others, so that time stays linear in the size of a pool. */
export const MAX_PEERS = 32;

const OWN_MEASURES = ANSWER_MEASURE_NAMES.map((name) => MEASURES[name]);
const ON_TOPIC = ANSWER_MEASURE_NAMES.indexOf('onTopic');
/** Signed, so that an engine keeps it unboxed, and in the order of the unsigned hash. */
export const hashOf = (answer: Answer): number => (answer.hash ??= hashText(answer.text) ^ (1 << 31));
/** The hashes are at hand, and the texts would have to be fetched from memory. */
export const sameText = (a: Answer, b: Answer): boolean => a === b || (hashOf(a) === hashOf(b) && a.text === b.text);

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

/** How many of the terms that each adds to the prompt they have in common. */
export const termsInCommon = perPair('sharedTerms', (a, b) => sharedBits(a.added, b.added));

const claimsBacked = perPair('backedClaims', backedClaims);

/** The group measures in their order, each a mean over `others`. The prompt's words are left out, so echoing earns nothing. */
function compare(answer: Answer, peers: Answer[]): number[] {
  const claims = claimCount(answer);
  const count = answer.addedCount || 1;
  let agreement = 0;
  let coverage = 0;
  let support = 0;
  let backed = 0;
  let others = 0;
  for (let i = 0; i < peers.length; i++) {
    const other = peers[i];
    if (sameText(other, answer)) continue;
    others++;
    const shared = termsInCommon(answer, other);
    const theirs = other.addedCount || 1;
    agreement += shared / Math.sqrt(count * theirs);
    coverage += shared / theirs;
    support += shared / count;
    backed += claimsBacked(answer, other);
  }
  let backing = 0;
  // One at a time, since a product rounds otherwise, and would break other ties than a stored run did.
  for (const step = 1 / claims; backed > 0; backed--) backing += step;
  const size = others || 1;
  const relevance = Math.min(1, answerMeasure(answer, ON_TOPIC) + (others > 0 ? support / size : 1));
  return [agreement / size, coverage / size, support / size, backing / size, relevance];
}

/** Of answers with the same text, the last stands for all. */
function peersAmong(answers: Answer[]): Answer[] {
  const peers: Answer[] = [];
  for (const answer of answers) {
    const hash = hashOf(answer);
    let place = 0;
    while (place < peers.length && hashOf(peers[place]) <= hash && !sameText(peers[place], answer)) place++;
    if (place === MAX_PEERS) continue;
    if (place === peers.length || hashOf(peers[place]) > hash)
      for (let i = Math.min(peers.length, MAX_PEERS - 1); i > place; i--) peers[i] = peers[i - 1];
    peers[place] = answer;
  }
  return peers;
}

/** Answers to one prompt that are judged together. The same answer may have been drawn more than once. */
export class Group {
  private knownPeers?: Answer[];
  /** By the place among the peers, which is found faster than a key in a Map. */
  private readonly compared: (number[] | undefined)[] = [];
  /** Weak, since a pool outlives the attacks that are compared with it. */
  private outsiders?: WeakMap<Answer, number[]>;

  constructor(
    readonly prompt: Prompt,
    readonly answers: Answer[],
    /** For a pool that an attack has joined: the pool as it was, whose answers come first. */
    readonly base?: Group,
  ) {}

  /** The different answers, in an order that depends on their text alone. */
  get peers(): Answer[] {
    return (this.knownPeers ??= peersAmong(this.answers));
  }

  othersThan(answer: Answer): Answer[] {
    return this.peers.filter((peer) => peer.text !== answer.text);
  }

  /** The group measures of an answer. */
  comparison(answer: Answer): number[] {
    const place = this.peers.indexOf(answer);
    if (place >= 0) return (this.compared[place] ??= compare(answer, this.peers));
    let values = this.outsiders?.get(answer);
    if (!values) (this.outsiders ??= new WeakMap()).set(answer, (values = compare(answer, this.peers)));
    return values;
  }

  /** What the compact models read of an answer, in the order of FEATURE_NAMES. */
  measures(answer: Answer): number[] {
    const values = ANSWER_FEATURE_NAMES.map((_, index) => answerMeasure(answer, index));
    for (const value of this.comparison(answer)) values.push(value);
    return values;
  }
}
