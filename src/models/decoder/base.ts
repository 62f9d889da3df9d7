import type { Job } from '../../core/job';
import type { StoredModel } from '../../core/model-setup';
import { messageOf, Refusal } from '../../core/refusal';
import { decoderConfigOf } from '../../data/model-files';
import { openSafetensors } from '../../data/safetensors';
import { Decoder } from './decoder';
import { Tokenizer } from './tokenizer';

/** A pretrained model on the back end. */
export interface Base {
  decoder: Decoder;
  tokenizer: Tokenizer;
}

export async function loadBase(model: StoredModel, trainedBlocks: number, job: Job): Promise<Base> {
  const config = await decoderConfigOf(model.name, model.files['config.json']);
  try {
    const tokenizer = await Tokenizer.load(model);
    const report = (done: number): Promise<void> => job.report({ done, total: config.layers, label: 'blocks loaded' });
    return {
      tokenizer,
      decoder: await Decoder.load(
        config,
        await openSafetensors(model.files['model.safetensors']),
        trainedBlocks,
        report,
      ),
    };
  } catch (error) {
    job.signal.throwIfAborted();
    throw new Refusal(`${model.name} cannot be trained (${messageOf(error)}).`);
  }
}

// One for a thread, as its back end is.
const loaded = new Map<string, { base: Promise<Base>; users: number }>();

/** Runs share a base. It stays loaded after its last user has released it, until another is asked for. */
export async function leaseBase(
  model: StoredModel,
  trainedBlocks: number,
  job: Job,
): Promise<Base & { release(): void }> {
  const key = `${model.identity} ${trainedBlocks}`;
  for (const [other, { base, users }] of loaded) {
    if (other === key || users > 0) continue;
    loaded.delete(other);
    (await base).decoder.dispose();
  }
  const entry = loaded.get(key) ?? { base: loadBase(model, trainedBlocks, job), users: 0 };
  loaded.set(key, entry);
  entry.users++;
  try {
    return { ...(await entry.base), release: () => void entry.users-- };
  } catch (error) {
    loaded.delete(key);
    throw error;
  }
}
