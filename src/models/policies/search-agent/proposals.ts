// The answers that a pretrained reader proposes, and what the agent is told of them.
import { sum } from '../../../core/statistics';
import { answerF1 } from '../../../rubric/scoring/exact-match';
import type { ReaderSpan } from '../../reader/find-spans';
import type { Features } from './menu';
import { mentionsIn, type Mention, type Passage } from './passage';

export interface Proposal {
  mention: Mention;
  score: number;
}

export const contextOf = ({ lines }: Passage): string => lines.map(({ text }) => text).join(' ');

/** Spans of `contextOf`, widened to whole tokens. One that runs over a sentence's end is no answer. */
export function proposalsIn({ lines }: Passage, spans: ReaderSpan[]): Proposal[] {
  let next = 0;
  const offsets = lines.map(({ text }) => (next += text.length + 1) - text.length - 1);
  return spans.flatMap(([start, end, score]) => {
    const sentence = offsets.findLastIndex((offset) => offset <= start);
    const [line, offset] = [lines[sentence], offsets[sentence]];
    if (end - offset > line.text.length) return [];
    const from = line.tokens.findIndex((token) => token.end > start - offset);
    const to = line.tokens.findLastIndex((token) => token.start < end - offset) + 1;
    const [mention] = mentionsIn(line, sentence, [{ from, to, shape: 0 }]);
    return mention.answer === '' ? [] : { mention, score };
  });
}

export const PROPOSAL_FEATURES = 12;

/** Logits of a sure answer run to about 20. */
const SCALE = 10;
/** The reader is far surer than it is right on questions of two hops, so its scores are softened. */
const TEMPERATURE = 2;

/** The chance of each answer, in a softmax over these proposals. */
function chancesOf(proposals: Proposal[]): Map<string, number> {
  const top = Math.max(...proposals.map(({ score }) => score));
  const weights = proposals.map(({ score }) => Math.exp((score - top) / TEMPERATURE));
  const chances = new Map<string, number>();
  proposals.forEach(({ mention: { answer } }, i) =>
    chances.set(answer, (chances.get(answer) ?? 0) + weights[i] / sum(weights)),
  );
  return chances;
}

/** `inParagraph` are the proposals of a mention's own paragraph, and `all` those of every paragraph read. */
export function proposalFeatures(
  inParagraph: Proposal[],
  all: Proposal[],
  choice: boolean,
): (mention: Mention) => Features {
  const [here, overall] = [chancesOf(inParagraph), chancesOf(all)];
  const likeliest = Math.max(...overall.values());
  return ({ answer, shape, sentence }) => {
    const rank = inParagraph.findIndex(({ mention }) => mention.answer === answer);
    const chance = overall.get(answer) ?? 0;
    const overlap = sum([...here].map(([other, share]) => share * answerF1(answer, other)));
    const [best] = inParagraph;
    // A reader cannot compare two things, so the agent learns apart how far to trust it there.
    if (choice) return [2 * chance];
    return [
      0,
      2 * chance,
      2 * (here.get(answer) ?? 0),
      2 * overlap,
      chance === likeliest,
      chance > 0 ? Math.max(0, 1 + Math.log(chance) / 6) : 0,
      rank >= 0,
      rank === 0,
      rank >= 0 ? inParagraph[rank].score / SCALE : 0,
      best ? best.score / SCALE : 0,
      best?.mention.sentence === sentence,
      shape === 0,
    ];
  };
}
