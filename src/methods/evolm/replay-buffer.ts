import type { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import type { ValuesOf } from '../../core/settings';
import type { Sampled, Task } from '../../models/roles';
import type { Memory } from '../../models/run-state';
import { Answer } from '../../rubric/text/reading';
import type { EVOLM_SETTINGS } from './description.meta';

/** An answer that the policy once gave. */
export interface PastAnswer {
  step: number;
  task: number;
  /** Its place in the task's pool, or its text if it has no lasting one. */
  answer: number | string;
}

/**
 * The entries to draw an older answer from. Age is counted from the newest entry. If the window is empty, it widens to
 * those of half the least age, then to the older half, then to all.
 */
export function ageWindow(buffer: PastAnswer[], minAge: number, maxAge: number): PastAnswer[] {
  const newest = buffer[buffer.length - 1].step;
  const aged = (least: number, most: number): PastAnswer[] =>
    buffer.filter(({ step }) => newest - step >= least && newest - step <= most);
  const olderHalf = buffer[0].step < newest ? buffer.slice(0, Math.max(1, buffer.length >> 1)) : [];
  return (
    [aged(minAge, maxAge), aged(Math.max(1, Math.floor(minAge / 2)), Infinity), olderHalf].find(
      ({ length }) => length > 0,
    ) ?? buffer
  );
}

/** An older answer to a task, with its age in steps. */
export interface Replay {
  task: Task;
  older: Answer;
  age: number;
}

/** The policy's past answers, first in, first out. */
export class ReplayBuffer implements Memory {
  private answers: PastAnswer[] = [];
  private readonly tasks: Map<number, Task>;

  constructor(
    tasks: Task[],
    private readonly settings: ValuesOf<typeof EVOLM_SETTINGS>,
  ) {
    if (settings.minAge > settings.maxAge) throw new Refusal('minAge must not be above maxAge.');
    this.tasks = new Map(tasks.map((task) => [task.id, task]));
  }

  /** Keeps the first answer of each group. */
  add(groups: Sampled[], step: number): void {
    const added = groups.map(({ task, group }) => {
      const place = (task.pool.base ?? task.pool).answers.indexOf(group.answers[0]);
      return { step, task: task.id, answer: place < 0 ? group.answers[0].text : place };
    });
    this.answers = [...this.answers, ...added].slice(-this.settings.bufferSize);
  }

  /** Uniformly from the window of ages, one for a prompt. An answer can be gone from its pool after a fork. */
  draw(random: Random): Replay[] {
    const {
      answers,
      settings: { minAge, maxAge, batch },
    } = this;
    const drawn = new Map(random.sample(ageWindow(answers, minAge, maxAge), batch).map((past) => [past.task, past]));
    return [...drawn.values()].flatMap(({ step, task: id, answer }) => {
      const task = this.tasks.get(id);
      const older =
        task && (typeof answer === 'string' ? new Answer(task.pool.prompt, answer, answer) : task.pool.answers[answer]);
      return task && older ? { task, older, age: answers[answers.length - 1].step - step } : [];
    });
  }

  save(): PastAnswer[] {
    return this.answers;
  }

  load(saved: unknown): void {
    this.answers = saved as PastAnswer[];
  }
}
