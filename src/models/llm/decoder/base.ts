import type { Job } from '../../../core/job';
import { recent } from '../../../core/memo';
import type { StoredModel } from '../../../core/model-setup';
import { messageOf, Refusal } from '../../../core/refusal';
import { decoderConfigOf, openWeights } from '../../../data/model-files/model-files';
import { Decoder } from './decoder';
import { Tokenizer } from './tokenizer';

const unusable = ({ name }: StoredModel, error: unknown): Refusal =>
  new Refusal(`${name} cannot be trained (${messageOf(error)}).`);

const tokenizers = recent<Tokenizer>(1);

export function tokenizerOf(model: StoredModel): Promise<Tokenizer> {
  return tokenizers(model.identity, () => Tokenizer.load(model)).catch((error: unknown) => {
    throw unusable(model, error);
  });
}

export async function loadDecoder(model: StoredModel, trainedBlocks: number, job: Job): Promise<Decoder> {
  const config = await decoderConfigOf(model.name, model.files['config.json']);
  const report = (done: number): Promise<void> => job.report({ done, total: config.layers, label: 'blocks loaded' });
  try {
    return await Decoder.load(config, await openWeights(model), trainedBlocks, report);
  } catch (error) {
    job.signal.throwIfAborted();
    throw unusable(model, error);
  }
}

// One for a thread, as its back end is.
const loaded = new Map<string, { decoder: Promise<Decoder>; users: number }>();

export async function unloadIdleDecoders(): Promise<void> {
  for (const [key, { decoder, users }] of loaded) {
    if (users > 0) continue;
    loaded.delete(key);
    (await decoder).dispose();
  }
}

/** Runs share a decoder, and hold it only while they compute. It stays loaded until another is needed. */
export async function withDecoder<Result>(
  model: StoredModel,
  trainedBlocks: number,
  job: Job,
  use: (decoder: Decoder) => Promise<Result>,
): Promise<Result> {
  const key = `${model.identity} ${trainedBlocks}`;
  const entry = loaded.get(key) ?? {
    decoder: unloadIdleDecoders().then(() => loadDecoder(model, trainedBlocks, job)),
    users: 0,
  };
  loaded.set(key, entry);
  entry.users++;
  try {
    const decoder = await entry.decoder.catch((error: unknown) => {
      loaded.delete(key);
      throw error;
    });
    return await use(decoder);
  } finally {
    entry.users--;
  }
}
