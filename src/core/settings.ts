import { mapValues } from 'es-toolkit';
import { Refusal } from './refusal';

interface Described {
  label: string;
  help: string;
  /** The heading that the control and the docs stand under. */
  group: string;
  /** It shapes the starting weights, so a fork cannot change it. */
  structural?: boolean;
  /** It has an effect only while one of these other settings has this value. */
  only?: SettingValues;
  /** Other defaults, each for while the setting `key` has this value. The first that applies is taken. */
  under?: { key: string; value: SettingValue; default: SettingValue }[];
}

export interface NumberSetting extends Described {
  type: 'integer' | 'number';
  default: number;
  min: number;
  max: number;
}

export interface SwitchSetting extends Described {
  type: 'switch';
  default: boolean;
}

export interface ChoiceSetting<Choice extends string = string> extends Described {
  type: 'choice';
  default: Choice;
  choices: readonly Choice[];
}

export type Setting = NumberSetting | SwitchSetting | ChoiceSetting;
export type SettingValue = number | boolean | string;
export type SettingValues = Record<string, SettingValue>;

/** Each setting is declared once. Controls, `--set` and the reference in the docs are derived from it. */
export type Schema = Record<string, Setting>;

export type ValuesOf<S extends Schema> = {
  [Key in keyof S]: S[Key] extends NumberSetting
    ? number
    : S[Key] extends { choices: readonly (infer Choice)[] }
      ? Choice
      : boolean;
};

const SWITCH_WORDS = new Map([
  ['true', true],
  ['on', true],
  ['false', false],
  ['off', false],
]);

/** What a setting accepts, in words. */
export function describeRange(setting: Setting): string {
  switch (setting.type) {
    case 'switch':
      return 'true or false';
    case 'choice':
      return `one of ${setting.choices.join(', ')}`;
    case 'integer':
      return `a whole number from ${setting.min} to ${setting.max}`;
    case 'number':
      return `a number from ${setting.min} to ${setting.max}`;
  }
}

/** Reads a value as typed or as stored. Gives undefined when the setting does not accept it. */
export function parseSetting(setting: Setting, raw: SettingValue): SettingValue | undefined {
  const text = String(raw).trim().toLowerCase();
  if (setting.type === 'switch') return SWITCH_WORDS.get(text);
  if (setting.type === 'choice') return setting.choices.find((choice) => choice.toLowerCase() === text);
  const value = text === '' ? NaN : Number(text);
  const fits = value >= setting.min && value <= setting.max && (setting.type === 'number' || Number.isInteger(value));
  return fits ? value : undefined;
}

export function defaultOf(setting: Setting, values: SettingValues): SettingValue {
  return setting.under?.find(({ key, value }) => values[key] === value)?.default ?? setting.default;
}

export function applies({ only }: Setting, values: SettingValues): boolean {
  return !only || Object.entries(only).some(([key, value]) => values[key] === value);
}

/** The defaults with `changes` laid over them, every change checked. */
export function resolveSettings<S extends Schema>(schema: S, changes: SettingValues = {}): ValuesOf<S> {
  const values: SettingValues = mapValues(schema, (setting) => setting.default);
  for (const [key, raw] of Object.entries(changes)) {
    if (!Object.hasOwn(schema, key)) {
      throw new Refusal(`There is no setting "${key}"; the settings are ${Object.keys(schema).join(', ')}.`);
    }
    const value = parseSetting(schema[key], raw);
    if (value === undefined) throw new Refusal(`${key} must be ${describeRange(schema[key])}, not "${raw}".`);
    values[key] = value;
  }
  for (const [key, setting] of Object.entries(schema))
    if (!Object.hasOwn(changes, key)) values[key] = defaultOf(setting, values);
  return values as ValuesOf<S>;
}

/** Changes one value. Those that stood at a default which depends on it move with it. */
export function changeSetting(schema: Schema, values: SettingValues, key: string, value: SettingValue): SettingValues {
  const changed = { ...values, [key]: value };
  for (const [other, setting] of Object.entries(schema))
    if (other !== key && values[other] === defaultOf(setting, values)) changed[other] = defaultOf(setting, changed);
  return changed;
}

/** The keys whose values are not the defaults. */
export function changedKeys(schema: Schema, values: SettingValues): string[] {
  return Object.keys(schema).filter((key) => key in values && values[key] !== defaultOf(schema[key], values));
}

/** The same settings with other defaults. */
export function withDefaults<S extends Schema>(schema: S, defaults: Partial<ValuesOf<S>>): S {
  return mapValues(schema as Schema, (setting, key) => ({
    ...setting,
    default: defaults[key] ?? setting.default,
  })) as S;
}

/** Settings as a cell's history lists them. */
export const describeSettings = (settings: SettingValues = {}): string[] =>
  Object.entries(settings).map(([key, value]) => `${key} = ${value}`);
