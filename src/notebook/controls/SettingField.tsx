import { useId, useState, type ReactNode } from 'react';
import { MAX_SEED } from '../../core/seeds';
import { describeRange, parseSetting, type Setting, type SettingValue } from '../../core/settings';
import { Hint } from './Hint';

export const SEED_SETTING: Setting = {
  type: 'integer',
  default: 0,
  min: 0,
  max: MAX_SEED,
  group: 'Run',
  label: 'Seed',
  help: 'Decides the split and every random draw.',
};

interface Props {
  setting: Setting;
  value: SettingValue;
  onChange(value: SettingValue): void;
  /** Only the label and the control, on one line. */
  compact?: boolean;
}

/** A number takes effect on Enter or on leaving the field, and only if the setting accepts it. */
export function SettingField({ setting, value, onChange, compact }: Props): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const parsed = draft === undefined ? value : parseSetting(setting, draft);
  const commit = (): void => {
    if (parsed === undefined) return;
    setDraft(undefined);
    if (parsed !== value) onChange(parsed);
  };
  const common = { id, 'aria-describedby': `${id}-help` };

  return (
    <div className={`field ${setting.type} ${compact ? 'compact' : ''}`}>
      <label htmlFor={id}>{setting.label}</label>
      {setting.type === 'switch' ? (
        <input
          {...common}
          type="checkbox"
          role="switch"
          checked={value === true}
          onChange={(e) => onChange(e.target.checked)}
        />
      ) : setting.type === 'choice' ? (
        <select {...common} value={String(value)} onChange={(event) => onChange(event.target.value)}>
          {setting.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...common}
          inputMode="decimal"
          value={draft ?? String(value)}
          aria-invalid={parsed === undefined}
          onChange={(event) => setDraft(event.target.value)}
          onBlur={commit}
          onKeyDown={(event) => event.key === 'Enter' && commit()}
        />
      )}
      {compact && setting.help && <Hint>{setting.help}</Hint>}
      <small
        id={`${id}-help`}
        className={parsed === undefined ? 'invalid' : ''}
        hidden={compact && parsed !== undefined}
      >
        {parsed === undefined ? `Enter ${describeRange(setting)}.` : setting.help}
      </small>
    </div>
  );
}
