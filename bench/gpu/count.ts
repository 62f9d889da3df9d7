// Loaded before a program, with `node --import`. It counts at Dawn's own API, and prints the counts last on standard error.
import { globals } from 'webgpu';
import { countGpuCalls } from '../../src/benchmark/gpu-calls';

Object.assign(globalThis, globals);
const { counts } = countGpuCalls();
process.on('exit', () => console.error(JSON.stringify(counts)));
