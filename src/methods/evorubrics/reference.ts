import { perObject } from '../../core/memo';
import { mean } from '../../core/statistics';
import type { Context } from '../../environments/answer-pool/context';
import type { Labels } from '../../environments/answer-pool/labels';
import { labelledTasks } from '../../environments/answer-pool/phases';
import type { Task } from '../../models/roles';
import type { Rubric } from '../../rubric/criteria/criterion';
import { asFault } from '../../rubric/criteria/faults';
import type { LibraryCheck } from '../../rubric/criteria/library';
import { obstacleTo } from '../../rubric/rules/applicability';
import { decisionOf, needsGroup } from '../../rubric/rules/rules';
import type { Group } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import type { EVORUBRICS_SETTINGS } from './description.meta';

const CRITERIA = 10;
const BEST_FROM = 0.75;
const checksOf = perObject((library: LibraryCheck[]) =>
  library
    .filter(({ rule }) => !needsGroup(rule))
    .map((check) => ({ check, fault: asFault(check), decide: decisionOf(check.rule) })),
);

/**
 * A training prompt's reference rubric: the criteria that its best answers meet more often than its others do,
 * with points in proportion to that lead. A guard that the best answers all pass and some other fails gets full points,
 * as an expert would not weigh a flagrant fault by how common it is.
 */
export function referenceRubric(pool: Group, labels: Labels, library: LibraryCheck[]): Rubric | undefined {
  const labelled = pool.answers.filter((answer) => labels.percentile(answer) !== null);
  const rankOf = (answer: Answer): number => labels.percentile(answer) ?? 0;
  // With pass or fail labels, many answers share the top rank, which then lies lower.
  const from = Math.min(BEST_FROM, Math.max(...labelled.map(rankOf)));
  const best = labelled.filter((answer) => rankOf(answer) >= from);
  const others = labelled.filter((answer) => !best.includes(answer));
  if (best.length === 0 || others.length === 0) return undefined;

  const readable = checksOf(library).filter(({ check }) => labelled.every((answer) => !obstacleTo(check.rule, answer)));
  const leads = readable.map(({ check, fault, decide }) => {
    const rate = (answers: Answer[]): number => mean(answers.map((answer) => Number(decide(answer, pool))));
    const [high, low] = [rate(best), rate(others)];
    return { check, fault, lead: (check.guard || check.blindGuard) && high === 1 && low < 1 ? 1 : high - low };
  });
  const criteria = leads
    .filter(({ lead }) => lead > 0)
    .sort((a, b) => b.lead - a.lead)
    .slice(0, CRITERIA)
    .map(({ check, fault, lead }) => ({
      text: (fault ?? check).text,
      rule: (fault ?? check).rule,
      weight: (fault ? -1 : 1) * Math.ceil(10 * lead),
    }));
  return criteria.length > 0 ? { criteria } : undefined;
}

/** Gives each task's reference: the person's rubric, else the row's, else one derived from its labels. Unsupervised, there is none. */
export function references(context: Context<typeof EVORUBRICS_SETTINGS>): (task: Task) => Rubric | undefined {
  const { settings, rubric, tasks, library, labelsOf } = context;
  if (!settings.supervised) return () => undefined;
  if (!rubric && !tasks.some((task) => task.rubric))
    labelledTasks(context, 'a reference rubric is derived from; give a rubric, or set supervised to false');
  // By pool and not by task, since the adversary changes a task's pool between rounds.
  const derived = new WeakMap<Group, Rubric | undefined>();
  function derivedFor(task: Task): Rubric | undefined {
    if (!derived.has(task.pool)) derived.set(task.pool, referenceRubric(task.pool, labelsOf(task), library));
    return derived.get(task.pool);
  }
  return (task) => rubric ?? task.rubric ?? derivedFor(task);
}
