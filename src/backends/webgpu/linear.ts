import source from '../../../shaders/matmul.wgsl?raw';
import { DENSE_ACTIVATIONS, type DenseActivation } from '../../model/model.ts';
import type { Gpu, Kernel } from './gpu.ts';
import type { Job } from './job.ts';
import { padded } from './layout.ts';
import { floatFormat, type WeightFormat } from './weights.ts';

const ROWS = 8;

export interface LinearOptions {
  activation?: DenseActivation;
  format?: WeightFormat;
  /** Whether the bias is a table, from which each row picks its own. */
  looksUp?: boolean;
}

export interface LinearWeights {
  weights: GPUBuffer; // [inputs, outputs]
  bias: GPUBuffer; // [outputs], or with `looksUp`, [ids, outputs]
  /** With `looksUp`. */
  ids?: GPUBuffer; // [rows]
}

/** A matrix product of one shape. Its rows are padded to whole vec4s. */
export class Linear {
  private constructor(
    private readonly kernel: Kernel,
    readonly inputs: number,
    readonly outputs: number,
  ) {}

  static async compile(
    gpu: Gpu,
    inputs: number,
    outputs: number,
    options: LinearOptions = {},
  ): Promise<Linear> {
    const {
      activation = 'linear',
      format = floatFormat(inputs * padded(outputs)),
      looksUp = false,
    } = options;
    const kernel = await gpu.compile('matrix product', format.source + source, {
      ...format.constants,
      ROWS,
      INPUTS: inputs / 4,
      OUTPUTS: padded(outputs) / 4,
      WIDTH: outputs,
      LOOKS_UP: looksUp,
      ACTIVATION: DENSE_ACTIVATIONS.indexOf(activation),
    });
    return new Linear(kernel, inputs, padded(outputs));
  }

  /** [rows, inputs] to [rows, outputs]. */
  run(
    job: Job,
    rows: number,
    input: GPUBuffer,
    // The kernel's binding for ids needs a buffer even where it is not read.
    { weights, bias, ids = bias }: LinearWeights,
    output = job.scratch(rows * this.outputs),
  ): GPUBuffer {
    const rowCost = this.inputs * this.outputs;
    for (const [first, end] of job.slices(rows, rowCost)) {
      const threads = (Math.ceil((end - first) / ROWS) * this.outputs) / 4;
      job.flat(
        this.kernel,
        threads,
        [first, end],
        [input, weights, bias, ids, output],
        (end - first) * rowCost,
      );
    }
    return output;
  }
}
