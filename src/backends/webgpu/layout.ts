import type { Matrix } from '../../model/matrix.ts';
import { unitsOf, type CrfWeights, type Direction, type RecurrentLayer } from '../../model/model.ts';

/** Every width on the GPU is a whole number of vec4s. The padding has zero weights, so it stays inert. */
export function padded(width: number): number {
  return 4 * Math.ceil(width / 4);
}

/** Where each of a model's features lies in a padded row. */
export interface Columns {
  places: number[];
  width: number;
}

/** Blocks side by side, each padded. */
export function blocks(widths: number[]): Columns {
  const places: number[] = [];
  let width = 0;
  for (const size of widths) {
    for (let i = 0; i < size; i++) places.push(width + i);
    width += padded(size);
  }
  return { places, width };
}

export function outputColumns(layer: RecurrentLayer): Columns {
  return blocks(layer.directions.map(() => unitsOf(layer)));
}

/** Calls `link` for each weight, with its index in the model's array and in the GPU's. */
type Mapping = (link: (inModel: number, onGpu: number) => void) => void;

/** How some of a model's arrays are laid out in one buffer. */
export interface Layout {
  words: number;
  parts: [matrix: Matrix, mapping: Mapping][];
}

/** A product's weights, as [blocks, inputs, outputs]. */
export interface ProductLayout extends Layout {
  blocks: number;
  outputs: number;
}

export function pack({ words, parts }: Layout): Float32Array {
  const packed = new Float32Array(words);
  for (const [{ data }, mapping] of parts) mapping((inModel, onGpu) => (packed[onGpu] = data[inModel]!));
  return packed;
}

/** Writes a buffer's contents back into the layout's arrays. */
export function unpack({ parts }: Layout, packed: Float32Array): void {
  for (const [{ data }, mapping] of parts) mapping((inModel, onGpu) => (data[inModel] = packed[onGpu]!));
}

/** matrix[row, col] goes to rowPlaces[row] + colPlaces[col], unless the latter is negative. */
function part(matrix: Matrix, rowPlaces: number[], colPlaces: number[]): Layout['parts'][0] {
  const mapping: Mapping = (link) => {
    for (let row = 0; row < rowPlaces.length; row++) {
      const [source, target] = [row * matrix.cols, rowPlaces[row]!];
      for (let i = 0; i < colPlaces.length; i++)
        if (colPlaces[i]! >= 0) link(source + i, target + colPlaces[i]!);
    }
  };
  return [matrix, mapping];
}

const asColumn = (data: Float32Array): Matrix => ({ rows: data.length, cols: 1, data });
const counting = (length: number, step = 1, from = 0): number[] =>
  Array.from({ length }, (_, i) => from + i * step);

/** 0, 1, 2, … */
export function indices(length: number): Uint32Array {
  return new Uint32Array(length).map((_, i) => i);
}

/** [rows, padded cols] */
export function tableLayout(table: Matrix): Layout {
  const width = padded(table.cols);
  return {
    words: table.rows * width,
    parts: [part(table, counting(table.rows, width), counting(table.cols))],
  };
}

/** [padded length] */
export function vectorLayout(vector: Float32Array): Layout {
  return tableLayout({ rows: 1, cols: vector.length, data: vector });
}

/** [inputs, padded outputs], from the model's [outputs, inputs]. */
export function denseLayout(weight: Matrix, inputs: Columns): ProductLayout {
  const width = padded(weight.rows);
  const rows = inputs.places.map((place) => place * width);
  return {
    words: inputs.width * width,
    blocks: 1,
    outputs: width,
    parts: [part(weight, counting(weight.rows), rows)],
  };
}

/** The model keeps each gate's units together; the GPU keeps each unit's gates in one vec4. */
function gatePlaces({ hidden }: Direction, from: number): number[] {
  return counting(hidden.rows).map((row) => from + 4 * (row % hidden.cols) + Math.floor(row / hidden.cols));
}

/** The width of a layer's gates at one position: [direction, padded unit, 4]. */
export function gatesWidth(layer: RecurrentLayer): number {
  return 4 * outputColumns(layer).width;
}

/** [inputs, direction, unit, 4]. An input whose place is negative is left out. */
export function inputLayout(layer: RecurrentLayer, inputs: Columns): ProductLayout {
  const [width, units] = [gatesWidth(layer), padded(unitsOf(layer))];
  const rows = inputs.places.map((place) => place * width);
  const parts = layer.directions.map((direction, d) =>
    part(direction.input, gatePlaces(direction, 4 * units * d), rows),
  );
  return { words: inputs.width * width, blocks: 1, outputs: width, parts };
}

/** [direction, unit, 4]. A GRU's spare fourth lane carries its candidate bias. */
export function biasLayout(layer: RecurrentLayer): Layout {
  const units = padded(unitsOf(layer));
  const parts = layer.directions.flatMap((direction, d) => {
    const { bias, candidateBias = new Float32Array() } = direction;
    return [
      part(asColumn(bias), gatePlaces(direction, 4 * units * d), [0]),
      part(asColumn(candidateBias), counting(candidateBias.length, 4, 4 * units * d + 3), [0]),
    ];
  });
  return { words: gatesWidth(layer), parts };
}

/** [direction, from, unit, 4] */
export function hiddenLayout(layer: RecurrentLayer): ProductLayout {
  const units = padded(unitsOf(layer));
  const rows = counting(unitsOf(layer), 4 * units);
  const parts = layer.directions.map((direction, d) =>
    part(direction.hidden, gatePlaces(direction, 4 * units * units * d), rows),
  );
  return { words: units * gatesWidth(layer), blocks: parts.length, outputs: 4 * units, parts };
}

/** The struct in crf.wgsl. Reversed, it scores sentences read from their end. */
export function crfLayout({ transitions, start, end }: CrfWeights, reversed = false): Layout {
  const tags = start.length;
  const [rows, cols] = [counting(tags, tags), counting(tags)];
  const [opening, closing] = reversed ? [end, start] : [start, end];
  const parts = [
    reversed ? part(transitions, cols, rows) : part(transitions, rows, cols),
    part(asColumn(opening), cols, [tags * tags]),
    part(asColumn(closing), cols, [tags * tags + tags]),
  ];
  return { words: padded(tags * tags + 2 * tags), parts };
}
