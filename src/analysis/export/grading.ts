import { chunk } from 'es-toolkit';
import type { Job } from '../../core/job';
import type { PoolRow } from '../../data/pool';
import { rubricReward } from '../../environments/answer-pool/phases';
import type { Grades, Reward } from '../../environments/answer-pool/context';
import type { Verifier } from '../../models/roles';
import type { Rubric } from '../../rubric/criteria/criterion';
import { Group } from '../../rubric/text/group';
import { Answer, Prompt, type ReadingSettings } from '../../rubric/text/reading';

/** A reward that can leave the lab: one rubric, the rows' own, or a trained writer. */
export interface Grader {
  /** What it is, such as "the rubric mine.json". */
  name: string;
  reward: Reward;
  /** Whether it writes each rubric from a group's answers. */
  writes: boolean;
  /** Makes another verifier judge the writer's learned criteria too. */
  withLearned?(verifier: Verifier): Verifier;
  settings: ReadingSettings;
}

export type GradedRow = PoolRow & Pick<Grades, 'scores' | 'verdicts'> & { rubric: Rubric };

const ROWS_AT_ONCE = 64;

/** Grades each row by the rubric that it carries. */
export function rowGrader(name: string, verifier: Verifier, settings: ReadingSettings): Grader {
  const reward = rubricReward(
    { write: async (groups) => groups.map(({ task }) => task.rubric ?? { criteria: [] }) },
    verifier,
  );
  return { name, reward, writes: false, settings };
}

export function readGroup(row: PoolRow, settings: ReadingSettings): Group {
  const prompt = new Prompt(row.prompt, settings);
  return new Group(
    prompt,
    row.responses.map(({ text }) => new Answer(prompt, text)),
  );
}

/** A writer gives its likeliest rubric, so the same group always gets the same scores. It has none for a row with no answer. */
export async function gradeRows({ reward, writes, settings }: Grader, rows: PoolRow[], job: Job): Promise<GradedRow[]> {
  const graded: GradedRow[] = [];
  for (const batch of chunk(writes ? rows.filter(({ responses }) => responses.length > 0) : rows, ROWS_AT_ONCE)) {
    await job.report({ done: graded.length, total: rows.length });
    const groups = batch.map((row) => {
      const group = readGroup(row, settings);
      return { task: { id: 0, pool: group, rubric: row.rubric }, group };
    });
    const grades = await reward.grade(groups, await reward.write?.(groups));
    batch.forEach((row, i) => graded.push({ ...row, ...grades[i], rubric: grades[i].rubric ?? { criteria: [] } }));
  }
  return graded;
}
