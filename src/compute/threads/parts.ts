import { attentionPart, type AttentionShare } from './attention-part';
import { productPart, type ProductShare } from './product-part';

/** One thread's share of an operation, with the data that only it holds. */
export interface Part {
  /** Writes its own columns of `result`. */
  run(result: Float32Array, ...inputs: Float32Array[]): void;
  dispose?(): void;
}

/** What a part is made from. It can be posted. */
export type Share = ProductShare | AttentionShare;

export const partOf = (share: Share): Part => (share.kind === 'product' ? productPart(share) : attentionPart(share));
