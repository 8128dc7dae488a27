// Writes a model's layers as an ONNX graph. The field numbers are those of onnx.proto.
import { asInt8 } from '../src/backends/int8.ts';
import { type Matrix, transpose } from '../src/model/matrix.ts';
import { unitsOf, type Model } from '../src/model/model.ts';

type Field = [id: number, value: number | string | Uint8Array];
const ELEMENT = { float: 1, int8: 3, int32: 6, int64: 7 };
const RUNTIME_DOMAIN = 'com.microsoft';
const QUANTISED_LSTM = 'DynamicQuantizeLSTM';
const ATTRIBUTE = { int: 2, string: 3, ints: 7 };

/** A protocol buffer of non-negative integers, strings and nested messages. */
function message(...fields: Field[]): Uint8Array {
  const varint = (value: number): number[] =>
    value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
  return concatenate(
    fields.flatMap(([id, value]) => {
      if (typeof value === 'number') return [Uint8Array.of(...varint(id << 3), ...varint(value))];
      const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
      return [Uint8Array.of(...varint((id << 3) | 2), ...varint(bytes.length)), bytes];
    }),
  );
}

function concatenate(arrays: ArrayBufferView[]): Uint8Array {
  const bytes = new Uint8Array(arrays.reduce((length, array) => length + array.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return bytes;
}

const repeated = (id: number, values: Field[1][]): Field[] => values.map((value) => [id, value]);

function attribute(name: string, value: number | string | number[]): Uint8Array {
  if (typeof value === 'number') return message([1, name], [3, value], [20, ATTRIBUTE.int]);
  if (typeof value === 'string') return message([1, name], [4, value], [20, ATTRIBUTE.string]);
  return message([1, name], ...repeated(8, value), [20, ATTRIBUTE.ints]);
}

function valueInfo(name: string, element: number, dimensions: (string | number)[]): Uint8Array {
  const shape = message(
    ...repeated(
      1,
      dimensions.map((size) => message([typeof size === 'number' ? 1 : 2, size])),
    ),
  );
  return message([1, name], [2, message([1, message([1, element], [2, shape])])]);
}

/** Our gates are i f g o, and ONNX's i o f g. */
function reorderGates(values: Float32Array): Float32Array {
  const size = values.length / 4;
  return new Float32Array(
    concatenate([0, 3, 1, 2].map((gate) => values.subarray(gate * size, (gate + 1) * size))).buffer,
  );
}

/**
 * For bidirectional LSTMs under one linear layer. Channel i's input is `channel<i>`: ids [time, batch], or for
 * a word list its bags [time, batch, slots], filled up with the id after its last. `ragged` adds `lengths` [batch],
 * and `int8` takes the runtime's own quantised LSTM. The output is `emissions` [time, batch, tags].
 */
export function onnxOf(model: Model, ragged: boolean, int8: boolean): Uint8Array {
  const graph: Field[] = [[2, 'tagger']];
  const input = (name: string, element: number, dimensions: (string | number)[]) => {
    graph.push([11, valueInfo(name, element, dimensions)]);
    return name;
  };
  const constant = (dimensions: number[], parts: ArrayBufferView[], element = ELEMENT.float) => {
    const name = `constant${graph.length}`;
    graph.push([5, message(...repeated(1, dimensions), [2, element], [8, name], [9, concatenate(parts)])]);
    return name;
  };
  const node = (
    operator: string,
    inputs: string[],
    attributes: Record<string, number | string | number[]> = {},
    output = `value${graph.length}`,
  ) => {
    const settings = Object.entries(attributes).map(([name, value]) => attribute(name, value));
    const domain = operator === QUANTISED_LSTM ? RUNTIME_DOMAIN : '';
    graph.push([
      1,
      message(...repeated(1, inputs), [2, output], [4, operator], ...repeated(5, settings), [7, domain]),
    ]);
    return output;
  };

  /** Both directions' [gates, inputs], as f32 and as the quantised LSTM takes them. */
  const floats = (matrices: Matrix[]) =>
    constant(
      [2, matrices[0]!.rows, matrices[0]!.cols],
      matrices.map(({ data }) => data),
    );
  const integers = (matrices: Matrix[]) => {
    const { rows, cols } = matrices[0]!;
    const stored = matrices.map((matrix) => asInt8(matrix)!);
    const transposed = stored.map(({ integers }) =>
      Int8Array.from(transpose({ rows, cols, data: Float32Array.from(integers) }).data),
    );
    return [
      constant([2, cols, rows], transposed, ELEMENT.int8),
      constant(
        [2, rows],
        stored.map(({ scales }) => scales),
      ),
      constant([2, rows], [new Int8Array(2 * rows)], ELEMENT.int8), // zero points
    ];
  };

  const lengths = ragged ? input('lengths', ELEMENT.int32, ['batch']) : '';
  const vectors = model.inputs.map(({ kind, embedding: { rows, cols, data } }, channel) => {
    const ids = (...more: string[]) => input(`channel${channel}`, ELEMENT.int32, ['time', 'batch', ...more]);
    if (kind !== 'wordList') return node('Gather', [constant([rows, cols], [data]), ids()]);
    const bags = node('Gather', [
      constant([rows + 1, cols], [data, new Float32Array(cols)]),
      ids(`slots${channel}`),
    ]);
    return node('ReduceSum', [bags, constant([1], [BigInt64Array.of(2n)], ELEMENT.int64)], { keepdims: 0 });
  });
  let values = vectors.length > 1 ? node('Concat', vectors, { axis: 2 }) : vectors[0]!;
  for (const layer of model.recurrent) {
    const units = unitsOf(layer);
    const both = (part: 'input' | 'hidden') =>
      layer.directions.map(({ [part]: matrix }) => ({ ...matrix, data: reorderGates(matrix.data) }));
    const bias = constant(
      [2, 8 * units],
      layer.directions.flatMap(({ bias }) => [reorderGates(bias), new Float32Array(4 * units)]),
    );
    const settings = { direction: 'bidirectional', hidden_size: units };
    let states: string;
    if (int8) {
      const [[w, ...wScaling], [r, ...rScaling]] = [integers(both('input')), integers(both('hidden'))];
      states = node(
        QUANTISED_LSTM,
        [values, w!, r!, bias, lengths, '', '', '', ...wScaling, ...rScaling],
        settings,
      );
    } else {
      const weights = [floats(both('input')), floats(both('hidden')), bias];
      states = node('LSTM', [values, ...weights, ...(ragged ? [lengths] : [])], settings);
    }
    const shape = constant([3], [BigInt64Array.of(0n, 0n, BigInt(2 * units))], ELEMENT.int64);
    values = node('Reshape', [node('Transpose', [states], { perm: [0, 2, 1, 3] }), shape]);
  }
  const { weight, bias } = model.dense[0]!;
  const product = node('MatMul', [values, constant([weight.cols, weight.rows], [transpose(weight).data])]);
  node('Add', [product, constant([weight.rows], [bias])], {}, 'emissions');
  graph.push([12, valueInfo('emissions', ELEMENT.float, ['time', 'batch', weight.rows])]);
  const operatorSets = [message([2, 14]), message([1, RUNTIME_DOMAIN], [2, 1])];
  return message([1, 8], [7, message(...graph)], ...repeated(8, operatorSets)); // IR version 8
}
