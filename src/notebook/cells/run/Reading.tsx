import type { ReactNode } from 'react';
import { METHODS } from '../../../methods/list.meta';
import { hadWeakJudge } from '../../../models/llm/judge-test/result.meta';
import { WeakJudgeMark } from '../../controls/WeakJudge';
import type { Charted } from './RunCharts';
import { viewOf, type Finding } from './view';

function findingsOf({ spec, records, seeds = [] }: Charted, cursor: number): Finding[] {
  return [records, ...seeds].flatMap((run) =>
    run[cursor] ? viewOf(spec).diagnose({ criteria: [], ...run[0] }, { criteria: [], ...run[cursor] }) : [],
  );
}

/** How many seeds stand behind a finding. */
export function SeedTag({ run, cursor }: { run: Charted; cursor: number }): ReactNode {
  const [own, ...others] = findingsOf(run, cursor);
  if (!own || cursor === 0) return null;
  const alike = 1 + others.filter(({ headline }) => headline === own.headline).length;
  return others.length === 0 ? (
    <span className="tag quoted" title="A seed decides the split and every draw, and another may end differently.">
      One seed only
    </span>
  ) : (
    <span className="tag" title={`The sentence, the events and the picture are of seed ${run.spec.seed}.`}>
      This finding in {alike} of {others.length + 1} seeds
    </span>
  );
}

/** A run's state in words. Before training, it also says what the method is. */
export function Reading({ run, cursor }: { run: Charted; cursor: number }): ReactNode {
  const finding = findingsOf({ ...run, seeds: [] }, cursor).at(0);
  const { rubric, method } = run.spec;
  const summary = rubric
    ? `It has a rubric of its own, with ${rubric.criteria.length} criteria.`
    : METHODS[method].summary;
  return (
    <p className={`diagnosis ${finding?.tone ?? ''}`} data-testid="finding">
      <WeakJudgeMark shown={hadWeakJudge(run.records[cursor]?.metrics)} />
      {finding && <b>{finding.headline}</b>} {finding?.detail} {cursor === 0 && summary}
    </p>
  );
}
