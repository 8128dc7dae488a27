import type { Problem } from '../../errors.ts';
import { LIMITS } from '../../model/model.ts';
import type { Contents } from '../containers/contents.ts';
import { importProblems, unsupported } from '../problems.ts';
import type { Tensor } from '../tensor.ts';
import { familyOf, type FoundCell, findCells } from './cells.ts';
import { type FoundDense, findDense } from './dense.ts';
import { compareNames, isTrainingState, partsOf, refuseUnsupported, TRANSFORMER } from './names.ts';

/** Which tensor plays which role. It is found from shapes and names. */
export interface Structure {
  embedding: Tensor; // [tokens, width]
  boundaryEmbedding?: Tensor; // [4, width]
  recurrent: FoundCell[][]; // [layers, directions]
  dense: FoundDense[];
  crf?: FoundCrf;
  unused: Tensor[];
  warnings: Problem[];
}

export interface FoundCrf {
  matrix: Tensor;
  start?: Tensor;
  end?: Tensor;
  /** AllenNLP's allowed steps, with two more rows and columns for the start and the end. */
  mask?: Tensor;
}

const BACKWARD = /(?<![a-z])(bwd?|backwards?|reverse)(?![a-z])/i;
const DIRECTION_OR_NUMBER = /_?(?<![a-z])(bwd?|fwd?|backwards?|forwards?|reverse)(?![a-z])|_?\d+/gi;
const MAX_TENSORS = 2000;

export function findStructure(contents: Contents): Structure {
  const rest = new Set(weightsOf(contents));
  const take = <T extends Tensor | undefined>(tensor: T): T => (tensor && rest.delete(tensor), tensor);
  const warnings: Problem[] = [];

  const encoder = [...rest].find(({ name }) => TRANSFORMER.test(name));
  if (encoder) refuseUnsupported(encoder.name);
  if (!hasRecurrentLayer(contents)) {
    for (const { name } of rest) if (/opaque_kernel/.test(name)) refuseUnsupported(name);
    throw importProblems.error('notRecurrent');
  }
  if (rest.size > MAX_TENSORS) throw importProblems.error('tooManyTensors');
  for (const { name, shape } of rest)
    refuseUnsupported(shape.length === 1 && /\.weight$/.test(name) ? `${name}.gamma` : name, name);

  const cells = findCells([...rest], contents.recorded ?? {});
  cells.forEach((cell) => cell.tensors.forEach(take));
  const recurrent = layersOf(cells, warnings);
  const named = take(namedTransitions([...rest]));
  // PaddleNLP's decoder holds the matrix once more.
  for (let copy; (copy = namedTransitions([...rest])) && String(copy.values()) === String(named?.values());)
    take(copy);
  const [embedding, boundaryEmbedding] = embeddingsOf([...rest], recurrent[0]![0]!).map(take);

  const last = recurrent.at(-1)!;
  const dense = findDense([...rest], widthsOf(last), named?.shape[0], contents.framework);
  // A square matrix without a bias, after the emissions, is a transition matrix under some other name.
  const final = dense.at(-1)!;
  const trailing =
    !named &&
    dense.length > 1 &&
    !final.bias &&
    final.inputs === final.outputs &&
    contents.framework !== 'onnx';
  if (trailing) dense.pop();
  for (const { weight, bias } of dense) [weight, bias].forEach(take);
  const emissions = dense.at(-1)!.outputs;
  const matrix =
    named ??
    take([...rest].find((tensor) => isSquare(tensor) && [0, 1, 2].includes(tensor.shape[0]! - emissions)));
  if (matrix && !named) warnings.push(importProblems.notice('transitionsByShape', { name: matrix.name }));

  const vector = (pattern: RegExp): Tensor | undefined =>
    take(
      [...rest].find(
        ({ name, shape }) => String(shape) === String(emissions) && pattern.test(partsOf(name).leaf),
      ),
    );
  const crf = matrix && {
    matrix,
    start: vector(/start|begin|left_b|first|head/i),
    end: vector(/end|stop|right_b|last|tail/i),
    mask: take(
      [...rest].find(
        ({ name, shape }) =>
          /constraint_mask$/.test(name) && String(shape) === `${emissions + 2},${emissions + 2}`,
      ),
    ),
  };
  return { embedding: embedding!, boundaryEmbedding, recurrent, dense, crf, unused: [...rest], warnings };
}

export function hasRecurrentLayer({ tensors }: Contents): boolean {
  return tensors.some((tensor) => familyOf(tensor) && !isTrainingState(tensor));
}

export function namedTransitions(tensors: Tensor[]): Tensor | undefined {
  const squares = tensors.filter((tensor) => isSquare(tensor) && !/mask|transform/i.test(tensor.name));
  const named = (pattern: RegExp): Tensor | undefined => squares.find(({ name }) => pattern.test(name));
  return (
    named(/(trans|chain_kernel)\w*(\.weight)?$/i) ?? named(/crf[^./]*([./](?!kernel$|weight$)[^./]+)?$/i)
  );
}

/** The input widths that can follow a layer: its directions concatenated, or else merged. */
function widthsOf(layer: FoundCell[]): number[] {
  return [...new Set([layer.length * layer[0]!.units, layer[0]!.units])];
}

/** In running order, without training state or the second name that Paddle gives each recurrent weight. */
function weightsOf({ tensors, framework }: Contents): Tensor[] {
  const names = new Set(tensors.map(({ name }) => name));
  const isAlias = (name: string): boolean => {
    const [, scope, layer, backward, leaf] = /^(.*\.)(\d+)\.cell(?:_fw|(_bw))?\.(\w+)$/.exec(name) ?? [];
    return names.has(`${scope}${leaf}_l${layer}${backward ? '_reverse' : ''}`);
  };
  const weights = tensors.filter((tensor) => !isTrainingState(tensor) && !isAlias(tensor.name));
  const ordered = framework !== 'tensorflow' && framework !== 'arrays';
  return ordered ? weights : weights.sort((a, b) => compareNames(a.name, b.name));
}

function isSquare({ shape }: Tensor): boolean {
  return shape.length === 2 && shape[0] === shape[1] && shape[0]! <= LIMITS.tags + 2;
}

function layersOf(cells: FoundCell[], warnings: Problem[]): FoundCell[][] {
  const alike = (a: FoundCell, b: FoundCell): boolean =>
    a.cell === b.cell && a.inputs === b.inputs && a.units === b.units;
  const stem = (cell: FoundCell): string => cell.name.replace(DIRECTION_OR_NUMBER, '');
  const backward = cells.filter((cell) => BACKWARD.test(cell.name));
  const forward = cells.filter((cell) => !backward.includes(cell));
  const layers: FoundCell[][] = [];

  for (let cell; (cell = forward.shift());) {
    const own = cell;
    const twin =
      backward.find((other) => alike(own, other) && stem(own) === stem(other)) ??
      backward.find((other) => alike(own, other));
    if (twin) layers.push([own, ...backward.splice(backward.indexOf(twin), 1)]);
    else if (/bidirectional_rnn\/fw\//.test(own.name))
      layers.push([own, own]); // one cell object, passed twice
    else if (forward[0] && alike(own, forward[0]) && own.inputs !== own.units) {
      warnings.push(importProblems.notice('directionsByOrder', { first: own.name, second: forward[0].name }));
      layers.push([own, forward.shift()!]);
    } else layers.push([own]);
  }

  const stray =
    backward[0] ??
    layers.find((layer, l) => l > 0 && !widthsOf(layers[l - 1]!).includes(layer[0]!.inputs))?.[0];
  if (stray) throw unsupported(stray.name, 'branching');
  return layers;
}

/** The tokens' table, and perhaps the four rows of word boundaries, whose widths add up to the first input. */
function embeddingsOf(tensors: Tensor[], first: FoundCell): Tensor[] {
  const isNamed = ({ name }: Tensor): boolean => /emb|lookup/i.test(name);
  const tables = tensors
    .filter(({ shape }) => shape.length === 2)
    .sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)) || b.shape[0]! - a.shape[0]!);
  const named = tables.filter(isNamed);
  const [largest] = tables;
  const whole = (named.length > 0 ? named : tables).find(({ shape }) => shape[1] === first.inputs);
  if (whole && !/embedding2nn/.test(whole.name)) return [whole];

  const others = named.filter((table) => table !== largest);
  const boundaries = others.find(
    ({ shape }) => shape[0] === 4 && shape[1]! + largest!.shape[1]! === first.inputs,
  );
  if (boundaries) return [largest!, boundaries];
  if (others[0]) throw unsupported(others[0].name, 'otherInput');
  throw importProblems.error('noEmbedding', { name: first.name, width: first.inputs });
}
