import type { ReactNode } from 'react';
import { changedKeys, resolveSettings, type Schema, type SettingValues } from '../../core/settings';
import { SettingField } from './SettingField';

interface Props {
  title?: string;
  open?: boolean;
  schema: Schema;
  values: SettingValues;
  onChange(values: SettingValues): void;
  note: string;
}

export function SettingsPanel({ title = 'Settings', open, schema, values, onChange, note }: Props): ReactNode {
  const changed = changedKeys(schema, values);
  const groups = [...new Set(Object.values(schema).map(({ group }) => group))];
  return (
    <details className="drawer" open={open}>
      <summary>
        {title}
        {changed.length > 0 && <span className="tag">{changed.length} changed</span>}
      </summary>
      <div className="row spread">
        <p className="quiet">{note}</p>
        <button type="button" disabled={changed.length === 0} onClick={() => onChange(resolveSettings(schema))}>
          Restore the defaults
        </button>
      </div>
      {groups.map((group) => (
        <fieldset key={group} className="fields">
          <legend>{group}</legend>
          {Object.entries(schema)
            .filter(([, setting]) => setting.group === group)
            .map(([key, setting]) => (
              <SettingField
                key={key}
                setting={setting}
                value={values[key]}
                onChange={(value) => onChange({ ...values, [key]: value })}
              />
            ))}
        </fieldset>
      ))}
    </details>
  );
}
