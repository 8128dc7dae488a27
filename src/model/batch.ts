/** Sentences laid end to end, in any order. None is empty. */
export interface Batch {
  offsets: Uint32Array; // [sentences + 1] each sentence's first position
  /** The positions that the CRF sees, which may leave out padding. Outputs elsewhere are unspecified. */
  ranges: Uint32Array; // [sentences, 2] first position in the batch, and length
  channels: Bags[]; // one for each of the model's inputs
}

/** A bag of embedding rows at each position. */
export interface Bags {
  ids: Uint32Array; // [Σ bag sizes]
  /** Absent when every bag holds one id. */
  offsets?: Uint32Array; // [positions + 1]
}
