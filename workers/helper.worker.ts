// It computes a share of a language model's products and attention.
import { helper, type Letter } from '../src/compute/threads/member';
import { startWasm } from '../src/compute/wasm';

const receive = helper();
self.onmessage = ({ data }: MessageEvent<Letter>) => receive(data);
startWasm().then(() => self.postMessage('ready'), reportError);
