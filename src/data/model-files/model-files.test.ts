import { expect, test } from 'vitest';
import { shardedFiles } from '../../../test/tiny-model';
import { createJob } from '../../core/job';
import { downloadModel, planBytes, planDownload, removeModel, storedModel } from './model-files';

const CHOICE = { name: 'owner/model', precision: 'q4' } as const;
const FILES = {
  'config.json': '{}',
  'tokenizer.json': '{}',
  'tokenizer_config.json': '{}',
  'onnx/model_q4.onnx': 'weights',
};

function hostOf(files) {
  const [stored, methods] = [new Map(), []];
  const hub = async (path, { method = 'GET' }) => {
    methods.push(method);
    const body = files[path.replace('owner/model/resolve/main/', '')];
    return body
      ? new Response(body, { headers: { 'content-length': String(body.length ?? body.size) } })
      : new Response('', { status: 404 });
  };
  const store = {
    get: async (key) => stored.get(key),
    put: async (key, file) => void stored.set(key, file),
    remove: async (key) => void stored.delete(key),
  };
  return { stored, methods, hub, store };
}
const fetchAll = async (host, job = createJob()) =>
  downloadModel(await planDownload(CHOICE, host, job.signal), host, job);

test('the size comes first, and a stored model is found with no request and can be removed', async () => {
  const host = hostOf(FILES);
  expect(planBytes(await planDownload(CHOICE, host, createJob().signal))).toBe(13);
  expect(new Set(host.methods)).toEqual(new Set(['HEAD']));
  const { identity } = await fetchAll(host);
  host.methods.length = 0;
  expect([(await storedModel(CHOICE, host))?.identity, host.methods]).toEqual([identity, []]);
  expect((await fetchAll(hostOf({ ...FILES, 'onnx/model_q4.onnx': 'others!' }))).identity).not.toBe(identity);
  await removeModel(CHOICE, host);
  expect(host.stored.size).toBe(0);
});

test.each([
  [{ 'onnx/model_q4.onnx': undefined }, /404 for onnx\/model_q4.onnx/],
  [{ 'onnx/model_q4.onnx': '<!DOCTYPE html>' }, /is a web page/],
  [{ 'tokenizer.json': '{"cut' }, /tokenizer.json is not valid JSON/],
])('with %j, nothing is stored', async (change, cause) => {
  const host = hostOf({ ...FILES, ...change });
  await expect(fetchAll(host)).rejects.toThrow(cause);
  expect(host.stored.size).toBe(0);
});

test('a cancelled download stores nothing, and a damaged copy is evicted', async () => {
  const [host, controller] = [hostOf(FILES), new AbortController()];
  await expect(
    fetchAll(
      host,
      createJob(({ done }) => void (done > 4 && controller.abort()), controller.signal),
    ),
  ).rejects.toMatchObject({ name: 'AbortError' });
  expect(host.stored.size).toBe(0);
  await fetchAll(host);
  host.stored.set('owner/model q4 config.json', new Blob(['{']));
  expect([await storedModel(CHOICE, host), host.stored.size]).toEqual([undefined, 0]);
});

test('a download that cannot be stored is still used, with a warning', async () => {
  const host = hostOf(FILES);
  host.store.put = () => Promise.reject(new Error('no room'));
  const { files, warning } = await fetchAll(host);
  expect([Object.keys(files), warning]).toEqual([Object.keys(FILES), expect.stringContaining('no room')]);
});

const TO_TRAIN = { name: 'owner/model', precision: 'safetensors' } as const;

test('a sharded model is sized, fetched, found again and removed whole', async () => {
  const [files, job] = [shardedFiles(), createJob()];
  const host = hostOf(files);
  const plan = await planDownload(TO_TRAIN, host, job.signal);
  expect(planBytes(plan)).toBe(new Blob(Object.values(files)).size);
  const { identity } = await downloadModel(plan, host, job);
  expect([(await storedModel(TO_TRAIN, host))?.identity, host.stored.size]).toEqual([identity, 6]);
  await removeModel(TO_TRAIN, host);
  expect(host.stored.size).toBe(0);
});

const indexWith = (path) => ({ 'model.safetensors.index.json': JSON.stringify({ weight_map: { x: path } }) });

test.each([
  [{ 'model-00002-of-00002.safetensors': undefined }, '404 for model-00002-of-00002.safetensors'],
  [indexWith('../other/model.safetensors'), 'does not list safetensors files in its own folder'],
  [indexWith('pytorch_model.bin'), 'does not list safetensors files in its own folder'],
  [{ 'model.safetensors.index.json': undefined }, '404 for model.safetensors of'],
])('a sharded model with %j is refused before its download', async (change, cause) => {
  const host = hostOf({ ...shardedFiles(), ...change });
  await expect(planDownload(TO_TRAIN, host, createJob().signal)).rejects.toThrow(cause);
});
