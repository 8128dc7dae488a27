import floatSource from '../../../shaders/float-weights.wgsl?raw';
import int8Source from '../../../shaders/int8-weights.wgsl?raw';
import { asInt8 } from '../int8.ts';
import { pack, type ProductLayout } from './layout.ts';
import type { Constants } from './wgsl.ts';
import type { Words } from './workspace.ts';

/** How a product's weights are stored, and the code through which its kernel reads them. */
export interface WeightFormat {
  source: string;
  constants: Constants;
  /** What four weights take. */
  quadWords: 1 | 4;
}

export function floatFormat(weights: number): WeightFormat {
  return { source: floatSource, constants: { QUADS: weights / 4 }, quadWords: 4 };
}

/** Weights that were stored as int8 stay so, at a quarter of the bytes. Any others are f32. */
export function packWeights(layout: ProductLayout): { format: WeightFormat; data: Words } {
  const { words: count, parts, outputs, blocks } = layout;
  const data = new Uint32Array(count / 4 + blocks * outputs);
  const integers = new Int8Array(data.buffer, 0, count); // [blocks, inputs, outputs]
  const scales = new Float32Array(data.buffer, count); // [blocks, outputs]
  for (const [matrix, mapping] of parts) {
    const stored = asInt8(matrix);
    if (!stored) return { format: floatFormat(count), data: pack(layout) };
    mapping((inModel, onGpu) => {
      integers[onGpu] = stored.integers[inModel]!;
      const output = Math.floor((onGpu * blocks) / count) * outputs + (onGpu % outputs);
      scales[output] = stored.scales[Math.floor(inModel / matrix.cols)]!;
    });
  }
  const constants = { QUADS: count / 4, SCALES: scales.length };
  return { format: { source: int8Source, constants, quadWords: 1 }, data };
}
