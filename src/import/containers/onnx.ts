import { followGraph, type GraphNode } from '../conventions/onnx-graph.ts';
import { truncated } from '../problems.ts';
import { derived, type Dtype, sizeOf, type Tensor, tensorOf } from '../tensor.ts';
import type { Companion, Contents } from './contents.ts';
import { alignInPlace, Cursor } from './cursor.ts';
import { Message } from './protobuf.ts';

const DTYPES: Record<number, Dtype> = {
  1: 'F32',
  2: 'U8',
  3: 'I8',
  6: 'I32',
  7: 'I64',
  9: 'BOOL',
  10: 'F16',
  11: 'F64',
  16: 'BF16',
};

/** Field numbers are those of onnx.proto. */
export async function readOnnx(bytes: Uint8Array, companion: Companion): Promise<Contents> {
  const model = new Message(bytes);
  if (!model.has(7)) throw truncated();
  const graph = model.message(7);
  const nodes = graph.messages(1);
  const stored = [
    ...graph.messages(5).map((tensor) => ({ name: tensor.text(8), tensor })),
    ...nodes
      .filter((node) => node.text(4) === 'Constant' && node.message(5).has(5))
      .map((node) => ({ name: node.text(2), tensor: node.message(5).message(5) })),
  ];

  // Every external file is fetched first: reading a tensor moves bytes, which rules out a second attempt.
  const external = new Map<string, Uint8Array>();
  for (const { tensor } of stored) {
    const location = externalOf(tensor).get('location');
    if (location && !external.has(location)) external.set(location, await companion(location));
  }
  const constants = stored.flatMap(({ name, tensor }) => readTensor(name, tensor, external) ?? []);
  return { format: 'ONNX', framework: 'onnx', ...followGraph(nodes.map(readNode), constants) };
}

function readNode(node: Message): GraphNode {
  const attributes = new Map(node.messages(5).map((attribute) => [attribute.text(1), attribute]));
  return {
    op: node.text(4),
    name: node.text(3) || node.text(4),
    inputs: node.texts(1),
    outputs: node.texts(2),
    attributes: [...attributes.keys()],
    tensor: (name) =>
      attributes.has(name) ? readTensor(name, attributes.get(name)!.message(5), new Map()) : undefined,
    integers: (name) => [3, 8].flatMap((field) => attributes.get(name)?.integers(field) ?? []),
    floats: (name) =>
      [2, 7].flatMap((field) => [
        ...new Float32Array(new Uint8Array(attributes.get(name)?.joined(field) ?? []).buffer),
      ]),
    texts: (name) => [4, 9].flatMap((field) => attributes.get(name)?.texts(field) ?? []),
  };
}

function externalOf(tensor: Message): Map<string, string> {
  return new Map(tensor.messages(13).map((entry) => [entry.text(1), entry.text(2)]));
}

function readTensor(name: string, tensor: Message, external: Map<string, Uint8Array>): Tensor | undefined {
  const [dtype, shape, place] = [DTYPES[tensor.integer(2)], tensor.integers(1), externalOf(tensor)];
  if (!dtype) return undefined;
  const file = external.get(place.get('location') ?? '');
  if (file)
    return tensorOf(
      name,
      dtype,
      shape,
      file.subarray(new Cursor(file).skip(Number(place.get('offset') ?? 0)).at),
    );
  if (tensor.has(9)) return tensorOf(name, dtype, shape, alignInPlace(tensor.bytes(9)));
  if (dtype === 'F32' || dtype === 'F64')
    return tensorOf(name, dtype, shape, tensor.joined(dtype === 'F32' ? 4 : 10));

  const integers = tensor.integers(dtype === 'I64' ? 7 : 5);
  if (integers.length < sizeOf(shape)) throw truncated();
  if (dtype.includes('F'))
    return tensorOf(name, dtype, shape, new Uint8Array(new Uint16Array(integers).buffer));
  return derived(name, shape, () => new Float32Array(integers));
}
