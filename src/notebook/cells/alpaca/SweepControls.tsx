import type { ReactNode } from 'react';
import { count } from '../../../core/format';
import type { SettingValues } from '../../../core/settings';
import { TIE_RULE_NAMES, TIE_RULES, type TieRule } from '../../../methods/alpaca/description';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { TaskBar } from '../../controls/TaskBar';
import { useSweeps } from '../../stores/alpaca-sweeps';
import { useData } from '../../stores/data';
import type { Task } from '../../stores/task';

const RULE_LABELS = Object.fromEntries(
  TIE_RULE_NAMES.map((rule) => [rule, TIE_RULES[rule].label + (rule === 'goldFirst' ? ' (published)' : '')]),
) as Record<TieRule, string>;

interface Props {
  action: string;
  task: Task;
  onRun(): Promise<void>;
  rule: TieRule;
  onRule(rule: TieRule): void;
  /** The settings behind the figures on show, if there are any, and today's. */
  used?: SettingValues;
  current: SettingValues;
}

export function SweepControls({ action, task, onRun, rule, onRule, used, current }: Props): ReactNode {
  const seeds = useSweeps((state) => state.seeds);
  const loaded = useData((sets) => sets.alpaca?.loaded);
  const stale = used && Object.keys(current).some((key) => used[key] !== current[key]);
  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          void onRun();
        }}
      >
        <button className="primary" disabled={!loaded || task.cancel !== undefined}>
          {action}
        </button>
        <label className="field compact grow">
          Seeds
          <input value={seeds} onChange={(event) => useSweeps.setState({ seeds: event.target.value })} />
        </label>
        {used && <Segmented label="Tie rule" value={rule} options={RULE_LABELS} onChange={onRule} />}
      </form>
      <TaskBar task={task} describe={({ done, total }) => `${count(done)} of ${count(total)} runs`} />
      {stale && <Notice>Stale: the run’s settings have changed since these figures were computed.</Notice>}
    </>
  );
}
