import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threaded from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import { Refusal } from '../core/refusal';
import * as tf from './tf';

/** Turns the address that the bundler gave a WebAssembly file into one that this host can load. */
export type WasmLocator = (url: string) => string;

export async function startWasm(locate: WasmLocator = (url) => url): Promise<void> {
  if (!tf.engine().registry.wasm) {
    setWasmPaths({
      'tfjs-backend-wasm.wasm': locate(plain),
      'tfjs-backend-wasm-simd.wasm': locate(simd),
      'tfjs-backend-wasm-threaded-simd.wasm': locate(threaded),
    });
    // Threads start wherever a host sends isolation headers, crash in a minified build, and gain nothing at this size.
    tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  }
  if (!(await tf.setBackend('wasm'))) throw new Refusal('The WebAssembly back end could not be loaded.');
}
