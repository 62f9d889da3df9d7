import type { ReactNode } from 'react';
import type { Schema } from '../../core/settings';
import { POOL_SETTINGS } from '../../methods/description';
import { METHOD_NAMES, METHODS, type MethodName } from '../../methods/list';

/** A method's settings, less those that all methods share. */
export function ownSettings(method: MethodName): Schema {
  return Object.fromEntries(Object.entries(METHODS[method].settings).filter(([key]) => !(key in POOL_SETTINGS)));
}

export function MethodSelect({
  label,
  value,
  onChange,
}: {
  label: string;
  value: MethodName;
  onChange(method: MethodName): void;
}): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value as MethodName)}>
      {METHOD_NAMES.map((name) => (
        <option key={name} value={name}>
          {METHODS[name].title}
        </option>
      ))}
    </select>
  );
}
