import { LIMITS } from '../../model/model.ts';
import type { Framework } from '../containers/contents.ts';
import { importProblems } from '../problems.ts';
import { sizeOf, type Tensor } from '../tensor.ts';
import { partsOf } from './names.ts';

export interface FoundDense {
  weight: Tensor;
  bias?: Tensor;
  /** Whether the weight is [in, out]. */
  inputsFirst: boolean;
  inputs: number;
  outputs: number;
}

const MAX_CANDIDATES = 16;
const NOT_A_BIAS = /start|end|stop|boundary|trans/i;

/**
 * The longest chain of matrices that leads from the recurrent output, of one of `widths`, to the emissions.
 * A transition matrix may have one or two more tags than those.
 */
export function findDense(
  tensors: Tensor[],
  widths: number[],
  crfSize: number | undefined,
  framework: Framework,
): FoundDense[] {
  const inCrf = ({ name }: Tensor): number => Number(/crf[_\d]*[./]/i.test(name));
  const matrices = tensors
    .filter(
      ({ name, shape }) =>
        shape.length === 2 && shape[0]! > 1 && !/emb\w*(\.weight)?$|(mask|transitions)$/i.test(name),
    )
    .sort((a, b) => inCrf(a) - inCrf(b))
    .slice(0, MAX_CANDIDATES);
  const isEnd = (width: number): boolean =>
    crfSize ? [0, 1, 2].includes(crfSize - width) : width <= LIMITS.tags + 2;

  function longest(width: number, chain: FoundDense[], flip: boolean): FoundDense[] {
    let best = chain.length > 0 && isEnd(width) ? chain : [];
    for (const weight of chain.length > LIMITS.layers ? [] : matrices) {
      const inputsFirst = isInputsFirst(weight, framework) !== flip;
      const [inputs = 0, outputs = 0] = inputsFirst ? weight.shape : weight.shape.toReversed();
      if (inputs !== width || chain.some((layer) => layer.weight === weight)) continue;
      const found = longest(outputs, [...chain, { weight, inputsFirst, inputs, outputs }], flip);
      if (found.length > best.length) best = found;
    }
    return best;
  }

  for (const flip of [false, true]) {
    const chain = widths.map((width) => longest(width, [], flip)).find((found) => found.length > 0);
    if (chain) return withBiases(chain, tensors);
  }
  throw importProblems.error('noDense', { width: widths[0]! });
}

function isInputsFirst({ name }: Tensor, framework: Framework): boolean {
  if (framework === 'arrays') return !name.endsWith('.weight');
  return framework === 'tensorflow' || framework === 'keras' || framework === 'paddle';
}

/** Each layer takes the vector of its size whose name is most like its weight's. */
function withBiases(chain: FoundDense[], tensors: Tensor[]): FoundDense[] {
  const free = new Set(
    tensors.filter(
      ({ name, shape }) => shape.at(-1) === sizeOf(shape) && !NOT_A_BIAS.test(partsOf(name).leaf),
    ),
  );
  const stem = (name: string): string =>
    name.replace(/(weights?|kernel|bias(es)?|(?<![a-z])[wb](?![a-z]))/gi, '');
  const likenesses = [
    (a: string, b: string) => stem(a) === stem(b),
    (a: string, b: string) => partsOf(a).scope === partsOf(b).scope,
    (_: string, b: string) => /bias/i.test(b),
  ];
  for (const alike of likenesses) {
    for (const layer of chain) {
      layer.bias ??= [...free].find(
        ({ name, shape }) => shape.at(-1) === layer.outputs && alike(layer.weight.name, name),
      );
      if (layer.bias) free.delete(layer.bias);
    }
  }
  return chain;
}
