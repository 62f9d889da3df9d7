import { chunk } from 'es-toolkit';
import { contextTable, keyValueCache, type KeyValueCache } from '../../../compute/attention';
import type { Backend } from '../../../compute/backend';
import { forwardOps } from '../../../compute/block-ops';
import { readBack } from '../../../compute/read';
import * as tf from '../../../compute/tf';
import type { Random } from '../../../core/random';
import { Refusal } from '../../../core/refusal';
import { sum } from '../../../core/statistics';
import type { BlockUpdate, Decoder, Pass } from './decoder';
import { CACHE_BYTES, cacheBytesOfToken, ROWS_AT_ONCE } from './limits';
import type { Adapter } from './lora';
import { pathTo, TokenTree, type TokenNode } from './token-tree';

/** Tokens to append, after which one is drawn: from `allowed`, or from the whole vocabulary. */
export interface Ask {
  feed: number[];
  allowed?: number[];
}

/** Writes a text by asking for one token at a time. A drawn token joins the text only when the script feeds it. */
export type Script = Generator<Ask, void, number>;

export interface Request {
  prompt: number[];
  script: Script;
  /** The most tokens that the script can feed. */
  longest: number;
  random: Random;
}

export interface Draw {
  /** The last token that was in view. */
  after: TokenNode;
  token: number;
  allowed?: number[];
  logProb: number;
}

export interface Sampling {
  /** Without one, the base model writes. */
  adapter?: Adapter;
  /** 0 takes the likeliest token. */
  temperature: number;
  /** Awaited after each pass through the model, with the requests done, parts included, and the first that is not. */
  onPass?(done: number, firstOpen: number): Promise<void>;
}

interface Writing {
  request: Request;
  draws: Draw[];
  tip: TokenNode;
  /** Absent once the script has ended. */
  ask?: Ask;
}

/** Runs the scripts side by side, as many at once as the cache holds, and gives what each drew. */
export async function generate(
  backend: Backend,
  decoder: Decoder,
  requests: Request[],
  { adapter, temperature, onPass }: Sampling,
): Promise<Draw[][]> {
  const { context } = decoder.config;
  if (requests.some(({ prompt, longest }) => prompt.length + longest > context))
    throw new Refusal(
      `A prompt and its reply would pass the model’s ${context} tokens; lower promptTokens or answerTokens.`,
    );
  const budget = CACHE_BYTES / cacheBytesOfToken(decoder.config);
  async function writeAll(updates?: BlockUpdate[]): Promise<Draw[][]> {
    const draws: Draw[][] = [];
    while (draws.length < requests.length) {
      const tree = new TokenTree();
      const writings: Writing[] = [];
      let [room, slots] = [0, 0];
      for (const request of requests.slice(draws.length, draws.length + ROWS_AT_ONCE)) {
        if (writings.length > 0 && slots + request.prompt.length + request.longest > budget) break;
        writings.push({ request, draws: [], tip: tree.extend(undefined, request.prompt) });
        slots = tree.nodes.length + (room += request.longest);
      }
      const wave = new Wave(backend, decoder, tree, slots, temperature, updates);
      const report = async (): Promise<void> => {
        const done = sum(writings.map(({ ask, draws: drawn, request }) => (ask ? drawn.length / request.longest : 1)));
        const firstOpen = writings.findIndex(({ ask }) => ask);
        await onPass?.(draws.length + done, draws.length + Math.max(0, firstOpen));
      };
      await wave.write(writings, report).finally(() => wave.dispose());
      draws.push(...writings.map((writing) => writing.draws));
    }
    return draws;
  }
  return adapter ? adapter.withUpdates(writeAll) : writeAll();
}

function likeliest(probabilities: Float32Array): number {
  let best = 0;
  for (let i = 1; i < probabilities.length; i++) if (probabilities[i] > probabilities[best]) best = i;
  return best;
}

/** Sequences that share one key-value cache. */
class Wave {
  private readonly caches: KeyValueCache[] = [];

  constructor(
    private readonly backend: Backend,
    private readonly decoder: Decoder,
    private readonly tree: TokenTree,
    private readonly slots: number,
    private readonly temperature: number,
    private readonly updates?: BlockUpdate[],
  ) {}

  async write(writings: Writing[], onPass: () => Promise<void>): Promise<void> {
    const { config } = this.decoder;
    while (this.caches.length < config.layers) this.caches.push(keyValueCache(config, this.slots));
    for (const writing of writings) this.advance(writing, NaN);
    let computed = 0;
    for (let open; (open = writings.filter(({ ask }) => ask)).length > 0;) {
      // A tip that another sequence passed through earlier has its keys, but needs its logits.
      const nodes = new Set([...this.tree.nodes.slice(computed), ...open.map(({ tip }) => tip)]);
      computed = this.tree.nodes.length;
      const tips = open.map(({ tip }) => tip);
      for (const batch of chunk([...nodes], ROWS_AT_ONCE)) {
        await this.pass(
          batch,
          open.filter((_, i) => batch.includes(tips[i])),
        );
        await onPass();
      }
    }
  }

  dispose(): void {
    for (const cache of this.caches) cache.dispose();
  }

  private advance(writing: Writing, token: number): void {
    writing.ask = writing.request.script.next(token).value ?? undefined;
    if (writing.ask) writing.tip = this.tree.extend(writing.tip, writing.ask.feed);
  }

  /** Computes `nodes`, and draws a token for each of `waiting`, whose tips are among them. */
  private async pass(nodes: TokenNode[], waiting: Writing[]): Promise<void> {
    const { decoder, temperature, updates } = this;
    const { width, vocabulary } = decoder.config;
    const values = await readBack(this.backend, () => {
      const table = contextTable(nodes.map((node) => pathTo(node).map(({ slot }) => slot)));
      const pass: Pass = {
        ops: forwardOps(),
        positions: nodes.map(({ position }) => position),
        attention: (layer) => this.caches[layer].attention(table),
        updates,
      };
      const frozen = decoder.lower(decoder.embed(nodes.map(({ token }) => token)), pass);
      const top = decoder.upper(frozen, pass);
      if (waiting.length === 0) return frozen;
      const rows = tf.gather(
        top,
        waiting.map(({ tip }) => nodes.indexOf(tip)),
      );
      const probabilities = decoder.probabilities(
        tf.div(rows, temperature || 1),
        waiting.map(({ ask }) => ask?.allowed),
      );
      return tf.concat([frozen, probabilities].map((tensor) => tf.reshape(tensor, [-1])));
    });
    nodes.forEach((node, i) => (node.frozen = values.slice(i * width, (i + 1) * width)));
    waiting.forEach((writing, i) => {
      const distribution = values.subarray(nodes.length * width + i * vocabulary).subarray(0, vocabulary);
      const drawn = temperature > 0 ? writing.request.random.categorical(distribution) : likeliest(distribution);
      // Probabilities that round to less than 1 can let a draw run off their end.
      const token = drawn === vocabulary - 1 && distribution[drawn] < 1e-6 ? likeliest(distribution) : drawn;
      writing.draws.push({
        after: writing.tip,
        token,
        allowed: writing.ask?.allowed,
        logProb: Math.log(distribution[token]),
      });
      this.advance(writing, token);
    });
  }
}
