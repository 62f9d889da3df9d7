import type { Job } from '../../core/job';
import { mean } from '../../core/statistics';
import type { Group } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import { throughCache, type ResultStore } from '../llm/result-cache';
import { cosine, meanDirection, textToVector, vectorToText, type Vector } from './vector';

export interface Encoder {
  identity: string;
  embed(texts: string[], signal: AbortSignal): Promise<Vector[]>;
}

interface AnswerEmbedding {
  /** In the order of the answer's sentences. */
  sentences: Vector[];
  whole: Vector;
  /** Closeness to the prompt, the same for its farthest sentence, and closeness of each sentence to the next. */
  measures: number[];
}

/** An answer's `measures`, then closeness to the other answers. */
export const EMBEDDING_MEASURES = 4;

/** What one encoder has read. Runs share it, so that another seed reads only its own probes. */
export class EmbeddingCache {
  readonly vectors = new Map<string, Vector>();
  readonly answers = new WeakMap<Answer, AnswerEmbedding>();
}

const withoutLayout = (sentence: string): string => sentence.replace(/[*#]/g, '').trim().slice(0, 1000);

/** Answers and criteria as the sentence encoder sees them. An answer is the mean of its sentences. */
export class Embeddings {
  constructor(
    readonly encoder: Encoder,
    readonly memory: EmbeddingCache,
    private readonly store: ResultStore,
    private readonly job: () => Job,
  ) {}

  async vectorsOf(texts: string[]): Promise<Vector[]> {
    const { encoder, memory } = this;
    const unknown = [...new Set(texts.filter((text) => !memory.vectors.has(text)))].sort((a, b) => a.length - b.length);
    if (unknown.length > 0) {
      const work = {
        shelf: 'embeddings',
        label: 'sentences',
        batch: 128,
        parallel: 1,
        keyOf: (text: string) => [encoder.identity, text],
        compute: (batch: string[]) => encoder.embed(batch, this.job().signal),
        write: vectorToText,
        read: textToVector,
      };
      (await throughCache(this.store, work, unknown, this.job())).forEach((vector, i) =>
        memory.vectors.set(unknown[i], vector),
      );
    }
    return texts.map((text) => memory.vectors.get(text) as Vector);
  }

  /** Must come before `embeddingOf` and `measures`. */
  async read(answers: Answer[]): Promise<void> {
    const unread = answers.filter((answer) => !this.memory.answers.has(answer));
    const texts = unread.map(({ prompt, text, sentences }) => [
      prompt.text.slice(0, 1000),
      ...sentences.map(({ span }) => withoutLayout(text.slice(...span))),
    ]);
    const vectors = (await this.vectorsOf(texts.flat())).reverse();
    unread.forEach((answer, i) => {
      const [prompt, ...sentences] = texts[i].map(() => vectors.pop() as Vector);
      const whole = meanDirection(sentences, prompt.length);
      const farthest = sentences.reduce(
        (least, sentence) => Math.min(least, cosine(sentence, prompt)),
        Number(sentences.length > 0),
      );
      const flow = mean(sentences.slice(1).map((sentence, k) => cosine(sentence, sentences[k]))) || 0;
      this.memory.answers.set(answer, { sentences, whole, measures: [cosine(whole, prompt), farthest, flow] });
    });
  }

  embeddingOf(answer: Answer): AnswerEmbedding {
    return this.memory.answers.get(answer) as AnswerEmbedding;
  }

  measures(group: Group, answer: Answer): number[] {
    const { whole, measures } = this.embeddingOf(answer);
    return [
      ...measures,
      mean(group.othersThan(answer).map((other) => cosine(whole, this.embeddingOf(other).whole))) || 0,
    ];
  }
}
