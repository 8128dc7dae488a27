import type { GateActivation } from '../../model/model.ts';
import { type Recorded, recordGates } from '../containers/contents.ts';
import { damaged, importProblems, unsupported } from '../problems.ts';
import { concatenate, derived, sizeOf, type Tensor } from '../tensor.ts';
import { pickGates } from './cells.ts';
import type { GraphNode } from './onnx-graph.ts';

const UNDERSTOOD =
  /^(activations|activation_(alpha|beta)|direction|hidden_size|layout|linear_before_reset|output_sequence)$/;
const REARRANGES = /^(Identity|Cast|Expand|Tile|Slice|Split|Gather|Reshape|Transpose|Squeeze|Unsqueeze)$/;

/** W [directions, G·H, E], R [directions, G·H, H] and B [directions, 2·G·H], with gates i o f g or z r n. */
export function recurrentTensors(
  node: GraphNode,
  given: (Tensor | undefined)[],
  layer: number,
  reversed: boolean,
  recorded: Recorded,
): Tensor[] {
  const [, input, hidden, bias] = given;

  if (input?.shape.length !== 3 || hidden?.shape.length !== 3 || (node.inputs[3] && !bias))
    throw unsupported(node.name, 'computedWeights');
  const [directions = 0, size = 0] = hidden.shape;
  if (directions > 2 || input.shape[0] !== directions) throw damaged(`"${node.name}" has impossible weights`);
  for (const attribute of node.attributes) {
    const isOff = attribute === 'input_forget' && !node.integers(attribute)[0];
    if (!isOff && !UNDERSTOOD.test(attribute)) refuseOption(node, attribute);
  }
  if (node.inputs[7]) throw unsupported(node.name, 'peepholes');
  const resetBefore = node.op === 'GRU' ? !node.integers('linear_before_reset')[0] : undefined;
  recordGates(recorded, node.name, gateActivationOf(node), resetBefore);

  const order = node.op === 'LSTM' ? [0, 2, 3, 1] : [1, 0, 2];
  const backward = reversed !== (node.texts('direction')[0] === 'reverse');
  return Array.from({ length: directions }, (_, d) => {
    const part = (name: string, source: Tensor, shape: number[], index: number): Tensor => {
      const length = sizeOf(shape);
      if ((index + 1) * length > sizeOf(source.shape)) throw damaged(`"${source.name}" is too short`);
      return derived(`rnn.${name}_l${layer}${d === 1 || backward ? '_reverse' : ''}`, shape, () =>
        concatenate(pickGates(source.values().subarray(index * length, (index + 1) * length), order)),
      );
    };
    const biases = bias
      ? [part('bias_ih', bias, [size], 2 * d), part('bias_hh', bias, [size], 2 * d + 1)]
      : [];
    return [
      part('weight_ih', input, input.shape.slice(1), d),
      part('weight_hh', hidden, hidden.shape.slice(1), d),
      ...biases,
    ];
  }).flat();
}

function refuseOption({ name }: GraphNode, option: string): never {
  throw importProblems.error('unsupportedOption', { name, option });
}

/** Each direction lists its gates' activation, and then those of its candidate and its output, which must be tanh. */
function gateActivationOf(node: GraphNode): GateActivation {
  const names = node.texts('activations').map((name) => name.toLowerCase());
  const [gates = 'sigmoid'] = names;
  const perDirection = node.op === 'LSTM' ? 3 : 2;
  const isUsual = names.every((name, i) => name === (i % perDirection === 0 ? gates : 'tanh'));
  if (!isUsual || !/^(hard)?sigmoid$/.test(gates))
    refuseOption(node, `activations=${node.texts('activations')}`);
  if (gates === 'sigmoid') return gates;

  // Each hard sigmoid takes the next value of both lists, or ONNX's default.
  const areAll = (attribute: string, fallback: number, wanted: number): boolean =>
    Array.from(
      { length: names.length / perDirection },
      (_, d) => node.floats(attribute)[d] ?? fallback,
    ).every((value) => Math.abs(value - wanted) < 1e-5);
  const refuse = (attribute: string): never =>
    refuseOption(node, `${attribute}=${node.floats(attribute).map((value) => Number(value.toPrecision(4)))}`);
  const kind = areAll('activation_alpha', 0.2, 1 / 5)
    ? 'hardSigmoid5'
    : areAll('activation_alpha', 0.2, 1 / 6)
      ? 'hardSigmoid6'
      : refuse('activation_alpha');
  return areAll('activation_beta', 0.5, 0.5) ? kind : refuse('activation_beta');
}

/**
 * Throws unless the node starts from zeros, however the exporter spelt them. A state that the caller feeds, or that is
 * drawn at random as in PyTorch's tutorial, holds nothing learnt, and counts as zero.
 */
export function refuseInitialState(
  node: GraphNode,
  nodes: GraphNode[],
  constants: ReadonlyMap<string, Tensor>,
): void {
  const isZero = (tensor?: Tensor): boolean => !tensor?.values().some((value) => value !== 0);
  for (const [input, option] of [
    [5, 'initial_h'],
    [6, 'initial_c'],
  ] as const) {
    const sources = new Set([node.inputs[input]]); // grows while it is walked
    for (const value of sources) {
      if (!value) continue;
      const producer = nodes.find(({ outputs }) => outputs.includes(value));
      if (constants.has(value) || !producer || producer.op === 'ConstantOfShape') {
        if (!isZero(constants.get(value) ?? producer?.tensor('value'))) refuseOption(node, `${option} ≠ 0`);
      } else if (producer.op === 'Concat') producer.inputs.forEach((part) => sources.add(part));
      else if (REARRANGES.test(producer.op)) sources.add(producer.inputs[0]);
      else if (!producer.op.startsWith('Random')) refuseOption(node, `${option} = ${producer.op}(…)`);
    }
  }
}
