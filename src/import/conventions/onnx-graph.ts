import type { Problem } from '../../errors.ts';
import type { DenseActivation } from '../../model/model.ts';
import type { Contents, Recorded } from '../containers/contents.ts';
import { importProblems, unsupported } from '../problems.ts';
import { sizeOf, type Tensor } from '../tensor.ts';
import { refuseUnsupported } from './names.ts';
import { foldConstant, transposed } from './onnx-constants.ts';
import { recurrentTensors, refuseInitialState } from './onnx-recurrent.ts';

export interface GraphNode {
  op: string;
  name: string;
  inputs: string[];
  outputs: string[];
  attributes: string[];
  tensor(attribute: string): Tensor | undefined;
  integers(attribute: string): number[];
  floats(attribute: string): number[];
  texts(attribute: string): string[];
}

/** Where a value in the graph comes from. */
interface Flow {
  after: 'embedding' | 'recurrent' | 'dense';
  reversed: boolean;
}

const ACTIVATIONS = new Map<string, DenseActivation | 'softmax'>([
  ['Tanh', 'tanh'],
  ['Relu', 'relu'],
  ['Sigmoid', 'sigmoid'],
  ['Softmax', 'softmax'],
  ['LogSoftmax', 'softmax'],
]);
const CHANGES_VALUES = /^(Erf|\w*[eE]lu|Hard\w+|Softplus|Softsign|Mish|Swish|Clip|Neg|Abs|Tanh|Sigmoid)$/;
const MOVES_DATA =
  /^(Transpose|Reshape|Squeeze|Unsqueeze|Identity|Dropout|Cast|Concat|Slice|Split|Flatten|Gather|Pad|ReverseSequence)$/;

/**
 * Initialisers have opaque names, so this follows the data from the embedding to the emissions, and gives
 * each layer's weights the names and layout that PyTorch would.
 */
export function followGraph(
  nodes: GraphNode[],
  stored: Tensor[],
): Pick<Contents, 'tensors' | 'recorded' | 'warnings'> {
  const constants = new Map(stored.map((tensor) => [tensor.name, tensor]));
  const flows = new Map<string, Flow>();
  const activations: NonNullable<Recorded['activations']> = [];
  const recorded: Recorded = { activations };
  const tensors: Tensor[] = [];
  const warnings: Problem[] = [];
  const add = (name: string, tensor: Tensor): number => tensors.push({ ...tensor, name });
  let layers = 0;

  for (const node of nodes) {
    const { op, name, inputs, outputs } = node;
    const given = inputs.map((input) => constants.get(input));
    const sources = inputs.flatMap((input) => flows.get(input) ?? []);
    const weight = given.find((tensor) => tensor && sizeOf(tensor.shape) > 1);
    const dense = `dense${activations.length}`;
    let flow: Flow | undefined = sources[0];

    const folded = flow ? undefined : foldConstant(node, given);
    if (folded) constants.set(outputs[0]!, folded);
    else if (op === 'Gather' && given[0]?.shape.length === 2 && !given[1] && activations.length === 0) {
      add(`embedding${tensors.length}.weight`, given[0]);
      flow = { after: 'embedding', reversed: false };
    } else if (op === 'LSTM' || op === 'GRU') {
      if (activations.length > 0) throw unsupported(name, 'earlyDense');
      refuseInitialState(node, nodes, constants);
      tensors.push(...recurrentTensors(node, given, layers++, flow?.reversed ?? false, recorded));
      flow = { after: 'recurrent', reversed: flow?.reversed ?? false };
    } else if (!flow || op === 'Shape' || op === 'Size' || op === 'ArgMax') flow = undefined;
    else if ((op === 'MatMul' || op === 'Gemm') && given[1]?.shape.length === 2) {
      const scaled = ['alpha', 'beta'].find((factor) => (node.floats(factor)[0] ?? 1) !== 1);
      if (scaled) throw importProblems.error('unsupportedOption', { name, option: `${scaled} ≠ 1` });
      add(
        `dense${activations.push('linear')}.weight`,
        node.integers('transB')[0] ? given[1] : transposed(given[1], [1, 0]),
      );
      if (given[2]) add(`dense${activations.length}.bias`, given[2]);
      flow = { after: 'dense', reversed: false };
    } else if (op === 'Add' && flow.after === 'dense' && weight && isNewBias(weight, dense, tensors))
      add(`${dense}.bias`, weight);
    else if (ACTIVATIONS.has(op) && activations.at(-1) === 'linear')
      activations.splice(-1, 1, ACTIVATIONS.get(op)!);
    else if (op === 'Add' && sources.length === 2 && sources.every(({ after }) => after === 'recurrent'))
      recorded.merge = 'sum';
    else if (MOVES_DATA.test(op)) {
      const reverses =
        op === 'ReverseSequence' || (op === 'Slice' && given[4]?.values().includes(-1) === true);
      flow = { ...flow, reversed: flow.reversed !== reverses };
    } else {
      refuseUnsupported(op, name);
      // What changes the emissions one by one is part of the network; a decoder reduces them or loops over them.
      const isScaling = /^(Mul|Div)$/.test(op) && given.some(Boolean);
      if (flow.after !== 'dense' || isScaling || CHANGES_VALUES.test(op))
        throw importProblems.error('unsupportedOption', { name, option: op });
      if (warnings.length === 0) warnings.push(importProblems.notice('decoderLeftOut', { name }));
      flow = undefined;
    }
    // A recurrent node's other outputs are its last states.
    if (flow) for (const output of op === 'Split' ? outputs : outputs.slice(0, 1)) flows.set(output, flow);
  }

  const crf = stored.filter(({ name }) => /(trans(?!pose)|chain_kernel|_boundary)[^/]*$/i.test(name));
  return { tensors: layers > 0 ? [...tensors, ...crf] : stored, recorded, warnings };
}

function isNewBias(bias: Tensor, dense: string, tensors: Tensor[]): boolean {
  const last = tensors.at(-1);
  return (
    last?.name === `${dense}.weight` &&
    last.shape[0] === sizeOf(bias.shape) &&
    !/trans(?!pose)/i.test(bias.name)
  );
}
