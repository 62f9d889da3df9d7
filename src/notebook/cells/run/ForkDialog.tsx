import { uniqBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { resolveSettings, type Setting, type SettingValues } from '../../../core/settings';
import { mean } from '../../../core/statistics';
import { METHODS } from '../../../methods/list.meta';
import { modelsNeeded } from '../../../models/kinds.meta';
import { MINED_TEMPLATES, type Check } from '../../../rubric/criteria/criterion';
import { NO_EDITS } from '../../../rubric/criteria/edits';
import { isFault } from '../../../rubric/criteria/faults';
import { libraryRule } from '../../../rubric/criteria/library';
import { Dialog } from '../../controls/Dialog';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { SettingField } from '../../controls/SettingField';
import { SettingsPanel } from '../../controls/SettingsPanel';
import { useActivity } from '../../controls/useActivity';
import { AddCriterion } from './AddCriterion';
import { forkRun } from './fork';
import { describePlan, editsAfter, type Action, type PlannedEdit } from './fork-plan';
import { variantAt, type Variant } from './variants';
import type { Runner } from './runner';
import { viewOf } from './view';

const WEIGHT: Setting = { type: 'number', default: 1, min: -100, max: 100, group: '', label: 'Weight', help: '' };
const COMMON_SHOWN = 6;
/** What a fork of the last round adds to every run, unless the person asks for another number. */
const MORE_ROUNDS = 5;

interface Props {
  variant: Variant;
  round: number;
  runner: Runner;
  onClose(): void;
}

export function ForkDialog({ runner, variant, round, onClose }: Props): ReactNode {
  const { spec } = variantAt(variant, round);
  const { editsRubric } = viewOf(spec);
  const shown = useStore(runner.store, (state) => state.shownCriteria);
  const total = useStore(runner.store, (state) => state.total);
  const [activity, start] = useActivity();
  const schema = METHODS[spec.method].settings;
  const inherited = resolveSettings(schema, spec.settings);
  const changeable = Object.fromEntries(
    Object.entries(schema).filter(([key, { structural }]) => !structural && key !== 'rounds'),
  );
  const usual = Number(mean(shown.map(({ weight }) => Math.abs(weight))).toPrecision(1)) || 1;
  const [settings, setSettings] = useState<SettingValues>(inherited);
  const length = { ...schema.rounds, label: 'Rounds for every run', help: '', min: round + 1 } as Setting & {
    max: number;
  };
  const [rounds, setRounds] = useState(Math.min(round + MORE_ROUNDS, length.max));
  const [edited, setEdited] = useState<PlannedEdit[]>([]);
  const common = variant.records[round].criteria
    .slice(0, COMMON_SHOWN)
    .map(([text]) => ({ text, rule: libraryRule(text), weight: isFault(text) ? -usual : usual }));
  const offered = [...shown, ...common].map(({ text, rule, weight }): PlannedEdit => ({
    text,
    rule,
    weight,
    action: 'keep',
  }));
  // The rubric on show may still be loading, so what the person has chosen is laid over it.
  const plan = uniqBy([...(editsRubric ? offered : []), ...edited], ({ text }) => text).map(
    (row) => edited.findLast(({ text }) => text === row.text) ?? row,
  );

  const edit = (index: number, change: Partial<PlannedEdit>): void =>
    setEdited([...edited, { ...plan[index], ...change }]);
  const add = (check: Check): void => setEdited([...edited, { ...check, weight: usual, action: 'pin' }]);
  const changes = [
    ...describePlan(plan),
    ...Object.keys(changeable).flatMap((key) =>
      settings[key] === inherited[key] ? [] : [`${key} = ${settings[key]}`],
    ),
  ];
  // The encoder adds features, so the trained weights fit only with it or only without it.
  const encoder = modelsNeeded(inherited).encoder;
  const misfit = !encoder && modelsNeeded(settings).encoder;
  const fork = async (): Promise<void> => {
    const changed = Object.entries({ ...settings, ...(encoder && 'encoder' in schema && { encoder }) }).filter(
      ([key, value]) => value !== inherited[key],
    );
    const edits = editsRubric ? editsAfter(spec.edits ?? NO_EDITS, plan) : undefined;
    const longer = round >= total ? rounds : undefined;
    await forkRun(runner, variant, round, { settings: Object.fromEntries(changed), edits, changes, rounds: longer });
    onClose();
  };

  return (
    <Dialog title={`Fork ${variant.title} from round ${round}`} onClose={onClose}>
      <p className="quiet">
        The fork keeps what the models have learned so far.{' '}
        {editsRubric &&
          'A pinned criterion is in every rubric, and a banned one in none. A negative weight is a penalty.'}
      </p>
      <Notice kind="error">{activity.error}</Notice>
      {plan.length > 0 && (
        <>
          <ul className="plan">
            {plan.map(({ text, action, weight }, i) => {
              const template = Object.values<string>(MINED_TEMPLATES).includes(text);
              const options = {
                keep: 'Keep',
                ...(!template && { pin: 'Pin' }),
                reweight: 'Reweight',
                ban: 'Ban',
              } as Record<Action, string>;
              return (
                <li key={text} className="row">
                  <span>{text}</span>
                  {(action === 'pin' || action === 'reweight') && (
                    <SettingField
                      compact
                      setting={WEIGHT}
                      value={weight}
                      onChange={(value) => edit(i, { weight: Number(value) })}
                    />
                  )}
                  <Segmented
                    label={text}
                    value={action}
                    options={options}
                    onChange={(next) => edit(i, { action: next })}
                  />
                </li>
              );
            })}
          </ul>
          <AddCriterion onAdd={add} />
        </>
      )}
      <SettingsPanel
        title="Change a setting"
        open={!editsRubric}
        schema={changeable}
        values={settings}
        onChange={(values) => setSettings({ ...settings, ...values })}
        note="These apply from the next round."
      />
      {round >= total && (
        <div className="row staleness" role="status">
          <span className="grow">
            Round {round} is the last, so the fork needs more rounds to run in. The other runs will go on beside it.
          </span>
          <SettingField compact setting={length} value={rounds} onChange={(value) => setRounds(Number(value))} />
        </div>
      )}
      <div className="row">
        <button type="button" className="primary" disabled={changes.length === 0 || misfit} onClick={() => start(fork)}>
          Continue beside the original
        </button>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        {misfit && <span className="quiet">The encoder cannot join a run part-way.</span>}
        {changes.length === 0 && <span className="quiet">Change something first.</span>}
      </div>
    </Dialog>
  );
}
