import type { Matrix } from '../model/matrix.ts';
import type { Model } from '../model/model.ts';
import { seededRandom, uniform } from '../train/random.ts';

export interface Shape {
  embedding: number;
  units: number;
  layers: number;
  tags: number;
}

/** The size at which speeds are quoted. */
export const STANDARD_SHAPE: Shape = { embedding: 128, units: 128, layers: 1, tags: 7 };
export const STANDARD_LENGTHS = { single: [48], batch: Array<number>(64).fill(48) };

const VOCABULARY = 5000;

/** A BiLSTM-CRF with seeded f32 weights. Speed does not depend on what a model has learned. */
export function syntheticModel({ embedding, units, layers, tags }: Shape): Model {
  const random = seededRandom(1);
  const vector = (length: number) => uniform(length, 0.5, random);
  const matrix = (rows: number, cols: number, bound = 2 / Math.sqrt(cols)): Matrix => ({
    rows,
    cols,
    data: uniform(rows * cols, bound, random),
  });
  const direction = (inputs: number) => ({
    input: matrix(4 * units, inputs),
    hidden: matrix(4 * units, units),
    bias: vector(4 * units),
  });
  return {
    name: 'synthetic',
    text: { token: 'character', skipWhitespace: true, folding: new Map(), unknownId: 0 },
    vocabulary: new Map(),
    inputs: [{ kind: 'token', embedding: matrix(VOCABULARY, embedding, 1) }],
    recurrent: Array.from({ length: layers }, (_, layer) => {
      const inputs = layer === 0 ? embedding : 2 * units;
      return { cell: 'lstm', gateActivation: 'sigmoid', directions: [direction(inputs), direction(inputs)] };
    }),
    dense: [{ activation: 'linear', weight: matrix(tags, 2 * units), bias: vector(tags) }],
    crf: { transitions: matrix(tags, tags, 1), start: vector(tags), end: vector(tags) },
    tags: Array.from({ length: tags }, (_, tag) => `T${tag}`),
  };
}
