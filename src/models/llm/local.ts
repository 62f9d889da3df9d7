import type { DynamicCache, Tensor } from '@huggingface/transformers';
import { chunk } from 'es-toolkit';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import type { Case, Completion, Judgement, Reply } from './model';
import { LONGEST_PASS, runSharingPrefixes, type Decoder } from './prefix-tree';
import { localJudgeMessages } from './judge-prompt.meta';
import { finalText } from './replies';
import { chatTokens, type Library, type Loaded } from './transformers';

interface Past {
  cache: DynamicCache;
  length: number;
}

const MAX_CONTEXT = 8192;
/** Below this much probability on yes and no together, the model was about to say something else. */
const LEAST_MASS = 0.1;

/** An instruction-tuned model run by transformers.js. */
export class LocalModel {
  private readonly yes: number[];
  private readonly no: number[];
  private readonly context: number;

  constructor(
    private readonly library: Library,
    readonly loaded: Loaded,
  ) {
    const { tokenizer, model } = loaded;
    if (!tokenizer.chat_template)
      throw new Refusal('This model has no chat template; choose an instruction-tuned one.');
    const spellings = (word: string): number[] => {
      const forms = [word, word.toLowerCase()].flatMap((form) => [form, ` ${form}`]);
      const encoded = forms.map((form) => tokenizer.encode(form, { add_special_tokens: false }));
      return [...new Set(encoded.filter((tokens) => tokens.length === 1).flat())];
    };
    [this.yes, this.no] = [spellings('Yes'), spellings('No')];
    this.context = Math.min(MAX_CONTEXT, model.config.max_position_embeddings ?? MAX_CONTEXT);
  }

  /** The verdict is read from the next token's probabilities, so nothing is generated and nothing parsed. */
  async judge(cases: Case[], signal: AbortSignal, judgePrompt?: string): Promise<Judgement[]> {
    const sequences = cases.map((asked) => chatTokens(this.loaded.tokenizer, localJudgeMessages(asked, judgePrompt)));
    const fitting = sequences.filter((tokens) => tokens.length <= this.context);
    const judgements = (await runSharingPrefixes(this.decoder(signal), fitting)).reverse();
    return sequences.map((tokens) =>
      tokens.length <= this.context ? (judgements.pop() as Judgement) : this.tooLong(tokens),
    );
  }

  async complete({ messages, maxTokens, temperature, repeat }: Completion, signal: AbortSignal): Promise<Reply> {
    const { library } = this;
    const { tokenizer, model } = this.loaded;
    const tokens = chatTokens(tokenizer, messages);
    if (tokens.length + maxTokens > this.context) return this.tooLong(tokens);
    const past = await this.readAllButEnd(tokens, signal);
    const stop = new library.InterruptableStoppingCriteria();
    const interrupt = (): void => stop.interrupt();
    signal.addEventListener('abort', interrupt);
    library.random.seed(repeat);
    const sampling = temperature > 0 ? { do_sample: true, temperature } : { do_sample: false };
    const generated = (await model
      .generate({
        ...this.inputs(0, tokens),
        ...sampling,
        ...(past && { past_key_values: past.cache }),
        max_new_tokens: maxTokens,
        stopping_criteria: stop,
      })
      .finally(() => {
        signal.removeEventListener('abort', interrupt);
        return past?.cache.dispose();
      })) as Tensor;
    signal.throwIfAborted();
    const added = Array.from(generated.data as BigInt64Array, Number).slice(tokens.length);
    return finalText(
      added.length > 0 ? tokenizer.decode(added, { skip_special_tokens: true }) : '',
      added.length >= maxTokens ? 'length' : 'stop',
    );
  }

  /** Reads a long prompt in passes, and leaves the last one to generation. */
  private async readAllButEnd(tokens: number[], signal: AbortSignal): Promise<Past | undefined> {
    const { extend, release } = this.decoder(signal);
    let past: Past | undefined;
    for (const part of chunk(tokens, LONGEST_PASS).slice(0, -1)) {
      const before = past;
      past = (await extend(before, part).finally(() => before && release(before))).state;
    }
    return past;
  }

  private tooLong(tokens: number[]): { problem: string } {
    return { problem: `its ${tokens.length} tokens do not fit in the model’s ${this.context}` };
  }

  private inputs(past: number, tokens: number[]): { input_ids: Tensor; attention_mask: Tensor } {
    const { Tensor: Ints, ones } = this.library;
    return {
      input_ids: new Ints('int64', BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
      attention_mask: ones([1, past + tokens.length]),
    };
  }

  private decoder(signal: AbortSignal): Decoder<Past, Judgement> {
    const { library } = this;
    return {
      extend: async (past, tokens) => {
        signal.throwIfAborted();
        const inputs = {
          ...this.inputs(past?.length ?? 0, tokens),
          past_key_values: past?.cache,
          // An export that takes this computes only the last token's logits, and any other never sees it.
          num_logits_to_keep: new library.Tensor('int64', [1n], []),
        };
        const { logits, ...presents } = (await this.loaded.model.forward(inputs)) as Record<string, Tensor>;
        // present.0.key feeds past_key_values.0.key, and a hybrid model's present_conv.0 feeds past_conv.0.
        const pasts = Object.entries(presents).map(([name, tensor]) => [
          name.replace('present_', 'past_').replace('present', 'past_key_values'),
          tensor,
        ]);
        const last = (logits.to('float32').data as Float32Array).subarray(-logits.dims[2]);
        return {
          state: {
            cache: new library.DynamicCache(Object.fromEntries(pasts)),
            length: (past?.length ?? 0) + tokens.length,
          },
          output: this.verdictFrom(last),
        };
      },
      release: ({ cache }) => cache.dispose(),
    };
  }

  private verdictFrom(logits: Float32Array): Judgement {
    let top = -Infinity;
    for (let i = 0; i < logits.length; i++) if (logits[i] > top) top = logits[i];
    let total = 0;
    for (let i = 0; i < logits.length; i++) total += Math.exp(logits[i] - top);
    const [yes, no] = [this.yes, this.no].map(
      (tokens) => sum(tokens.map((token) => Math.exp(logits[token] - top))) / total,
    );
    if (!(yes + no >= LEAST_MASS)) return { problem: 'the model’s next token was unlikely to be Yes or No' };
    return { met: yes > no, confidence: Math.max(yes, no) / (yes + no) };
  }
}
