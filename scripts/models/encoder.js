// The sentence encoder. It is published as ONNX, so this needs nothing but Node.
import { download, HUB } from './hub.js';

export const ENCODER = 'Xenova/all-MiniLM-L6-v2';

/** Returns the folder that holds `<ENCODER>/`. */
export async function ensureEncoder() {
  await download(ENCODER, [
    'config.json',
    'tokenizer.json',
    'tokenizer_config.json',
    'special_tokens_map.json',
    'onnx/model_quantized.onnx',
    'onnx/model.onnx',
  ]);
  return HUB;
}
