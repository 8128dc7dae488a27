import { type Matrix, transpose } from '../../model/matrix.ts';
import type { Cell, Direction } from '../../model/model.ts';
import type { Recorded } from '../containers/contents.ts';
import { importProblems, unsupported } from '../problems.ts';
import { concatenate, matrixOf, type Tensor } from '../tensor.ts';
import { partsOf } from './names.ts';

/** One direction of one recurrent layer, as some framework saved it. */
export interface FoundCell {
  name: string;
  family: 'pytorch' | 'keras' | 'cudnn' | 'tensorflow1' | 'coupled';
  cell: Cell;
  inputs: number;
  units: number;
  tensors: Tensor[];
  /** In the Model's layout and gate order. */
  weights(): Direction;
}

const TF1_KERNEL = /^(kernel|weights|Matrix|W_0)$/;
const TF1_BIASES: Record<string, string> = { kernel: 'bias', weights: 'biases', Matrix: 'Bias', W_0: 'B' };

/** The family that has a tensor of this name and shape once in each cell. */
export function familyOf({ name, shape }: Tensor): FoundCell['family'] | undefined {
  const { scope, leaf } = partsOf(name);
  if (shape.length !== 2) return undefined;
  if (/^weight_hh(_l\d+)?(_reverse)?$/.test(leaf)) return 'pytorch';
  if (leaf === 'recurrent_kernel') return 'keras';
  if (leaf === '_w_hi') return 'coupled';
  const inCell =
    /(cell[_\d]*|(^|\/)[fb]w\/[^/]+|gates)\/(linear\/)?$/i.test(scope) && !/candidate\//i.test(scope);
  return inCell && TF1_KERNEL.test(leaf) ? 'tensorflow1' : undefined;
}

export function findCells(tensors: Tensor[], recorded: Recorded): FoundCell[] {
  const byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  return tensors.flatMap((anchor) => {
    const family = familyOf(anchor);
    const { scope } = partsOf(anchor.name);
    if (!family || (family === 'tensorflow1' && byName.has(`${scope}recurrent_kernel`))) return [];
    const parts = new Parts(byName, anchor);
    const cell = { pytorch, keras, cudnn: keras, tensorflow1, coupled }[family](parts, recorded);
    return { name: anchor.name, family, tensors: parts.used, ...cell };
  });
}

type Reading = Omit<FoundCell, 'name' | 'family' | 'tensors'> & Partial<FoundCell>;

/** The tensors around a cell's anchor, each checked against the shape that the anchor implies. */
class Parts {
  readonly used: Tensor[];
  readonly anchor: Tensor;
  readonly #byName: Map<string, Tensor>;

  constructor(byName: Map<string, Tensor>, anchor: Tensor) {
    this.#byName = byName;
    this.anchor = anchor;
    this.used = [anchor];
  }

  /** The tensor whose name is the anchor's with the last `from` replaced. An undefined length is free. */
  optional(from: string, to: string, ...shapes: (number | undefined)[][]): Tensor | undefined {
    const at = this.anchor.name.lastIndexOf(from);
    const tensor = this.#byName.get(
      this.anchor.name.slice(0, at) + to + this.anchor.name.slice(at + from.length),
    );
    if (!tensor) return undefined;
    const fits = (shape: (number | undefined)[]): boolean =>
      shape.length === tensor.shape.length &&
      shape.every((length, i) => (length ?? tensor.shape[i]) === tensor.shape[i]);
    if (shapes.some(fits)) return (this.used.push(tensor), tensor);
    const [expected = '', actual = ''] = [shapes[0]!, tensor.shape].map(
      (shape) => `[${shape.map((n) => n ?? '?').join(', ')}]`,
    );
    throw importProblems.error('shape', { name: tensor.name, expected, actual });
  }

  required(from: string, to: string, shape: (number | undefined)[]): Tensor {
    const tensor = this.optional(from, to, shape);
    if (tensor) return tensor;
    throw importProblems.error('noPartner', { name: this.anchor.name, partner: to });
  }

  /** Names mislead, so the cell comes from the shape. */
  gates(size: number, units: number): 3 | 4 {
    const gates = size / units;
    if (gates === 3 || gates === 4) return gates;
    throw unsupported(this.anchor.name, 'otherCell');
  }
}

/** PyTorch, MindSpore and Paddle 2: [G·H, E] and [G·H, H] in the Model's order, and two biases. */
function pytorch(parts: Parts, { resetBefore }: Recorded): Reading {
  const [size = 0, units = 0] = parts.anchor.shape;
  const cell = parts.gates(size, units) === 4 ? 'lstm' : resetBefore ? 'gruResetBefore' : 'gru';
  const input = parts.required('weight_hh', 'weight_ih', [size, undefined]);
  const biases = ['bias_ih', 'bias_hh'].map((name) => parts.optional('weight_hh', name, [size]));
  const weights = (): Direction => ({
    input: matrixOf(input),
    hidden: matrixOf(parts.anchor),
    ...mergeBiases(cell, units, ...biases.map((bias) => bias?.values() ?? new Float32Array(size))),
  });
  return { cell, inputs: input.shape[1]!, units, weights };
}

/** Keras: [E, G·H] and [H, G·H]. A GRU's gates are z r n, and it resets after the product if it has two biases. */
function keras(parts: Parts, { resetBefore }: Recorded): Reading {
  const [units = 0, size = 0] = parts.anchor.shape;
  const isLstm = parts.gates(size, units) === 4;
  const input = parts.required('recurrent_kernel', 'kernel', [undefined, size]);
  const bias = parts.optional('recurrent_kernel', 'bias', [size], [2, size], [2 * size]);
  const cudnn = bias?.shape[0] === 2 * size;
  const before = bias ? bias.shape[0] === size : resetBefore;
  const cell = isLstm ? 'lstm' : before ? 'gruResetBefore' : 'gru';
  const order = isLstm ? [0, 1, 2, 3] : [1, 0, 2];

  function matrix(tensor: Tensor): Matrix {
    const stored = transpose(matrixOf(tensor)); // [G·H, in]
    // CuDNNLSTM and CuDNNGRU keep each gate's [H, in] matrix flattened into its [in, H] block.
    const unpack = (gate: Float32Array): Float32Array =>
      transpose({ rows: units, cols: stored.cols, data: gate }).data;
    const gates = pickGates(stored.data, order);
    return { ...stored, data: concatenate(cudnn ? gates.map(unpack) : gates) };
  }
  function weights(): Direction {
    const halves = new Float32Array(2 * size);
    halves.set(bias?.values() ?? []);
    const biases = pickGates(halves, [0, 1]).map((half) => concatenate(pickGates(half, order)));
    return { input: matrix(input), hidden: matrix(parts.anchor), ...mergeBiases(cell, units, ...biases) };
  }
  return { cell, inputs: input.shape[0]!, units, weights, ...(cudnn && { family: 'cudnn' }) };
}

/** TensorFlow 1: one [E + H, G·H], input rows first. An LSTM's gates are i g f o; a GRU's n is kept apart. */
function tensorflow1(parts: Parts): Reading {
  const [rows = 0, size = 0] = parts.anchor.shape;
  const { leaf } = partsOf(parts.anchor.name);
  const gatesAt = parts.anchor.name.search(/gates\/(linear\/)?\w+$/i);
  const units = size / (gatesAt < 0 ? 4 : 2);
  if (!Number.isInteger(units) || rows <= units || /rnn_cell\/\w+$/.test(parts.anchor.name))
    parts.gates(1, 1);
  const kernels = [parts.anchor];
  const biases = [parts.required(leaf, TF1_BIASES[leaf]!, [size])];
  if (gatesAt >= 0) {
    const gates = parts.anchor.name.slice(gatesAt);
    const candidate = gates.replace('gates', 'candidate').replace('Gates', 'Candidate');
    kernels.push(parts.required(gates, candidate, [rows, units]));
    biases.push(parts.required(gates, candidate.replace(leaf, TF1_BIASES[leaf]!), [units]));
  }

  function weights(): Direction {
    const inOrder = (blocks: Float32Array[]): Float32Array =>
      concatenate(gatesAt < 0 ? pickGates(blocks[0]!, [0, 2, 1, 3]) : blocks);
    const slice = (from: number, to: number): Matrix => {
      const blocks = kernels.map((kernel) => {
        const cols = kernel.shape[1]!;
        return transpose({ rows: to - from, cols, data: kernel.values().subarray(from * cols, to * cols) })
          .data;
      });
      const data = inOrder(blocks);
      return { rows: data.length / (to - from), cols: to - from, data };
    };
    return {
      input: slice(0, rows - units),
      hidden: slice(rows - units, rows),
      bias: inOrder(biases.map((bias) => bias.values())),
    };
  }
  return { cell: gatesAt < 0 ? 'lstm' : 'gruResetBefore', inputs: rows - units, units, weights };
}

/** The cell of zjy-ucas/ChineseNER: a [in, H] matrix for each gate and source, peepholes included. */
function coupled(parts: Parts): Reading {
  const units = parts.anchor.shape[1]!;
  const find = (names: string[], ...shape: (number | undefined)[]): Tensor[] =>
    names.map((name) => parts.required('_w_hi', name, shape));
  const inputs = find(['_w_xi'], undefined, units)[0]!.shape[0]!;
  const input = find(['_w_xi', '_w_xc', '_w_xo'], inputs, units);
  const hidden = find(['_w_hi', '_w_hc', '_w_ho'], units, units);
  const peephole = find(['_w_ci', '_w_co'], units, units);
  const biases = find(['_b_i', '_b_c', '_b_o'], units);
  const stack = (gates: Tensor[]): Matrix => ({
    cols: gates[0]!.shape[0]!,
    rows: gates.length * units,
    data: concatenate(gates.map((gate) => transpose(matrixOf(gate)).data)),
  });
  const weights = (): Direction => ({
    input: stack(input),
    hidden: stack(hidden),
    peephole: stack(peephole),
    bias: concatenate(biases.map((bias) => bias.values())),
  });
  return { cell: 'coupledLstm', inputs, units, weights };
}

/** The equal blocks of `data`, in the given order. */
export function pickGates(data: Float32Array, order: readonly number[]): Float32Array[] {
  const size = data.length / order.length;
  return order.map((gate) => data.subarray(gate * size, (gate + 1) * size));
}

/** Sums the input and recurrent biases, except the one that a GRU's reset gate multiplies. */
function mergeBiases(
  cell: Cell,
  units: number,
  ...[input, hidden]: Float32Array[]
): Pick<Direction, 'bias' | 'candidateBias'> {
  const summed = cell === 'gru' ? 2 * units : Infinity;
  const bias = input!.map((value, i) => value + (i < summed ? hidden![i]! : 0));
  return cell === 'gru' ? { bias, candidateBias: hidden!.slice(summed) } : { bias };
}
