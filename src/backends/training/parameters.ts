import { IMPOSSIBLE } from '../backend.ts';
import type { Matrix } from '../../model/matrix.ts';
import type { Model } from '../../model/model.ts';
import type { TrainerState } from './trainer.ts';

/** Parameters that share a learning rate. Each group is contiguous, in this order. */
export type Group = 'embedding' | 'recurrent' | 'dense' | 'crf';

/** Where one tensor lies in a flat vector, row-major and shaped as in the Model. A vector is one row. */
export interface Slot {
  /** As in the model file, such as `recurrent.0.forward.hidden`. */
  name: string;
  group: Group;
  /** A multiple of 4. The gaps between slots hold zeros. */
  offset: number;
  rows: number;
  cols: number;
}

/** Every trained tensor of a model, in one vector. A backend may keep another order inside. */
export interface Layout {
  embeddings: Slot[]; // [channels]
  recurrent: { input: Slot; hidden: Slot; bias: Slot }[][]; // [layers][directions]
  dense: { weight: Slot; bias: Slot }[]; // [layers]
  crf: { transitions: Slot; start: Slot; end: Slot };
  /** All of the above, by offset. */
  slots: Slot[];
  /** A multiple of 4. */
  size: number;
}

type Tensor = Matrix | Float32Array;

function place(model: Model): { layout: Layout; tensors: Float32Array[] } {
  const slots: Slot[] = [];
  const tensors: Float32Array[] = [];
  let size = 0;
  const slot = (group: Group, name: string, tensor: Tensor): Slot => {
    const { rows, cols, data } = 'data' in tensor ? tensor : { rows: 1, cols: tensor.length, data: tensor };
    slots.push({ name, group, offset: size, rows, cols });
    tensors.push(data);
    size += Math.ceil(data.length / 4) * 4;
    return slots.at(-1)!;
  };
  const embeddings = model.inputs.map(({ embedding }, i) =>
    slot('embedding', `inputs.${i}.embedding`, embedding),
  );
  const recurrent = model.recurrent.map(({ directions }, l) =>
    directions.map(({ input, hidden, bias }, d) => {
      const prefix = `recurrent.${l}.${d ? 'backward' : 'forward'}`;
      return {
        input: slot('recurrent', `${prefix}.input`, input),
        hidden: slot('recurrent', `${prefix}.hidden`, hidden),
        bias: slot('recurrent', `${prefix}.bias`, bias),
      };
    }),
  );
  const dense = model.dense.map(({ weight, bias }, k) => ({
    weight: slot('dense', `dense.${k}.weight`, weight),
    bias: slot('dense', `dense.${k}.bias`, bias),
  }));
  const crf = {
    transitions: slot('crf', 'crf.transitions', model.crf.transitions),
    start: slot('crf', 'crf.start', model.crf.start),
    end: slot('crf', 'crf.end', model.crf.end),
  };
  return { layout: { embeddings, recurrent, dense, crf, slots, size }, tensors };
}

export function layoutOf(model: Model): Layout {
  return place(model).layout;
}

/** A view of one slot's part of a vector. */
export function viewOf<Vector extends Float32Array | Float64Array>(vector: Vector, slot: Slot): Vector {
  return vector.subarray(slot.offset, slot.offset + slot.rows * slot.cols) as Vector;
}

/** The model's weights as one vector, with −∞ raised to IMPOSSIBLE. */
export function flatWeights(model: Model): Float32Array {
  const { layout, tensors } = place(model);
  const weights = new Float32Array(layout.size);
  layout.slots.forEach(({ group, offset }, index) => {
    const tensor = tensors[index]!;
    weights.set(group === 'crf' ? tensor.map((score) => Math.max(score, IMPOSSIBLE)) : tensor, offset);
  });
  return weights;
}

/** The state from which training starts. */
export function initialState(model: Model): TrainerState {
  const weights = flatWeights(model);
  const { length } = weights;
  return { weights, firstMoments: new Float32Array(length), secondMoments: new Float32Array(length) };
}

/** The inverse of `flatWeights`. The result shares memory with `weights`. */
export function withWeights(model: Model, weights: Float32Array): Model {
  const layout = layoutOf(model);
  const vector = (slot: Slot): Float32Array => {
    const view = viewOf(weights, slot);
    return slot.group === 'crf' ? view.map((score) => (score < IMPOSSIBLE / 2 ? -Infinity : score)) : view;
  };
  const matrix = (slot: Slot): Matrix => ({ rows: slot.rows, cols: slot.cols, data: vector(slot) });
  const { transitions, start, end } = layout.crf;
  return {
    ...model,
    inputs: model.inputs.map((channel, i) => ({ ...channel, embedding: matrix(layout.embeddings[i]!) })),
    recurrent: model.recurrent.map((layer, l) => ({
      ...layer,
      directions: layout.recurrent[l]!.map(({ input, hidden, bias }) => ({
        input: matrix(input),
        hidden: matrix(hidden),
        bias: vector(bias),
      })),
    })),
    dense: layout.dense.map(({ weight, bias }, k) => ({
      activation: model.dense[k]!.activation,
      weight: matrix(weight),
      bias: vector(bias),
    })),
    crf: { transitions: matrix(transitions), start: vector(start), end: vector(end) },
  };
}
