import { memoize, uniqBy } from 'es-toolkit';
import { perObject } from '../../core/memo';
import { partsOf, type Paragraph, type Question, type QuestionSet } from '../../data/questions';
import type { Embeddings } from '../../models/embeddings/embeddings';
import { cosine, type Vector } from '../../models/embeddings/vector';
import { RETRIEVERS } from '../../models/kinds.meta';
import { type Action, type Actor, type Episode, type AgentTurn } from '../../models/policies/search-agent/episode';
import { Inquiry, type Rarity } from '../../models/policies/search-agent/inquiry';
import { contextOf, proposalsIn } from '../../models/policies/search-agent/proposals';
import { readLine } from '../../models/policies/search-agent/text';
import type { Reader } from '../../models/reader/reader';
import { bm25Retriever, encoderRetriever, type Retriever } from './retrievers';
import type { AgentSettings } from './settings.meta';

const RARITY_SAMPLE = 200;

const rarityIn = perObject((set: QuestionSet): Rarity => {
  const sample = partsOf(set).train.slice(0, RARITY_SAMPLE);
  const paragraphs = [...new Set(sample.flatMap(({ question }) => question.paragraphs))];
  const counts = new Map<number, number>();
  for (const { sentences } of paragraphs)
    for (const term of readLine(sentences.join(' ')).terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const scale = Math.log(paragraphs.length + 2);
  return (term) => 1 - Math.log(1 + (counts.get(term) ?? 0)) / scale;
});

/** What runs on the same questions share, so that another seed reads nothing again. Each encoder and reader, or none, has its own. */
const memoryOf = perObject((set: QuestionSet) =>
  perObject(() =>
    memoize((reader: string | undefined) => ({
      inquiryOf: perObject((question: Question) => new Inquiry(question.text, rarityIn(set), reader !== undefined)),
      paragraphVectors: new WeakMap<Paragraph, Vector>(),
    })),
  ),
);

/** HotpotQA's distractor setting, as ARCO plays it. */
export class SearchTool {
  private readonly questions = new WeakMap<Episode, Question>();

  private constructor(
    private readonly inquiryOf: (question: Question) => Inquiry,
    readonly retrieve: Retriever,
    private readonly searches: number,
    private readonly embeddings?: Embeddings,
    private readonly reader?: Reader,
  ) {}

  static async open(
    set: QuestionSet,
    { retriever, hops }: Pick<AgentSettings, 'retriever' | 'hops'>,
    embeddings?: Embeddings,
    reader?: Reader,
  ): Promise<SearchTool> {
    // An encoder is known by a vector of its own, which its memory always hands back as the same object.
    const [encoder] = embeddings ? await embeddings.vectorsOf(['?']) : [set];
    const { inquiryOf, paragraphVectors } = memoryOf(set)(encoder)(reader?.identity);
    const retrieve =
      embeddings && RETRIEVERS[retriever].needs ? encoderRetriever(embeddings, paragraphVectors) : bm25Retriever;
    return new SearchTool(inquiryOf, retrieve, hops + 1, embeddings, reader);
  }

  start(question: Question): Episode {
    const episode: Episode = {
      inquiry: this.inquiryOf(question),
      searches: this.searches,
      turns: [],
      read: [],
      ended: false,
    };
    this.questions.set(episode, question);
    return episode;
  }

  questionOf(episode: Episode): Question {
    return this.questions.get(episode) as Question;
  }

  /** One action in each episode. An invalid one costs a search. */
  async step(episodes: Episode[], actions: Action[]): Promise<void> {
    const searching: [Episode, AgentTurn][] = [];
    episodes.forEach((episode, i) => {
      const turn: AgentTurn = { ...actions[i], before: episode.read };
      episode.ended = episode.turns.push(turn) > episode.searches || turn.name === 'Finish';
      if (turn.name === 'Search' && !episode.ended) searching.push([episode, turn]);
    });
    const found = await this.retrieve(
      searching.map(([episode, { text }]) => ({ question: this.questionOf(episode), query: text })),
    );
    searching.forEach(([episode, turn], i) => {
      turn.found = found[i];
      if (!episode.read.includes(found[i])) episode.read = [...episode.read, found[i]];
    });
    const findings = searching.map(([{ inquiry }], i): Finding => [inquiry, found[i]]);
    if (this.embeddings) await embedFindings(this.embeddings, findings);
    if (this.reader) await readFindings(this.reader, findings);
  }

  /** An episode on each question, all moving in step so that the actor works in batches. */
  async play(questions: Question[], actor: Actor): Promise<Episode[]> {
    const episodes = questions.map((question) => this.start(question));
    for (let live = episodes; live.length > 0; live = live.filter(({ ended }) => !ended))
      await this.step(live, await actor(live));
    return episodes;
  }
}

type Finding = [Inquiry, Paragraph];

async function readFindings(reader: Reader, findings: Finding[]): Promise<void> {
  const unread = uniqBy(
    findings.map(([inquiry, paragraph]) => ({
      question: inquiry.question.line.text,
      relevance: inquiry.relevanceOf(paragraph),
    })),
    ({ relevance }) => relevance,
  ).filter(({ relevance }) => !relevance.proposals);
  const spans = await reader.read(
    unread.map(({ question, relevance }) => ({ question, context: contextOf(relevance.passage) })),
  );
  unread.forEach(({ relevance }, i) => (relevance.proposals = proposalsIn(relevance.passage, spans[i])));
}

async function embedFindings(embeddings: Embeddings, findings: Finding[]): Promise<void> {
  const fresh = findings.filter(([inquiry, paragraph]) => !inquiry.relevanceOf(paragraph).closeness);
  const texts = fresh.map(([inquiry, paragraph]) =>
    [inquiry.question.line, ...inquiry.relevanceOf(paragraph).passage.lines].map(({ text }) => text),
  );
  const vectors = (await embeddings.vectorsOf(texts.flat())).reverse();
  fresh.forEach(([inquiry, paragraph], i) => {
    const [asked, ...sentences] = texts[i].map(() => vectors.pop() as Vector);
    inquiry.relevanceOf(paragraph).closeness = sentences.map((sentence) => cosine(asked, sentence));
  });
}
