import { join } from 'node:path';
import { ENCODER, ensureEncoder } from '../scripts/models/index.js';
import { available } from './needs';

/** The sentence encoder's folder, fetched once; undefined where the hub cannot be reached. */
export async function encoderFolder(what: string) {
  const hub = await ensureEncoder().catch(() => undefined);
  return available(what, 'the sentence encoder from huggingface.co', hub !== undefined)
    ? join(hub, ENCODER)
    : undefined;
}
