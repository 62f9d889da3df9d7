import { Refusal } from './refusal';

interface Described {
  label: string;
  help: string;
  /** The heading that the control and the docs stand under. */
  group: string;
  /** It shapes the starting weights, so a fork cannot change it. */
  structural?: boolean;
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

/** The defaults with `changes` laid over them, every change checked. */
export function resolveSettings<S extends Schema>(schema: S, changes: SettingValues = {}): ValuesOf<S> {
  const values: SettingValues = Object.fromEntries(Object.entries(schema).map(([key, s]) => [key, s.default]));
  for (const [key, raw] of Object.entries(changes)) {
    if (!Object.hasOwn(schema, key)) {
      throw new Refusal(`There is no setting "${key}"; the settings are ${Object.keys(schema).join(', ')}.`);
    }
    const value = parseSetting(schema[key], raw);
    if (value === undefined) throw new Refusal(`${key} must be ${describeRange(schema[key])}, not "${raw}".`);
    values[key] = value;
  }
  return values as ValuesOf<S>;
}

/** The keys whose values are not the defaults. */
export function changedKeys(schema: Schema, values: SettingValues): string[] {
  return Object.keys(schema).filter((key) => key in values && values[key] !== schema[key].default);
}

/** The same settings with other defaults. */
export function withDefaults<S extends Schema>(schema: S, defaults: Partial<ValuesOf<S>>): S {
  return Object.fromEntries(
    Object.entries(schema).map(([key, setting]) => [key, { ...setting, default: defaults[key] ?? setting.default }]),
  ) as S;
}
