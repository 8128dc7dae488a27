import type { Batch } from '../../src/backends/backend.ts';
import type { Matrix } from '../../src/model/matrix.ts';
import {
  type Cell,
  type Channel,
  type DenseActivation,
  GATE_COUNTS,
  type GateActivation,
  type Model,
} from '../../src/model/model.ts';

export const BIO = ['O', 'B-PER', 'I-PER', 'B-LOC', 'I-LOC', 'B-ORG', 'I-ORG'];
export const CHARACTERS = [...'李明来了。我天去杭州北京上海大学在他教书王芳到昆南的和，'];

/** Seeded numbers in [0, 1). */
export function seededRandom(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export interface ModelShape {
  seed?: number;
  channels?: Channel['kind'][];
  /** The width of each channel. */
  embedding?: number;
  /** One entry a layer. */
  units?: number[];
  cell?: Cell;
  gateActivation?: GateActivation;
  directions?: 1 | 2;
  hiddenDense?: { width: number; activation: DenseActivation }[];
  tags?: string[] | number;
  /** Rows of the token embedding: id 0 is unknown, then CHARACTERS as far as they fit. */
  vocabulary?: number;
}

export function randomModel(shape: ModelShape = {}): Model {
  const { seed = 1, channels = ['token'], embedding = 8, units = [6], cell = 'lstm', directions = 2 } = shape;
  const { gateActivation = 'sigmoid', hiddenDense = [], vocabulary = CHARACTERS.length + 1 } = shape;
  const tags =
    typeof shape.tags === 'number'
      ? Array.from({ length: shape.tags }, (_, i) => `T${i}`)
      : (shape.tags ?? BIO);
  const random = seededRandom(seed);
  const vector = (length: number, scale = 0.5) =>
    new Float32Array(length).map(() => (2 * random() - 1) * scale);
  const matrix = (rows: number, cols: number, scale = 2 / Math.sqrt(cols)): Matrix => ({
    rows,
    cols,
    data: vector(rows * cols, scale),
  });
  const ids = (length: number, below: number) => new Uint16Array(length).map(() => random() * below);

  const inputs = channels.map((kind): Channel => {
    if (kind === 'bigram') return { kind, embedding: matrix(41, embedding, 1), pairs: ids(80, vocabulary) };
    if (kind !== 'wordList')
      return { kind, embedding: matrix(kind === 'token' ? vocabulary : 4, embedding, 1) };
    const lengths = ids(30, 2).map((length) => length + 1);
    const words = ids(
      lengths.reduce((a, b) => a + b),
      vocabulary,
    );
    return { kind, embedding: matrix(12, embedding, 1), words, lengths, groups: ids(30, 3) };
  });
  let width = embedding * channels.length;
  const recurrent = units.map((count) => {
    const gates = GATE_COUNTS[cell] * count;
    const weights = Array.from({ length: directions }, () => ({
      input: matrix(gates, width),
      hidden: matrix(gates, count),
      bias: vector(gates),
      ...(cell === 'gru' && { candidateBias: vector(count) }),
      ...(cell === 'coupledLstm' && { peephole: matrix(2 * count, count) }),
    }));
    width = count * directions;
    return { cell, gateActivation, directions: weights };
  });
  const dense = [...hiddenDense, { width: tags.length, activation: 'linear' as const }].map((layer) => {
    const weight = matrix(layer.width, width, 6 / Math.sqrt(width));
    width = layer.width;
    return { activation: layer.activation, weight, bias: vector(width) };
  });

  return {
    name: `random-${seed}`,
    text: { token: 'character', skipWhitespace: true, folding: new Map(), unknownId: 0 },
    vocabulary: new Map(CHARACTERS.slice(0, vocabulary - 1).map((character, i) => [character, i + 1])),
    inputs,
    recurrent,
    dense,
    crf: {
      transitions: matrix(tags.length, tags.length, 1),
      start: vector(tags.length, 1),
      end: vector(tags.length, 1),
    },
    tags,
  };
}

/** Random ids for sentences of these lengths, with bags of 0 to 3 in a word-list channel. */
export function randomBatch(model: Model, lengths: number[], seed = 1): Batch {
  const random = seededRandom(seed);
  const runningSum = (sizes: number[]) => {
    let total = 0;
    return Uint32Array.from([0, ...sizes], (size) => (total += size));
  };
  const offsets = runningSum(lengths);
  const positions = offsets.at(-1)!;
  const channels = model.inputs.map(({ kind, embedding }) => {
    const ids = (count: number) => new Uint32Array(count).map(() => random() * embedding.rows);
    if (kind !== 'wordList') return { ids: ids(positions) };
    const bags = runningSum(Array.from({ length: positions }, () => Math.floor(4 * random())));
    return { ids: ids(bags.at(-1)!), offsets: bags };
  });
  return {
    offsets,
    ranges: Uint32Array.from(lengths.flatMap((length, i) => [offsets[i]!, length])),
    channels,
  };
}
