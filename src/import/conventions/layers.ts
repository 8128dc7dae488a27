import { type Matrix, transpose, zeros } from '../../model/matrix.ts';
import {
  DENSE_ACTIVATIONS,
  type DenseActivation,
  type DenseLayer,
  type GateActivation,
  type RecurrentLayer,
} from '../../model/model.ts';
import type { Contents, Recorded } from '../containers/contents.ts';
import { importProblems, unsupported } from '../problems.ts';
import { assumed, type Decisions, inferred, type Proposal, read } from '../settings.ts';
import { matrixOf } from '../tensor.ts';
import type { FoundCell } from './cells.ts';
import type { Structure } from './structure.ts';

/** The recurrent and dense layers, with all that a framework does at run time folded into their weights. */
export function buildLayers(
  structure: Structure,
  { framework, recorded = {} }: Contents,
  decisions: Decisions,
): { recurrent: RecurrentLayer[]; dense: DenseLayer[] } {
  const first = structure.recurrent[0]![0]!;
  const lstm = structure.recurrent.flat().find(({ cell }) => cell === 'lstm');
  const forgetBias = lstm ? Number(decisions.decide('forgetBias', proposeForgetBias(lstm), ['0', '1'])) : 0;
  const gateActivation = decisions.decide(
    'gateActivation',
    proposeGateActivation(first, recorded),
  ) as GateActivation;
  const activations = decideActivations(structure, framework, recorded, decisions);

  let share: number | undefined;
  /** A matrix that read the merged directions of layer `l`, made to read them concatenated. */
  function afterLayer(l: number, matrix: Matrix, onlyDirection?: number): Matrix {
    const layer = structure.recurrent[l];
    if (!layer || matrix.cols === layer.length * layer[0]!.units) return matrix;
    if (onlyDirection !== undefined) return sideBySide(matrix, [1 - onlyDirection, onlyDirection]);
    share ??= decisions.decide('merge', proposeMerge(recorded)) === 'sum' ? 1 : 0.5;
    return sideBySide(matrix, [share, share]);
  }

  const recurrent = structure.recurrent.map((cells, l) => ({
    cell: cells[0]!.cell,
    gateActivation,
    directions: cells.map(({ name, cell, units, weights }, d) => {
      const direction = weights();
      const isForgetGate = (i: number): boolean => cell === 'lstm' && Math.floor(i / units) === 1;
      return {
        ...direction,
        // Each direction of a MultiRNNCell is a stack of its own.
        input: afterLayer(l - 1, direction.input, /multi_?rnn_?cell/i.test(name) ? d : undefined),
        bias: direction.bias.map((value, i) => value + (isForgetGate(i) ? forgetBias : 0)),
      };
    }),
  }));

  const dense = structure.dense.map(({ weight, bias, inputsFirst, outputs }, k) => {
    const matrix = inputsFirst ? transpose(matrixOf(weight)) : matrixOf(weight);
    return {
      activation: activations[k]!,
      weight: k === 0 ? afterLayer(recurrent.length - 1, matrix) : matrix,
      bias: bias?.values() ?? new Float32Array(outputs),
    };
  });
  return { recurrent, dense };
}

function sideBySide({ rows, cols, data }: Matrix, [left, right]: [number, number]): Matrix {
  const wide = zeros(rows, 2 * cols);
  data.forEach((value, i) => {
    const at = i + Math.floor(i / cols) * cols;
    wide.data[at] = left * value;
    wide.data[at + cols] = right * value;
  });
  return wide;
}

function proposeForgetBias({ family, name }: FoundCell): Proposal {
  if (family !== 'tensorflow1' || /cudnn_compatible/.test(name)) {
    return inferred(
      0,
      'This kind of cell adds nothing to its saved bias.',
      '这类单元不会在保存的偏置上再加常数。',
    );
  }
  return assumed(
    1,
    "TensorFlow 1's LSTM cells add it at run time and do not save it. Their default is 1.",
    'TensorFlow 1 的 LSTM 单元在运行时才加上它，并不保存；默认值为 1。',
  );
}

function proposeGateActivation({ family }: FoundCell, { gateActivation, kerasVersion }: Recorded): Proposal {
  if (gateActivation) return read(gateActivation, 'The file records it.', '文件中有记录。');
  if (family !== 'keras')
    return inferred('sigmoid', 'This kind of cell has sigmoid gates.', '这类单元的门使用 sigmoid。');
  if (kerasVersion?.endsWith('-tf')) {
    return assumed(
      'sigmoid',
      `Weights do not record it. This is the default of TensorFlow 2; TensorFlow 1, which also writes ${kerasVersion}, has hardSigmoid5.`,
      `权重不记录此项。这是 TensorFlow 2 的默认值；同样写入 ${kerasVersion} 的 TensorFlow 1 默认为 hardSigmoid5。`,
    );
  }
  const keras = `Keras ${kerasVersion ?? '2.3+'}`;
  return assumed(
    /^(1\.|2\.[012]\.)/.test(kerasVersion ?? '') ? 'hardSigmoid5' : 'sigmoid',
    `Weights do not record it. This is the default of ${keras}.`,
    `权重不记录此项。这是 ${keras} 的默认值。`,
  );
}

function proposeMerge({ merge }: Recorded): Proposal {
  if (merge) return read(merge, 'The file records it.', '文件中有记录。');
  return assumed(
    'sum',
    'The next layer is as wide as one direction, so the two were merged. The weights do not say how.',
    '下一层的宽度与单个方向相同，说明两个方向经过合并，但权重未记录合并方式。',
  );
}

function decideActivations(
  structure: Structure,
  framework: Contents['framework'],
  recorded: Recorded,
  decisions: Decisions,
): DenseActivation[] {
  const count = structure.dense.length;
  const hidden = (activation: string): string =>
    [...Array<string>(count - 1).fill(activation), 'linear'].join();
  const proposal = proposeActivations(structure, framework, recorded, hidden);
  const chosen = decisions
    .decide('activations', proposal, DENSE_ACTIVATIONS.map(hidden))
    .split(',') as DenseActivation[];
  if (chosen.length === count - 1) chosen.push('linear');
  if (chosen.length === count) return chosen;
  throw importProblems.error('activationCount', { expected: count, actual: chosen.length });
}

function proposeActivations(
  { dense, crf }: Structure,
  framework: Contents['framework'],
  { activations, heldActivation }: Recorded,
  hidden: (activation: string) => string,
): Proposal {
  if (activations?.length === dense.length) {
    // Without a CRF, a closing softmax changes neither the best tags nor their probabilities.
    const kept = activations.map((name, k) =>
      name === 'softmax' && !crf && k === dense.length - 1 ? 'linear' : name,
    );
    const softmax = dense[kept.indexOf('softmax')];
    if (softmax) throw unsupported(softmax.weight.name, 'earlySoftmax');
    return read(kept.join(), 'The file records them.', '文件中有记录。');
  }
  if (dense.length === 1)
    return inferred('linear', 'One dense layer gives the emissions.', '只有一个全连接层，直接给出发射分数。');
  if (heldActivation) {
    return inferred(
      hidden(heldActivation),
      `The pickled model holds a ${heldActivation} module.`,
      `保存的模型中含有 ${heldActivation} 模块。`,
    );
  }
  const toTags = dense.at(-2)!.outputs === dense.at(-1)!.outputs;
  return assumed(
    hidden(toTags ? 'linear' : framework === 'tensorflow' ? 'tanh' : 'relu'),
    'Weights do not record the activation between dense layers. This is the usual one for such a model.',
    '权重不记录全连接层之间的激活函数；这是此类模型最常用的一种。',
  );
}
