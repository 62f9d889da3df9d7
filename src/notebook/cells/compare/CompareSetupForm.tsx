import { Plus, SlidersHorizontal, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { changedKeys, resolveSettings } from '../../../core/settings';
import { POOL_SETTINGS } from '../../../methods/description';
import { METHODS } from '../../../methods/list';
import { MethodSelect, ownSettings } from '../../controls/MethodSelect';
import { SettingsPanel } from '../../controls/SettingsPanel';
import { changeComparison, useCompare, type CompareSetup } from '../../stores/compare';
import { CatalogLoader } from '../CatalogLoader';
import { POOL_TITLES } from '../pool/PoolDataCell';
import { settingsAmong } from './plan';

export function CompareSetupForm(): ReactNode {
  const { arms, shared, seeds, axes, target } = useCompare((state) => state.setup);
  const [editing, setEditing] = useState<number>();
  const schema = settingsAmong(arms);
  const edited = editing === undefined ? undefined : arms.at(editing);

  return (
    <>
      <div className="row">
        {arms.map(({ method, settings }, i) => {
          const changed = changedKeys(ownSettings(method), settings).length;
          return (
            <span key={i} className="arm">
              <MethodSelect
                label={`Method ${i + 1}`}
                value={method}
                onChange={(next) => changeComparison({ arms: arms.with(i, { method: next, settings: {} }) })}
              />
              {Object.keys(ownSettings(method)).length > 0 && (
                <button
                  type="button"
                  aria-label={`Settings of method ${i + 1}`}
                  aria-pressed={editing === i}
                  onClick={() => setEditing(editing === i ? undefined : i)}
                >
                  <SlidersHorizontal />
                  {changed > 0 && changed}
                </button>
              )}
              <button
                type="button"
                aria-label={`Remove method ${i + 1}`}
                disabled={arms.length === 1}
                onClick={() => changeComparison({ arms: arms.toSpliced(i, 1) })}
              >
                <X />
              </button>
            </span>
          );
        })}
        <button type="button" onClick={() => changeComparison({ arms: [...arms, { method: 'fixed', settings: {} }] })}>
          <Plus />
          Add a method
        </button>
      </div>
      {edited && editing !== undefined && (
        <SettingsPanel
          open
          title={`Method ${editing + 1}: ${METHODS[edited.method].title}`}
          schema={ownSettings(edited.method)}
          values={resolveSettings(ownSettings(edited.method), edited.settings)}
          onChange={(settings) => changeComparison({ arms: arms.with(editing, { ...edited, settings }) })}
          note="Add a method twice to compare two of its settings."
        />
      )}
      <div className="row wide">
        <label className="field compact">
          Seeds
          <input value={seeds} onChange={(event) => changeComparison({ seeds: event.target.value })} />
        </label>
        <label
          className="field compact"
          title="Freezes each trained reward, then has it judge another data set and teach a fresh policy there"
        >
          Then transfer to
          <select
            value={target}
            onChange={(event) => changeComparison({ target: event.target.value as CompareSetup['target'] })}
          >
            <option value="none">Nothing</option>
            {Object.entries(POOL_TITLES).map(([name, title]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {axes.map((axis, i) => (
          <span key={i} className="arm">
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
                  axes.length === 0
                    ? { key: 'policyKl', values: '0.01, 0.1, 1' }
                    : { key: 'groupSize', values: '4, 8' },
                ],
              })
            }
          >
            <Plus />
            Vary a setting
          </button>
        )}
      </div>
      {target !== 'none' && target !== 'starter' && <CatalogLoader name={target} />}
      <SettingsPanel
        title="Settings for all methods"
        schema={POOL_SETTINGS}
        values={shared}
        onChange={(values) => changeComparison({ shared: values })}
        note="The same policy, split, seeds and policy steps for each."
      />
    </>
  );
}
