// The entry of a worker thread that computes a share of a language model's products and attention.
import { parentPort } from 'node:worker_threads';
import { helper } from '../compute/threads/member';
import { startWasm } from '../compute/wasm';
import { locateWasm } from './compute-host';

await startWasm(locateWasm);
parentPort?.on('message', helper()).postMessage('ready');
