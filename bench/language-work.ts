// One side of the language benchmark. Each runs in a process of its own, so that its peak memory is its own.
import type { Tensor } from '@huggingface/transformers';
import { minBy, range } from 'es-toolkit';
import { openNodeBackend } from '../src/cli/compute-host';
import { obtainModel } from '../src/cli/model-host';
import { nodeThreads } from '../src/cli/threads';
import { Team, type SharedOperation } from '../src/compute/threads/team';
import { createJob } from '../src/core/job';
import { Random } from '../src/core/random';
import type { LoraShape } from '../src/data/model-files/peft';
import { loadDecoder, tokenizerOf } from '../src/models/llm/decoder/base';
import { generate, type Draw } from '../src/models/llm/decoder/generate';
import { Adapter } from '../src/models/llm/decoder/lora';
import { freeText } from '../src/models/policies/llm.kind';
import { trainAdapter } from '../src/models/llm/decoder/train';
import { loadLibrary } from '../src/models/llm/transformers';

export interface Work extends LoraShape {
  folder: string;
  prompts: string[];
  groupSize: number;
  /** Every answer is exactly this long. */
  tokens: number;
  kl: number;
}

export interface Time {
  seconds: number;
  /** Of all threads, waiting in a loop included. */
  cpuSeconds: number;
  /** The seconds in each kind of operation that the threads share, with its copies and waits. */
  kernels?: Record<string, number>;
}

export interface Timing {
  backend?: string;
  /** One group, and a whole step. */
  sampling: Time;
  step?: Time;
  bytes: number;
}

type Device = 'cpu' | 'wasm' | 'webgpu';

let kernels: Record<string, number> = {};

function timeKernels(): void {
  const { divide } = Team.prototype;
  Team.prototype.divide = function (...division) {
    const operation = divide.apply(this, division);
    return { ...operation, apply: timedAs(operation.apply) };
  };
}

const timedAs =
  (apply: SharedOperation['apply']): SharedOperation['apply'] =>
  (shape, ...inputs) => {
    const [started, kind] = [performance.now(), inputs.length === 1 ? 'products' : 'attention'];
    const result = apply(shape, ...inputs);
    kernels[kind] = (kernels[kind] ?? 0) + (performance.now() - started) / 1000;
    return result;
  };

/** The faster of two runs, so that neither side is charged for warming up. */
async function timed(work: () => Promise<unknown>): Promise<Time> {
  const times: Time[] = [];
  while (times.length < 2) {
    kernels = {};
    const [started, used] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(used);
    times.push({ seconds: (performance.now() - started) / 1000, cpuSeconds: (user + system) / 1e6, kernels });
  }
  return minBy(times, ({ seconds }) => seconds) as Time;
}

async function ours(work: Work): Promise<Omit<Timing, 'bytes'>> {
  const { folder, prompts, groupSize, tokens, kl, trainedBlocks } = work;
  const backend = await openNodeBackend('auto', 'large');
  if (backend.name === 'cpu') timeKernels();
  const model = await obtainModel({ name: folder, precision: 'safetensors' });
  const [decoder, tokenizer] = [await loadDecoder(model, trainedBlocks, createJob()), await tokenizerOf(model)];
  const adapter = new Adapter(backend, decoder.config, work, new Random(0));
  const sample = (asked: string[], longest: number): Promise<Draw[][]> => {
    const requests = asked.flatMap((content, i) =>
      range(groupSize).map((member) => ({
        prompt: tokenizer.chat([{ role: 'user', content }]),
        longest,
        script: freeText([], longest, new Set()),
        random: new Random(i).at(member),
      })),
    );
    return generate(backend, decoder, requests, { adapter, temperature: 1 });
  };
  async function step(longest: number): Promise<void> {
    const draws = await sample(prompts, longest);
    const settings = { kl, longest, rate: 1e-6, clip: 0.2, updates: 1, temperature: 1, lengthNorm: 'batch' } as const;
    await trainAdapter(
      backend,
      decoder,
      adapter,
      draws,
      draws.map((_, i) => 2 * (i % 2) - 1),
      settings,
    );
    await adapter.network.save();
  }
  return {
    backend: backend.name,
    sampling: await timed(() => sample(prompts.slice(0, 1), tokens)),
    step: await timed(() => step(tokens)),
  };
}

async function transformersJs(
  { folder, prompts: [content], groupSize, tokens }: Work,
  threads: number,
  device: Device,
): Promise<Omit<Timing, 'bytes'>> {
  if (device === 'wasm') {
    // Under Node it would take the native runtime, which no page has.
    const runtime = await import('onnxruntime-web');
    const wasmPaths = new URL('.', import.meta.resolve('onnxruntime-web')).href;
    Object.assign(runtime.env.wasm, { numThreads: threads, wasmPaths });
    Object.assign(globalThis, { [Symbol.for('onnxruntime')]: runtime });
  }
  const { AutoModelForCausalLM, AutoTokenizer } = await loadLibrary();
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await AutoModelForCausalLM.from_pretrained(folder, {
    dtype: 'fp32',
    device: device === 'wasm' ? 'auto' : device,
    session_options: { intraOpNumThreads: threads, executionProviders: [device] },
  });
  // The runtime falls back to one thread with only a warning.
  if (device === 'wasm' && (await import('onnxruntime-web')).env.wasm.numThreads !== threads)
    throw new Error(`ONNX Runtime did not start ${threads} threads.`);
  const chat = tokenizer.apply_chat_template([{ role: 'user', content }], {
    add_generation_prompt: true,
    tokenize: false,
  }) as string;
  const inputs = tokenizer(
    range(groupSize).map(() => chat),
    { add_special_tokens: false },
  );
  // Its default keeps the 50 likeliest tokens, which is less work than the whole vocabulary that GRPO samples from.
  const sample = (length: number): Promise<Tensor> =>
    model.generate({ ...inputs, do_sample: true, min_new_tokens: length, max_new_tokens: length }) as Promise<Tensor>;
  return { sampling: await timed(() => sample(tokens)) };
}

const [json, device] = process.argv.slice(2);
const work = JSON.parse(json) as Work;
const timing = await (device ? transformersJs(work, nodeThreads().count, device as Device) : ours(work));
// ONNX Runtime's threads would keep the process alive.
process.stdout.write(JSON.stringify({ ...timing, bytes: 1024 * process.resourceUsage().maxRSS }), () => process.exit());
