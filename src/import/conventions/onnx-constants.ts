import { LIMITS } from '../../model/model.ts';
import { concatenate, derived, gather, rowMajor, sizeOf, type Tensor } from '../tensor.ts';
import type { GraphNode } from './onnx-graph.ts';

/** Exporters leave large weights to be sliced and stacked at run time. This gives such a node's output. */
export function foldConstant(node: GraphNode, inputs: (Tensor | undefined)[]): Tensor | undefined {
  const [data] = inputs;
  if (!data || inputs.some((input, i) => !input && node.inputs[i])) return undefined;
  const { name, shape } = data;
  const integers = (attribute: string, input: number): number[] => [
    ...(inputs[input]?.values() ?? node.integers(attribute)),
  ];
  const reshaped = (lengths: number[]): Tensor | undefined =>
    lengths.every((length) => Number.isInteger(length) && length >= 0) && sizeOf(lengths) === sizeOf(shape)
      ? { ...data, shape: lengths }
      : undefined;

  switch (node.op) {
    case 'Identity':
    case 'Cast':
      return data;
    case 'Transpose':
      return transposed(
        data,
        node.attributes.includes('perm') ? node.integers('perm') : [...shape.keys()].reverse(),
      );
    case 'Unsqueeze':
      return reshaped(
        integers('axes', 1)
          .slice(0, 8)
          .reduce((lengths, axis) => lengths.toSpliced(axis, 0, 1), shape),
      );
    case 'Reshape': {
      const lengths = integers('shape', 1);
      const known = lengths.reduce((size, length) => size * Math.abs(length), 1);
      return reshaped(lengths.map((length) => (length === -1 ? sizeOf(shape) / known : length)));
    }
    case 'Slice': {
      const [starts, ends, axes, steps] = ['starts', 'ends', 'axes', 'steps'].map((key, i) =>
        integers(key, i + 1),
      );
      const [rows = 0, ...rest] = shape;
      const [from, to] = [starts![0]!, Math.min(ends![0]!, rows)];
      if (starts!.length !== 1 || axes![0] || (steps![0] ?? 1) !== 1 || !(from >= 0 && to >= from))
        return undefined;
      return derived(name, [to - from, ...rest], () =>
        data.values().subarray(from * sizeOf(rest), to * sizeOf(rest)),
      );
    }
    case 'Concat': {
      // Only along the first axis that is longer than 1, where the parts lie end to end.
      const axis = node.integers('axis')[0] ?? 0;
      const parts = inputs.flatMap((input) => input ?? []);
      const others = (part: Tensor): string => String(part.shape.toSpliced(axis, 1));
      if (sizeOf(shape.slice(0, axis)) !== 1 || parts.some((part) => others(part) !== others(data)))
        return undefined;
      const joined = shape.toSpliced(
        axis,
        1,
        parts.reduce((sum, part) => sum + (part.shape.at(axis) ?? 0), 0),
      );
      if (sizeOf(joined) > 8 * LIMITS.units ** 2 * 2) return undefined; // more than any layer's weights
      return derived(name, joined, () => concatenate(parts.map((part) => part.values())));
    }
    default:
      return undefined;
  }
}

export function transposed(tensor: Tensor, axes: number[]): Tensor {
  if (String(axes.toSorted()) !== String([...tensor.shape.keys()]))
    throw new RangeError('a Transpose has impossible axes');
  const [shape, strides] = [tensor.shape, rowMajor(tensor.shape)].map((all) =>
    axes.map((axis) => all[axis]!),
  );
  return derived(tensor.name, shape!, () => gather(tensor.values(), shape!, strides!));
}
