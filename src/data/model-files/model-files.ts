import { memoize, uniq } from 'es-toolkit';
import { z } from 'zod';
import type { Job } from '../../core/job';
import { PRECISIONS, type ModelChoice, type StoredModel } from '../../core/model-setup';
import { messageOf, Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import { readDecoderConfig, type DecoderConfig } from './decoder-config';
import { checksumOf, type FileCache } from '../catalog/download';
import { receive } from '../catalog/receive';
import { openSafetensors, type TensorSource } from './safetensors';

export const PUBLIC_HUB = 'https://huggingface.co/';

export interface ModelHost {
  /** A request to the hub, by a path below its address. */
  hub(path: string, init: RequestInit): Promise<Response>;
  store: FileCache & { remove(key: string): Promise<void> };
}

/** What a download would fetch. */
export interface ModelPlan extends ModelChoice {
  files: { path: string; bytes: number }[];
  /** Of a model to train, so that its cost can be told before its weights are fetched. */
  config?: DecoderConfig;
}

const WEIGHTS = 'model.safetensors';
const INDEX = `${WEIGHTS}.index.json`;
// A shard's name becomes part of a path and of an address, so it may not lead out of the model's folder.
const SHARDS = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) });

const weightsKind = ({ precision }: ModelChoice): string =>
  precision === 'safetensors' ? 'its weights as safetensors' : 'an ONNX export at that precision';

type Finder = (path: string) => Blob | undefined | Promise<Blob | undefined>;

/** The index of a model's shards. As in transformers, a single file of weights takes precedence. */
async function indexOf({ precision }: ModelChoice, find: Finder): Promise<Blob | undefined> {
  return precision === 'safetensors' && !(await find(WEIGHTS)) ? find(INDEX) : undefined;
}

async function shardsIn(index: Blob, { name }: ModelChoice): Promise<string[]> {
  const { data } = SHARDS.safeParse(await readJsonFile(index).catch(() => undefined));
  const shards = uniq(Object.values(data?.weight_map ?? {})).sort();
  if (shards.length === 0)
    throw new Refusal(`${name} cannot be used (${INDEX} does not list safetensors files in its own folder).`);
  return shards;
}

/** A model's files, and whether each must be there. Large ONNX models keep their weights in `_data` files. */
async function modelPaths(choice: ModelChoice, index?: Blob): Promise<[path: string, required: boolean][]> {
  const { precision } = choice;
  const single = precision === 'safetensors' ? WEIGHTS : `onnx/model${PRECISIONS[precision]}.onnx`;
  const weights = index ? [...(await shardsIn(index, choice)), INDEX] : [single];
  const required = ['config.json', 'tokenizer.json', 'tokenizer_config.json', ...weights];
  const parts = single === WEIGHTS ? [] : ['_data', '_data_1', '_data_2'].map((part) => single + part);
  const optional = ['generation_config.json', 'chat_template.jinja', ...parts];
  return [...required, ...optional].map((path) => [path, required.includes(path)]);
}

export const openWeights = ({ files }: StoredModel): Promise<TensorSource> =>
  openSafetensors(...Object.keys(files).flatMap((path) => (path.endsWith('.safetensors') ? files[path] : [])));

export async function readJsonFile(file: Blob): Promise<Record<string, unknown>> {
  // Node's Blob keeps a byte-order mark in its text, where a decoder drops it.
  return JSON.parse(new TextDecoder().decode(await file.arrayBuffer())) as Record<string, unknown>;
}

/** The shape of a model to train, from its `config.json`. */
export function decoderConfigOf(name: string, file: Blob): Promise<DecoderConfig> {
  return readJsonFile(file)
    .then(readDecoderConfig)
    .catch((error: unknown) => {
      throw new Refusal(`${name} cannot be trained (${messageOf(error)}).`);
    });
}

/** A static host answers a missing file with its index page, which must never be kept as a model. */
async function checkContent(path: string, file: Blob): Promise<void> {
  const head = await file.slice(0, 64).text();
  if (/^\s*<(!doctype|html)/i.test(head)) throw new Error(`${path} is a web page`);
  if (head.startsWith('version https://git-lfs')) throw new Error(`${path} is only a Git LFS pointer`);
  if (path.endsWith('.json'))
    await readJsonFile(file).catch(() => Promise.reject(new Error(`${path} is not valid JSON`)));
  if (path.endsWith('.safetensors')) await openSafetensors(file);
}

/** Checks a model's files and names it by their content: the small ones whole, the large ones by size and samples. */
export async function assembleModel(choice: ModelChoice, find: Finder): Promise<StoredModel> {
  const files: StoredModel['files'] = {};
  const samples: (string | Blob)[] = [];
  for (const [path, required] of await modelPaths(choice, await indexOf(choice, find))) {
    const file = await find(path);
    if (!file && required) throw new Refusal(`${choice.name} has no ${path}; it needs ${weightsKind(choice)}.`);
    if (!file) continue;
    await checkContent(path, file).catch((error: unknown) => {
      throw new Refusal(`${choice.name} cannot be used (${messageOf(error)}).`);
    });
    files[path] = file;
    const stride = Math.max(65_536, Math.ceil(file.size / 64));
    samples.push(path, String(file.size));
    for (let at = 0; at < file.size; at += stride) samples.push(file.slice(at, at + 65_536));
  }
  if (choice.precision === 'safetensors') await decoderConfigOf(choice.name, files['config.json']);
  return { ...choice, files, identity: await checksumOf(new Blob(samples)) };
}

const hubPath = ({ name }: ModelChoice, path: string): string => `${name}/resolve/main/${path}`;
const storeKey = ({ name, precision }: ModelChoice, path: string): string => `${name} ${precision} ${path}`;

/** Asks the hub for sizes, and for the configuration of a model to train. */
export async function planDownload(choice: ModelChoice, host: ModelHost, signal: AbortSignal): Promise<ModelPlan> {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(choice.name))
    throw new Refusal(`"${choice.name}" is not a model id such as owner/name.`);
  const ask = (path: string, method: string): Promise<Response> => {
    const init = { method, signal: AbortSignal.any([signal, AbortSignal.timeout(30_000)]) };
    return host.hub(hubPath(choice, path), init).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new Refusal(`The model hub cannot be reached (${messageOf(error)}); use a local folder instead.`);
    });
  };
  const head = memoize((path: string) => ask(path, 'HEAD'));
  const index = await indexOf(choice, async (path) =>
    (await head(path)).ok ? (path === INDEX ? (await ask(path, 'GET')).blob() : new Blob()) : undefined,
  );
  const sizes = (await modelPaths(choice, index)).map(async ([path, required]) => {
    const response = await head(path);
    if (response.ok) return [{ path, bytes: Number(response.headers.get('content-length')) }];
    if (!required && response.status < 429) return [];
    throw new Refusal(
      `The hub answered ${response.status} for ${path} of ${choice.name}; check the id, and that it has ${weightsKind(choice)}.`,
    );
  });
  const plan = { ...choice, files: (await Promise.all(sizes)).flat() };
  if (choice.precision !== 'safetensors') return plan;
  const config = await ask('config.json', 'GET');
  return { ...plan, config: await decoderConfigOf(choice.name, await config.blob()) };
}

export function planBytes({ files }: ModelPlan): number {
  return sum(files.map(({ bytes }) => bytes));
}

/** Nothing is stored until every file has arrived and been checked. */
export async function downloadModel(plan: ModelPlan, host: ModelHost, job: Job): Promise<StoredModel> {
  const total = planBytes(plan);
  const files = new Map<string, Blob>();
  let before = 0;
  for (const { path, bytes } of plan.files) {
    // Text may be sent compressed, so only the weights have a size to hold them to.
    const exact = !/\.(json|jinja)$/.test(path) && bytes > 0;
    try {
      const open = (signal: AbortSignal): Promise<Response> => host.hub(hubPath(plan, path), { signal });
      const file = await receive(open, job.signal, exact ? bytes : Infinity, (done) =>
        job.report({ done: before + Math.min(done, bytes), total }),
      );
      if (exact && file.size !== bytes) throw new Error('it ended early');
      files.set(path, file);
    } catch (error) {
      job.signal.throwIfAborted();
      throw new Refusal(
        `Could not fetch ${path} of ${plan.name} (${messageOf(error)}); try again, or use a local folder.`,
      );
    }
    before += bytes;
  }
  const model = await assembleModel({ name: plan.name, precision: plan.precision }, (path) => files.get(path));
  try {
    // An index goes before its shards, so that they can be removed. The configuration goes last, and marks the model as whole.
    for (const [path, file] of [...files].reverse()) await host.store.put(storeKey(plan, path), file);
  } catch (error) {
    await removeModel(plan, host).catch(() => {});
    return {
      ...model,
      warning: `${plan.name} could not be stored (${messageOf(error)}), so it must be downloaded again next time.`,
    };
  }
  return model;
}

const storedFinder =
  (choice: ModelChoice, { store }: ModelHost): Finder =>
  (path) =>
    store.get(storeKey(choice, path)).catch(() => undefined);

/** The model, if it has been downloaded. Makes no request. A damaged copy is removed. */
export async function storedModel(choice: ModelChoice, host: ModelHost): Promise<StoredModel | undefined> {
  const find = storedFinder(choice, host);
  if (!(await find('config.json'))) return undefined;
  return assembleModel(choice, find).catch(() => removeModel(choice, host).then(() => undefined));
}

export async function removeModel(choice: ModelChoice, host: ModelHost): Promise<void> {
  const index = await storedFinder(choice, host)(INDEX);
  const shards = index ? await shardsIn(index, choice).catch(() => []) : [];
  const others = (await modelPaths(choice)).map(([path]) => path);
  for (const path of [...others, ...shards, INDEX]) await host.store.remove(storeKey(choice, path));
}
