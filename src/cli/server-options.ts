// The options that name a model server, and say how its judge is asked.
import { Option } from 'commander';
import { kebabCase, pickBy, uniqBy } from 'es-toolkit';
import { readFileSync } from 'node:fs';
import { judgePromptProblem, STYLE_SETTINGS } from '../core/judge-style';
import { judgingOf, SERVER_SETTINGS, type Endpoint, type Judging, type ServerSetup } from '../core/model-setup';
import { messageOf, Refusal } from '../core/refusal';
import { cleanAddress } from '../core/server-address';
import { presetNamed, PRESETS } from '../core/server-presets';
import { resolveSettings, type SettingValues } from '../core/settings';

export type ServerOptions = {
  server?: string;
  model?: string;
  judgePrompt?: string;
  voter?: string | string[];
} & Partial<Record<keyof typeof SERVER_SETTINGS, string>>;

const KEY_VARIABLE = 'RUBRIC_LAB_API_KEY';
const PRESET_NAMES = Object.keys(PRESETS).filter((name) => PRESETS[name].address);

export function serverOptions(): Option[] {
  return [
    new Option(
      '--server <address|name>',
      `an OpenAI-compatible API, or one of ${PRESET_NAMES.join(', ')}; its key is read from ${KEY_VARIABLE}, or first from a named provider’s own variable`,
    ),
    new Option(
      '--model <name>',
      'the model on that server (default: a small model of the provider, or the only one served)',
    ),
    new Option('--judge-prompt <file>', 'your own judge prompt, with {prompt}, {answer} and {criterion}'),
    new Option(
      '--voter <model[@server]>',
      `add a judge to a vote; may be repeated. On another server, its key is read from ${KEY_VARIABLE}_2, _3 and so on`,
    ).argParser((voter: string, earlier: string[] = []) => [...earlier, voter]),
    ...Object.entries(SERVER_SETTINGS).map(([key, setting]) => {
      const [flag, about] = [`--${kebabCase(key)}`, `${setting.label}. ${setting.help}`];
      if (setting.type === 'switch') return new Option(flag, about);
      if (setting.type !== 'choice') return new Option(`${flag} <number>`, `${about} (default: ${setting.default})`);
      return new Option(`${flag} <name>`, `${about} (${setting.choices.join(', ')}; default: ${setting.default})`);
    }),
  ];
}

export function judgePromptOf({ judgePrompt: path }: ServerOptions): string | undefined {
  if (path === undefined) return undefined;
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new Refusal(`--judge-prompt takes a text file (${messageOf(error)}).`);
  }
  // Windows' tools write UTF-16 and their own line ends, which must give the same prompt and so the same cache.
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replaceAll('\r\n', '\n').trim();
  const problem = !text
    ? 'The judge prompt is empty.'
    : /[\0\ufffd]/.test(text)
      ? 'The judge prompt is not plain text in UTF-8.'
      : judgePromptProblem(text);
  if (problem) throw new Refusal(`${path}: ${problem}`);
  return text;
}

/** A provider's own variable is read only when the provider is named, so its key goes nowhere else. */
function endpointOf(server: string, model: string | undefined, variable: string): Endpoint {
  const preset = presetNamed(server);
  if (preset?.example) throw new Refusal(`Give ${preset.title} by its address, such as ${preset.example}.`);
  const address = preset?.address ?? cleanAddress(server);
  if (!address)
    throw new Refusal(
      `The server’s address must start with http:// or https://, or be one of ${PRESET_NAMES.join(', ')}.`,
    );
  const key = (preset?.keyVariable && process.env[preset.keyVariable]) || process.env[variable] || '';
  return { address, model: model || preset?.model || '', key };
}

function votersOf({ voter = [] }: ServerOptions, first: Endpoint): Endpoint[] {
  const voters = [voter].flat().map((named, i) => {
    // A model's own name may hold an @.
    const [, model, server] = /^(.*?)@(https?:\/\/.*|[^@]*)$/i.exec(named) ?? [];
    if (!server || !(presetNamed(server) ?? cleanAddress(server))) return { ...first, model: named };
    const voter = endpointOf(server, model, `${KEY_VARIABLE}_${i + 2}`);
    return voter.address === first.address ? { ...voter, key: voter.key || first.key } : voter;
  });
  if (voters.some(({ model }) => !model)) throw new Refusal('--voter needs a model’s name.');
  if (uniqBy([first, ...voters], ({ address, model }) => `${address} ${model}`).length <= voters.length)
    throw new Refusal('--voter names the same judge twice, which would only repeat its verdicts.');
  return voters;
}

export function serverSetup(options: ServerOptions): ServerSetup {
  if (!options.server) throw new Refusal('This needs a model server; name it with --server and --model.');
  const settings = resolveSettings(
    SERVER_SETTINGS,
    pickBy(options, (value, key) => key in SERVER_SETTINGS && value !== undefined) as SettingValues,
  );
  const first = endpointOf(options.server, options.model, KEY_VARIABLE);
  const voters = votersOf(options, first);
  if (options.vote && voters.length === 0) throw new Refusal('--vote needs more judges; name each with --voter.');
  return { ...settings, ...first, judgePrompt: judgePromptOf(options), voters };
}

/** For an estimate, which needs no server. */
export const judgingIn = (options: ServerOptions): Judging | undefined =>
  judgingOf(serverSetup({ ...options, server: options.server ?? 'http://unnamed.invalid' }));

/** A local judge's verdict is read from one token's probabilities, so it has no use for these. */
export function refuseServerOnly(options: ServerOptions): void {
  const given = [...Object.keys(STYLE_SETTINGS), 'voter'].find((key) => options[key as keyof ServerOptions]);
  if (given) throw new Refusal(`--${kebabCase(given)} is for a judge on a server, not a local one.`);
}
