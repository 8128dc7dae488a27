import { parseScheme } from '../crf/scheme.ts';
import { type Cell, type Channel, type Model, type ModelCard, unitsOf } from './model.ts';
import { parameterCount } from './weights.ts';

/** A model's shape and tags, without its weights. */
export interface ModelInfo {
  name: string;
  card?: ModelCard;
  token: 'character' | 'word';
  vocabularySize: number;
  parameters: number;
  inputs: { kind: Channel['kind']; rows: number; width: number }[];
  recurrent: { cell: Cell; units: number; directions: number }[];
  /** The width of each dense layer's output. */
  dense: number[];
  tags: string[];
  types: string[];
}

/** An imported model has no card. By default it gives exactly the answers of its own framework. */
export function isImported({ card }: Pick<ModelInfo, 'card'>): boolean {
  return card === undefined;
}

export function infoOf(model: Model): ModelInfo {
  return {
    name: model.name,
    card: model.card,
    token: model.text.token,
    vocabularySize: model.vocabulary.size,
    parameters: parameterCount(model),
    inputs: model.inputs.map(({ kind, embedding }) => ({
      kind,
      rows: embedding.rows,
      width: embedding.cols,
    })),
    recurrent: model.recurrent.map((layer) => ({
      cell: layer.cell,
      units: unitsOf(layer),
      directions: layer.directions.length,
    })),
    dense: model.dense.map(({ weight }) => weight.rows),
    tags: model.tags,
    types: [...parseScheme(model.tags).tagsOfType.keys()],
  };
}
