import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { group } from 'd3-array';
import { range } from 'es-toolkit';
import { Refusal } from '../../core/refusal';
import type { LearnedView } from '../../core/run';
import { applyEdits, type RubricEdits } from '../../rubric/criteria/edits';
import type { Group } from '../../rubric/text/group';
import type { Embeddings } from '../embeddings/embeddings';
import type { Sampled, Writer, WriterOptions } from '../roles';
import type { Memory } from '../run-state';
import type { Signals } from '../signals/signals';
import { fails, SIGNALS, thresholdIn, wordThreshold } from '../signals/signals.meta';
import { refitCriteria, STRONGEST, type Contrast, type Fitted } from './fit-criteria';
import type { WrittenCriterion, WrittenRubric } from './written-rubric';

/** Of each kind, so that attacks which no longer work, and are seldom tried, are not forgotten. */
const CONTRASTS_KEPT = 50;

interface Saved {
  criteria: { text: string; strength: number; born: number }[];
  /** The ids of the signals, and then [contrasts, 2, signals] of their levels, in base64. */
  signals: string[];
  contrasts: string;
  ranks: number[];
  kinds: [kind: string, count: number][];
}

/** The part of a writer that makes criteria of its own, from the contrast between attacks and real answers. */
export class LearnedCriteria implements Memory {
  private fitted: (Fitted & { born: number })[] = [];
  private contrasts: Contrast[] = [];
  /** In the order of `fitted`. */
  private criteria: WrittenCriterion[] = [];

  constructor(
    private readonly signals: () => Signals,
    private readonly options: WriterOptions,
    private readonly embeddings?: Embeddings,
  ) {}

  learn(contrasts: Contrast[], round: number): void {
    const { newCriteria, learnedCriteria } = this.options;
    this.contrasts = [...group([...this.contrasts, ...contrasts], ({ kind }) => kind).values()].flatMap((ofKind) =>
      ofKind.slice(-CONTRASTS_KEPT),
    );
    this.keep(
      refitCriteria(this.fitted, this.contrasts, newCriteria, learnedCriteria).map((criterion) => ({
        ...criterion,
        born: this.fitted.find(({ signal }) => signal === criterion.signal)?.born ?? round,
      })),
    );
  }

  private keep(fitted: LearnedCriteria['fitted']): void {
    // At full strength one weighs as much as all of the writer's picks can, so no pick makes up for failing it.
    const unit = (this.options.criteria * Math.max(...this.options.levels)) / STRONGEST;
    this.fitted = fitted;
    this.criteria = fitted.map(({ strength, ...threshold }) => ({
      text: wordThreshold(threshold),
      weight: Number((unit * strength).toPrecision(2)),
      origin: 'learned',
    }));
  }

  get views(): LearnedView[] {
    return this.criteria.map(({ text, weight }, i) => ({ text, weight, born: this.fitted[i].born }));
  }

  /** A ban or a weight follows its signal, since a criterion's wording changes with its threshold. */
  private get edits(): RubricEdits {
    const { edits } = this.options;
    const today = (text: string): string =>
      this.criteria[this.fitted.findIndex(({ signal }) => signal === thresholdIn(text)?.signal)]?.text ?? text;
    return {
      ...edits,
      banned: edits.banned.map(today),
      reweighted: edits.reweighted.map(({ text, weight }) => ({ text: today(text), weight })),
    };
  }

  /** One that every answer meets changes no advantage, so a rubric for training leaves it out, and stays short. */
  private failedIn(group: Group): WrittenCriterion[] {
    const levels = this.signals().levelsIn(group, group.peers);
    return this.criteria.filter((_, i) => levels.some((ofAnswer) => fails(this.fitted[i], ofAnswer)));
  }

  private async extend(groups: Sampled[], rubrics: WrittenRubric[][], whole: boolean): Promise<WrittenRubric[][]> {
    if (this.criteria.length === 0) return rubrics;
    const [{ seesGroup }, edits] = [this.options, this.edits];
    if (seesGroup && !whole)
      await this.embeddings?.read(groups.flatMap(({ group }) => this.signals().filled(group).peers));
    return groups.map(({ group }, i) => {
      const criteria = seesGroup && !whole ? this.failedIn(group) : this.criteria;
      const added = applyEdits(edits, { criteria }).criteria.slice(edits.pinned.length);
      return added.length === 0
        ? rubrics[i]
        : rubrics[i].map((rubric) => ({ criteria: rubric.criteria.concat(added), draft: rubric.draft ?? rubric }));
    });
  }

  /** The likeliest rubric, which is the one that is served, holds every learned criterion, so that scores compare between groups. */
  addedTo(writer: Writer): Writer {
    return {
      explore: async (groups, count, random) => {
        const rollout = await writer.explore(groups, count, random);
        return { ...rollout, outputs: await this.extend(groups, rollout.outputs, false) };
      },
      write: async (groups, random) => {
        const rubrics = (await writer.write(groups, random)).map((rubric) => [rubric]);
        return (await this.extend(groups, rubrics, !random)).flat();
      },
    };
  }

  save(): Saved {
    const levels = new Uint8Array(2 * SIGNALS.length * this.contrasts.length);
    this.contrasts
      .flatMap(({ attack, real }) => [attack, real])
      .forEach((row, i) => levels.set(row, i * SIGNALS.length));
    return {
      criteria: this.fitted.map(({ strength, born }, i) => ({ text: this.criteria[i].text, strength, born })),
      signals: SIGNALS.map(({ id }) => id),
      contrasts: toBase64(levels),
      ranks: this.contrasts.map(({ rank }) => rank),
      kinds: [...group(this.contrasts, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length]),
    };
  }

  load(saved: unknown): void {
    const { criteria, signals, contrasts, kinds, ranks } = saved as Saved;
    const [levels, places] = [fromBase64(contrasts), SIGNALS.map(({ id }) => signals.indexOf(id))];
    const rowAt = (row: number): Uint8Array =>
      Uint8Array.from(places, (place) => (place < 0 ? 0 : levels[row * signals.length + place]));
    this.contrasts = kinds
      .flatMap(([kind, count]) => range(count).map(() => kind))
      .map((kind, i) => ({ kind, rank: ranks[i], attack: rowAt(2 * i), real: rowAt(2 * i + 1) }));
    this.keep(
      criteria.map(({ text, ...rest }) => {
        const threshold = thresholdIn(text);
        if (!threshold) throw new Refusal(`This run has learned “${text}”, which this version cannot judge.`);
        return { ...threshold, ...rest };
      }),
    );
  }
}
