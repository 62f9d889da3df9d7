// The published instruct model, from which both the ONNX and the GGUF files are made.
import { download } from './hub.js';

export const LANGUAGE_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/** Everything but the weights. The chat template is in tokenizer_config.json. */
export const ensureSettings = () =>
  download(LANGUAGE_MODEL, [
    'config.json',
    'generation_config.json',
    'tokenizer.json',
    'tokenizer_config.json',
    'special_tokens_map.json',
  ]);

export async function ensureWeights() {
  await ensureSettings();
  return download(LANGUAGE_MODEL, ['model.safetensors']);
}
