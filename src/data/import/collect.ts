import { count } from '../../core/format';
import { LIMITS } from '../../core/limits';
import type { Pool, PoolRow } from '../pool';
import { poolComparisons, type Comparison } from '../preference-pairs';
import type { Entry } from './entries';

/** Gathers entries by prompt. Apart, one prompt could land on both sides of the split. */
export class Collector {
  answers = 0;
  private entries = 0;
  private readonly rows = new Map<string, PoolRow>();
  private readonly comparisons: Comparison[] = [];
  private readonly compared = new Map<string, Set<string>>();

  /** Throws the reason why an entry cannot join the earlier ones. */
  add(entry: Entry): void {
    const { prompt, messages, rubric } = entry;
    const row = this.rows.get(prompt) ?? { prompt, ...(messages && { messages }), responses: [] };
    if (row.rubric && rubric && JSON.stringify(row.rubric) !== JSON.stringify(rubric))
      throw new Error('an earlier row gives the same prompt another rubric');

    const texts = this.compared.get(prompt) ?? new Set();
    const added = 'responses' in entry ? entry.responses : entry.answers.filter((text) => !texts.has(text));
    if (row.responses.length + texts.size + added.length > LIMITS.answersAPrompt)
      throw new Error(`a prompt takes at most ${count(LIMITS.answersAPrompt)} answers`);
    if ('responses' in entry) row.responses.push(...entry.responses);
    else {
      this.compared.set(prompt, texts.add(entry.answers[0]).add(entry.answers[1]));
      this.comparisons.push(entry);
    }
    row.rubric ??= rubric;
    this.rows.set(prompt, row);
    this.answers += added.length;
    this.entries++;
  }

  finish(): Pick<Pool, 'rows' | 'notes'> {
    const { rows, notes } = poolComparisons(this.comparisons);
    for (const { prompt, responses, pairs } of rows) Object.assign(this.rows.get(prompt) ?? {}, { responses, pairs });
    const joined = this.entries - this.rows.size;
    if (joined > 0) notes.unshift(`Rows that repeat a prompt, joined to its first row: ${joined}.`);
    return { rows: [...this.rows.values()], notes };
  }
}
