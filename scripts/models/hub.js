// Downloads from huggingface.co, into the layout that transformers.js reads as `env.localModelPath`.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CACHE, ensureFile } from './cache.js';

export const HUB = join(CACHE, 'hub');

async function save(url, path) {
  const response = await fetch(url).catch((error) => {
    const reason = error.cause?.code ?? error.message;
    const hint = /CERT|SIGNATURE/.test(reason) ? ' Behind a proxy, set NODE_EXTRA_CA_CERTS to its certificate.' : '';
    throw new Error(`Could not reach ${url} (${reason}).${hint}`, { cause: error });
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`${url} answered ${response.status}.`);
  }
  console.error(`Downloading ${url}`);
  await pipeline(response.body, createWriteStream(path));
}

/** Fetches those of a model's files that are missing, and returns the model's folder. */
export async function download(id, files) {
  for (const file of files) {
    await ensureFile(join(HUB, id, file), (path) => save(`https://huggingface.co/${id}/resolve/main/${file}`, path));
  }
  return join(HUB, id);
}
