/** One thread's share of an operation, with the data that only it holds. */
export interface Part {
  /** Writes its own columns of `result`. */
  run(result: Float32Array, ...inputs: Float32Array[]): void;
  dispose?(): void;
}

/** Some neighbouring columns of a product's right operand. */
export interface ProductShare {
  kind: 'product';
  /** [inputs, columns] or, if `transposed`, [columns, inputs]. */
  values: Float32Array<ArrayBuffer>;
  transposed: boolean;
  inputs: number;
  /** The place of its first column among the whole product's `outputs`. */
  first: number;
  outputs: number;
}

export interface Heads {
  heads: number;
  /** Each is shared by heads / keyHeads neighbouring query heads. */
  keyHeads: number;
  headSize: number;
}

/** The key heads from `first` to before `end`, with their cache and the query heads that read it. */
export interface AttentionShare extends Heads {
  kind: 'attention';
  slots: number;
  first: number;
  end: number;
}

/** What a part is made from. It can be posted. */
export type Share = ProductShare | AttentionShare;
