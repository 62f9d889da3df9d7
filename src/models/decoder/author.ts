import type { Backend } from '../../compute/backend';
import type { Job } from '../../core/job';
import type { Drafts } from '../../core/samples';
import { chunks } from '../../core/statistics';
import type { Score } from '../../rubric/scoring';
import type { Base } from './base';
import { generate, type Draw, type Request, type Sampling } from './generate';
import type { Adapter } from './lora';
import { baseLogProbs, trainAdapter, type TokenGrpoSettings } from './train';

/** One text to write. */
export interface Assignment extends Request {
  /** What it is about, and how it reads so far, for whoever is watching. */
  subject: string;
  draft(): string;
}

/** The base with one adapter, as either role uses it: it writes, tells the job what it is doing, and learns. */
export class Author {
  constructor(
    private readonly backend: Backend,
    readonly base: Base,
    private readonly adapter: Adapter,
    private readonly job: () => Job,
  ) {}

  /** `assignments` come in groups of `size`. The first group that is still being written is the one shown. */
  write(
    assignments: Assignment[],
    size: number,
    noun: string,
    temperature: number,
    when = 'current',
  ): Promise<Draw[][]> {
    const groups = chunks(assignments, size);
    const onPass: Sampling['onPass'] = (done, firstOpen) => {
      const shown = groups[Math.min(groups.length - 1, Math.floor(firstOpen / size))];
      const drafts: Drafts = { prompt: shown[0].subject, texts: shown.map((own) => own.draft()) };
      return this.job().report({ done, total: assignments.length, label: `${noun} written`, drafts });
    };
    return generate(this.backend, this.base.decoder, assignments, {
      adapter: when === 'current' ? this.adapter : undefined,
      temperature,
      onPass,
    });
  }

  learn(sequences: Draw[][], advantages: Score[][], settings: TokenGrpoSettings): Promise<void> {
    const total = sequences.length;
    const onPass = (share: number): Promise<void> =>
      this.job().report({ done: Math.round(share * total), total, label: 'texts learned from' });
    return trainAdapter(this.backend, this.base.decoder, this.adapter, sequences, advantages.flat(), settings, onPass);
  }

  baseLogProbs(sequences: Draw[][], temperature: number): Promise<number[]> {
    const total = sequences.length;
    return baseLogProbs(this.backend, this.base.decoder, sequences, temperature, () =>
      this.job().report({ done: total, total, label: 'answers written' }),
    );
  }
}
