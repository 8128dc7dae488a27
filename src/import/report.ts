import type { Problem } from '../errors.ts';
import { isTrainingState } from './conventions/names.ts';
import type { Structure } from './conventions/structure.ts';
import { type Note, note } from './notes.ts';
import type { Finding } from './settings.ts';
import type { Tensor } from './tensor.ts';

/** All that an import read, inferred and lacks, as plain data. */
export interface Report {
  files: FileReport[];
  /** What stops the import. */
  problem?: Problem;
  /** What it is waiting for. */
  missing: { part: 'checkpoint' | 'vocabulary' | 'tags'; problem: Problem }[];
  layers: Note[];
  tensors: TensorReport[];
  findings: Finding[];
  warnings: Problem[];
}

export interface FileReport {
  name: string;
  format?: string;
  used: boolean;
  failure?: Problem;
}

export interface TensorReport {
  name: string;
  shape: number[];
  use: 'used' | 'unused' | 'training';
}

const CELLS = {
  lstm: note('LSTM', 'LSTM'),
  gru: note('GRU', 'GRU'),
  gruResetBefore: note('GRU (reset before the product)', 'GRU（先重置后相乘）'),
  coupledLstm: note('coupled-gate LSTM', '耦合门 LSTM'),
};

export function describeTensors(tensors: Tensor[], structure?: Structure): TensorReport[] {
  const unused = new Set(structure?.unused ?? tensors);
  return tensors.map((tensor) => ({
    name: tensor.name,
    shape: tensor.shape,
    use: isTrainingState(tensor) ? 'training' : unused.has(tensor) ? 'unused' : 'used',
  }));
}

export function describeLayers({ embedding, boundaryEmbedding, recurrent, dense, crf }: Structure): Note[] {
  const size = (tensor: Tensor): string => tensor.shape.join(' × ');
  return [
    note(`Embedding ${size(embedding)}`, `嵌入 ${size(embedding)}`),
    ...(boundaryEmbedding
      ? [note(`Word boundaries ${size(boundaryEmbedding)}`, `词边界 ${size(boundaryEmbedding)}`)]
      : []),
    ...recurrent.map(([first, second]) => {
      const { en, zh } = CELLS[first!.cell];
      return note(
        `${second ? 'Bidirectional' : 'Forward'} ${en}, ${first!.units} units`,
        `${second ? '双向' : '单向'} ${zh}，${first!.units} 个单元`,
      );
    }),
    ...dense.map(({ inputs, outputs }) =>
      note(`Dense ${inputs} → ${outputs}`, `全连接 ${inputs} → ${outputs}`),
    ),
    crf ? note(`CRF ${size(crf.matrix)}`, `CRF ${size(crf.matrix)}`) : note('No CRF', '无 CRF'),
  ];
}
