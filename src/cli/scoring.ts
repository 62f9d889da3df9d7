import { SCORING_METRICS } from '../core/agent-metrics';
import { count, counted, percent } from '../core/format';
import { meanOfPresent } from '../core/statistics';
import type { RunReport } from '../engine/run-seeds';
import { againstShorter } from '../methods/adarubric/against-shorter.meta';
import { whyNoPairs } from '../methods/adarubric/no-pairs.meta';
import { hadWeakJudge, WEAK_CAVEAT } from '../models/llm/judge-test/result.meta';
import { table } from './output';

const RUBRICS_SHOWN = 3;

/** What `run adarubric` prints for trajectories. Scoring draws nothing at random, so the first seed stands for all. */
export function scoringReport({ data, seconds, settings, runs: [{ rounds, scoring }] }: RunReport): string {
  const { rubrics = [], scored = [], funnel = [] } = scoring ?? {};
  const figures = Object.entries(SCORING_METRICS).flatMap(([name, help]) => {
    const value = rounds[0][name];
    const text = name === 'pairs' ? count(value ?? 0) : value?.toFixed(3);
    return text === undefined ? [] : `${name.padEnd(14)}${text.padStart(7)}   ${help}`;
  });
  const rubricTables = rubrics.slice(0, RUBRICS_SHOWN).map(({ title, origin, dimensions }, place) => {
    const trajectories = scored.filter(({ rubric }) => rubric === place);
    const meanOf = (name: string): string =>
      meanOfPresent(trajectories.map((one) => one.dimensions[name] ?? null))?.toFixed(2) ?? '–';
    return table([
      [`${title} (${origin}; ${counted(trajectories.length, 'trajectory')})`, 'weight', 'mean'],
      ...dimensions.map(({ name, weight }) => [name, percent(weight, 0), meanOf(name)]),
    ]);
  });
  const failure = scored.find(({ problem }) => problem !== null);
  return [
    `AdaRubric on ${data.title}, computed here in ${seconds.toFixed(1)} s.`,
    ...(hadWeakJudge(rounds[0]) ? [WEAK_CAVEAT] : []),
    figures.join('\n'),
    ...[againstShorter(rounds[0]) ?? []].flat(),
    ...rubricTables,
    table([
      ['Filter', 'left'],
      ['Scored', count(scored.filter(({ score }) => score !== null).length)],
      ...funnel.map(({ filter, survivors }) => [filter, count(survivors)]),
    ]),
    ...(failure ? [`${failure.id} is the first that was left unscored: ${failure.problem}.`] : []),
    (scoring && whyNoPairs(scoring, settings)) ?? '--pairs FILE saves the pairs, with their prompts and messages.',
    '--json gives every rubric, score and pair.',
  ].join('\n\n');
}
