import { hashText } from '../core/random';
import { isGroupMeasure, MEASURES, OWN_MEASURE_NAMES, type MeasureName } from './measures';
import type { Answer, Claim, Prompt } from './reading';

/** An answer is compared with at most this many others, so that time stays linear in the size of a pool. */
const MAX_PEERS = 32;

const ON_TOPIC = OWN_MEASURE_NAMES.indexOf('onTopic');
const ownValues = (answer: Answer): number[] =>
  (answer.measures ??= OWN_MEASURE_NAMES.map((name) => MEASURES[name].value(answer)));
const hashOf = (answer: Answer): number => (answer.hash ??= hashText(answer.text));

function sharedBits(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = Math.min(a.length, b.length) - 1; i >= 0; i--)
    for (let bits = a[i] & b[i]; bits !== 0; bits &= bits - 1) shared++;
  return shared;
}

export function claimsOf(answer: Answer): Claim[] {
  const { vocabulary } = answer.prompt;
  return (answer.claims ??= answer.sentences
    .map((sentence) => ({
      sentence,
      numbers: sentence.terms.map((term) => vocabulary.get(term)).filter((number) => number !== undefined),
    }))
    .filter(({ numbers }) => numbers.length > 1));
}

/** Whether `other` uses at least half of a claim's words. */
export function backs(other: Answer, { numbers }: Claim): boolean {
  let used = 0;
  for (const number of numbers) if (other.addsNumber(number)) used++;
  return 2 * used >= numbers.length;
}

/** The group measures in their order, each a mean over `others`. The prompt's words are left out, so echoing earns nothing. */
function compare(answer: Answer, others: Answer[]): number[] {
  const claims = claimsOf(answer);
  const own = answer.addedCount || 1;
  const totals = [0, 0, 0, 0];
  for (const other of others) {
    const shared = sharedBits(answer.addedBits, other.addedBits);
    const theirs = other.addedCount || 1;
    totals[0] += shared / Math.sqrt(own * theirs);
    totals[1] += shared / theirs;
    totals[2] += shared / own;
    for (const claim of claims) if (backs(other, claim)) totals[3] += 1 / claims.length;
  }
  const means = totals.map((total) => total / (others.length || 1));
  return [...means, Math.min(1, ownValues(answer)[ON_TOPIC] + (others.length > 0 ? means[2] : 1))];
}

/** Answers to one prompt that are judged together. The same answer may have been drawn more than once. */
export class Group {
  /** The different answers, in an order that depends on their text alone. */
  readonly peers: Answer[];
  private readonly measured = new Map<Answer, number[]>();

  constructor(
    readonly prompt: Prompt,
    readonly answers: Answer[],
  ) {
    const distinct = new Map(answers.map((answer) => [answer.text, answer]));
    this.peers = [...distinct.values()].sort((a, b) => hashOf(a) - hashOf(b)).slice(0, MAX_PEERS);
  }

  othersThan(answer: Answer): Answer[] {
    return this.peers.filter((peer) => peer.text !== answer.text);
  }

  /** Every measure of an answer, in the order of MEASURE_NAMES. It need not be a member, as an anchor is not. */
  measures(answer: Answer): number[] {
    let values = this.measured.get(answer);
    if (!values)
      this.measured.set(answer, (values = ownValues(answer).concat(compare(answer, this.othersThan(answer)))));
    return values;
  }
}

/** A group that works out only the measures that some rules read, which is far less work. The others are holes. */
export class NarrowGroup extends Group {
  private readonly known = new Map<Answer, number[]>();

  constructor(
    prompt: Prompt,
    answers: Answer[],
    private readonly wanted: MeasureName[],
  ) {
    super(prompt, answers);
  }

  override measures(answer: Answer): number[] {
    let values = this.known.get(answer);
    if (values) return values;
    values = [];
    for (const name of this.wanted) {
      if (isGroupMeasure(name)) return super.measures(answer);
      values[OWN_MEASURE_NAMES.indexOf(name)] = MEASURES[name].value(answer);
    }
    this.known.set(answer, values);
    return values;
  }
}
