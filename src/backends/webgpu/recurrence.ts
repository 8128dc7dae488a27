import gru from '../../../shaders/gru.wgsl?raw';
import lstm from '../../../shaders/lstm.wgsl?raw';
import recurrent from '../../../shaders/recurrent.wgsl?raw';
import shared from '../../../shaders/tile.wgsl?raw';
import { unitsOf, type GateActivation, type RecurrentLayer } from '../../model/model.ts';
import { problems } from '../problems.ts';
import type { Gpu, Kernel } from './gpu.ts';
import { paddedRanges, type Job } from './job.ts';
import { indices, outputColumns, padded } from './layout.ts';
import { fitShape, shapeFor, type ShapeName, shapesOf, type Tiling } from './shapes.ts';
import type { WeightFormat } from './weights.ts';
import type { Constants } from './wgsl.ts';

/** Reading the weights bounds a narrow tile, which so takes about as long as one of this many sentences. */
const FULL_TILE = 8;
const GATE_SLOPES: Record<GateActivation, number> = { sigmoid: 0, hardSigmoid5: 1 / 5, hardSigmoid6: 1 / 6 };

/** A batch's sentences, longest first, so that those of a tile end together. */
export interface Sentences {
  ranges: Uint32Array; // [sentences, 2] first position and length
  positions: number;
}

export function longestFirst(offsets: Uint32Array): Sentences {
  const lengths = offsets.subarray(1).map((end, i) => end - offsets[i]!);
  const order = Array.from(lengths.keys()).sort((a, b) => lengths[b]! - lengths[a]!);
  return {
    ranges: Uint32Array.from(order.flatMap((i) => [offsets[i]!, lengths[i]!])),
    positions: offsets.at(-1)!,
  };
}

export interface TileSource {
  code: string;
  constants: Constants;
  /** The workgroup memory that a unit of one sentence takes. */
  stateWords: number;
  quadWords: number;
}

/** A kernel that follows tile.wgsl, compiled in each shape of a tiling. */
export class TileKernel {
  private constructor(
    private readonly compiled: Map<ShapeName, { kernel: Kernel; tile: number }>,
    private readonly tiling: Tiling,
    private readonly layer: RecurrentLayer,
  ) {}

  static async compile(
    gpu: Gpu,
    source: TileSource,
    layer: RecurrentLayer,
    tiling: Tiling,
  ): Promise<TileKernel> {
    const units = padded(unitsOf(layer));
    const compiling = shapesOf(tiling).map(async (name) => {
      const shape = fitShape(name, { ...source, units }, gpu);
      const kernel = await gpu.compile(layer.cell, shared + source.code, {
        UNITS: units,
        DIRECTIONS: layer.directions.length,
        GATE_SLOPE: GATE_SLOPES[layer.gateActivation],
        ...shape,
        ...source.constants,
      });
      return [name, { kernel, tile: shape.TILE }] as const;
    });
    return new TileKernel(new Map(await Promise.all(compiling)), tiling, layer);
  }

  run(job: Job, { ranges }: Sentences, buffers: GPUBuffer[]): void {
    const count = ranges.length / 2;
    const { kernel, tile } = this.compiled.get(job.rehearsal?.shape ?? shapeFor(this.tiling, count))!;
    const sweep = {
      steps: ranges[1]!,
      groups: Math.ceil(count / tile),
      directions: this.layer.directions.length,
      stepCost: 4 * padded(unitsOf(this.layer)) ** 2 * FULL_TILE,
    };
    job.sweep(kernel, sweep, [job.input(paddedRanges(ranges, tile)), ...buffers]);
  }
}

/** A layer's x·W + b. */
export interface Gates {
  buffer: GPUBuffer; // [rows, direction, unit, 4]
  /** Absent when the rows are the positions. */
  rows?: Uint32Array; // [positions]
}

export interface States {
  outputs: GPUBuffer; // [positions, direction, unit]
  /** The LSTM's only. */
  cells?: GPUBuffer; // [positions, direction, unit]
}

/** The time loop of one recurrent layer. */
export class Recurrence {
  private constructor(
    private readonly kernel: TileKernel,
    private readonly width: number,
    private readonly hasCells: boolean,
  ) {}

  /** In `training`, the LSTM replaces its gates' inputs with their values. */
  static async compile(
    gpu: Gpu,
    layer: RecurrentLayer,
    { format, tiling, training = false }: { format: WeightFormat; tiling: Tiling; training?: boolean },
  ): Promise<Recurrence> {
    const { cell } = layer;
    if (cell === 'coupledLstm') throw problems.error('coupledLstm');
    const source = {
      code: format.source + recurrent + (cell === 'lstm' ? lstm : gru),
      constants: { ...format.constants, TRAINING: training, RESET_BEFORE: cell === 'gruResetBefore' },
      stateWords: 1,
      quadWords: format.quadWords,
    };
    const kernel = await TileKernel.compile(gpu, source, layer, tiling);
    return new Recurrence(kernel, outputColumns(layer).width, cell === 'lstm');
  }

  run(job: Job, sentences: Sentences, weights: GPUBuffer, gates: Gates): States {
    const { positions } = sentences;
    const outputs = job.scratch(positions * this.width);
    const cells = this.hasCells ? [job.scratch(positions * this.width)] : [];
    this.kernel.run(job, sentences, [
      weights,
      gates.buffer,
      job.input(gates.rows ?? indices(positions)),
      outputs,
      ...cells,
    ]);
    return { outputs, cells: cells[0] };
  }
}
