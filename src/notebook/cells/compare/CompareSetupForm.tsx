import { Plus, SlidersHorizontal, X } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { changedKeys, resolveSettings } from '../../../core/settings';
import { DATA_NAMES, DATA_SETS, isPublic } from '../../../data/sources';
import { ENVIRONMENTS } from '../../../environments/list.meta';
import { environmentOf, METHOD_NAMES, METHODS } from '../../../methods/list.meta';
import { Hint } from '../../controls/Hint';
import { MethodSelect, particularSettings } from '../../controls/MethodSelect';
import { SeedsField } from '../../controls/SeedsField';
import { changedValues, SettingsPanel } from '../../controls/SettingsPanel';
import { CatalogLoader } from '../CatalogLoader';
import type { CompareCell } from './comparison';
import { settingsAmong } from './plan';
import type { CompareSpec } from './spec';

const FIRST_AXES = [
  { key: 'policyKl', values: '0.01, 0.1, 1' },
  { key: 'groupSize', values: '4, 8' },
];
const TARGETS = DATA_NAMES.filter((name) => DATA_SETS[name].kind === 'pool');

export const CompareSetupForm = memo(function CompareSetupForm({
  cell,
  spec,
}: {
  cell: CompareCell;
  spec: CompareSpec;
}): ReactNode {
  const { methods, shared, seeds, axes, target } = spec;
  const changeComparison = (change: Partial<CompareSpec>): void => cell.change(change);
  const family = environmentOf(methods[0].method);
  const common = ENVIRONMENTS[family].settings;
  const targetSet = TARGETS.find((name) => name === target);
  const [editing, setEditing] = useState<number>();
  const schema = settingsAmong(methods);
  const unused = METHOD_NAMES.find(
    (name) => environmentOf(name) === family && methods.every(({ method }) => method !== name),
  );
  const edited = editing === undefined ? undefined : methods.at(editing);

  return (
    <div className="stack advanced">
      <div className="row">
        {methods.map(({ method, settings, name }, i) => {
          const changed = changedKeys(particularSettings(method), settings).length;
          return (
            <span key={i} className="chip">
              <MethodSelect
                label={`Method ${i + 1}`}
                value={method}
                onChange={(next) => changeComparison({ methods: methods.with(i, { method: next, settings: {} }) })}
              />
              {Object.keys(particularSettings(method)).length > 0 && (
                <button
                  type="button"
                  aria-label={`Settings of method ${i + 1}`}
                  aria-pressed={editing === i}
                  onClick={() => setEditing(editing === i ? undefined : i)}
                >
                  <SlidersHorizontal />
                  {name && name !== METHODS[method].title ? name : changed > 0 && changed}
                </button>
              )}
              <button
                type="button"
                aria-label={`Remove method ${i + 1}`}
                disabled={methods.length === 1}
                onClick={() => changeComparison({ methods: methods.toSpliced(i, 1) })}
              >
                <X />
              </button>
            </span>
          );
        })}
        <button
          type="button"
          onClick={() =>
            changeComparison({
              methods: [...methods, { method: unused ?? methods[0].method, settings: {} }],
            })
          }
        >
          <Plus />
          Add a method
        </button>
      </div>
      {edited && editing !== undefined && (
        <SettingsPanel
          open
          title={`Method ${editing + 1}: ${METHODS[edited.method].title}`}
          schema={particularSettings(edited.method)}
          values={resolveSettings(METHODS[edited.method].settings, { ...shared, ...edited.settings })}
          onChange={(values) =>
            changeComparison({
              methods: methods.with(editing, {
                method: edited.method,
                settings: changedValues(particularSettings(edited.method), values),
              }),
            })
          }
          note="Add a method twice to compare two of its settings."
        />
      )}
      <div className="row wide">
        <SeedsField value={seeds} onChange={(typed) => changeComparison({ seeds: typed })} />
        {family === 'pool' && (
          <span className="field compact">
            <label className="field compact">
              Then transfer to
              <select value={target} onChange={(event) => changeComparison({ target: event.target.value })}>
                <option value="none">Nothing</option>
                {TARGETS.map((name) => (
                  <option key={name} value={name}>
                    {DATA_SETS[name].title}
                  </option>
                ))}
              </select>
            </label>
            <Hint>Each trained reward is frozen, and then scores another data set and trains a new policy on it.</Hint>
          </span>
        )}
        {axes.map((axis, i) => (
          <span key={i} className="chip">
            <select
              aria-label={`Grid setting ${i + 1}`}
              value={axis.key}
              onChange={(event) => changeComparison({ axes: axes.with(i, { key: event.target.value, values: '' }) })}
            >
              {Object.keys(schema).map((key) => (
                <option key={key}>{key}</option>
              ))}
            </select>
            <input
              aria-label={`Grid values ${i + 1}`}
              placeholder="Values, with commas"
              value={axis.values}
              onChange={(event) => changeComparison({ axes: axes.with(i, { ...axis, values: event.target.value }) })}
            />
            <button
              type="button"
              aria-label={`Remove grid setting ${i + 1}`}
              onClick={() => changeComparison({ axes: axes.toSpliced(i, 1) })}
            >
              <X />
            </button>
          </span>
        ))}
        {axes.length < 2 && (
          <button
            type="button"
            onClick={() =>
              changeComparison({
                axes: [
                  ...axes,
                  family === 'agent' ? { key: Object.keys(schema)[axes.length], values: '' } : FIRST_AXES[axes.length],
                ],
              })
            }
          >
            <Plus />
            Vary a setting
          </button>
        )}
      </div>
      {targetSet && isPublic(targetSet) && <CatalogLoader name={targetSet} />}
      <SettingsPanel
        title="Settings for all methods"
        schema={common}
        values={resolveSettings(common, shared)}
        onChange={(values) => changeComparison({ shared: changedValues(common, values) })}
        note="Every method gets the same policy, data split, seeds and number of policy steps."
      />
    </div>
  );
});
