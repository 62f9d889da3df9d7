// The extractive reader as ONNX. It is exported here because mirrors of the hub may serve only its safetensors.
import { join } from 'node:path';
import { ensureFile } from './cache.js';
import { download, HUB } from './hub.js';
import { runPython } from './python.js';

export const READER = 'distilbert/distilbert-base-cased-distilled-squad';

/** Returns the folder that holds `<READER>/`, with transformers.js's `fp32` and `q8` files. */
export async function ensureReader() {
  const folder = await download(READER, ['config.json', 'tokenizer.json', 'tokenizer_config.json']);
  const full = await ensureFile(join(folder, 'onnx/model.onnx'), async (path) =>
    runPython('reader_to_onnx.py', [await download(READER, ['model.safetensors']), path]),
  );
  await ensureFile(join(folder, 'onnx/model_quantized.onnx'), (path) => runPython('quantize.py', ['q8', full, path]));
  return HUB;
}
