import type { Model } from '../../../model/model.ts';
import { layoutOf, viewOf, withWeights, type Group } from '../../training/parameters.ts';
import { adamCorrections, type Step, type TrainerState } from '../../training/trainer.ts';
import { Job } from '../job.ts';
import { pack, unpack, type Layout } from '../layout.ts';
import type { Workspace } from '../workspace.ts';
import { bitsOf, sumOfRows, type Kernels } from './kernels.ts';

const PARTS = ['weights', 'firstMoments', 'secondMoments'] as const;
const NORM_LANES = 1024;

/** One trained tensor with its Adam moments, in the layout that the forward kernels read. */
export interface Parameter extends Record<(typeof PARTS)[number], GPUBuffer> {
  group: Group;
  words: number;
  /** Finds the tensor in a model. */
  layoutIn(model: Model): Layout;
}

export interface Gradient {
  parameter: Parameter;
  values: GPUBuffer;
  /** The rows that `values` covers, if not the whole tensor. */
  part?: { rows: Uint32Array; width: number };
}

/** A model's weights and optimizer state on the GPU. */
export class Parameters {
  private readonly all: Parameter[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly kernels: Kernels,
    private readonly model: Model,
  ) {}

  add(group: Group, layoutIn: Parameter['layoutIn']): Parameter {
    const { words } = layoutIn(this.model);
    const allocate = (): GPUBuffer => this.workspace.watch(() => this.workspace.allocate(4 * words));
    const parameter = {
      group,
      words,
      layoutIn,
      weights: allocate(),
      firstMoments: allocate(),
      secondMoments: allocate(),
    };
    this.all.push(parameter);
    return parameter;
  }

  write(state: TrainerState): void {
    this.workspace.watch(() => {
      for (const part of PARTS) {
        const view = this.viewOf(state[part]);
        for (const parameter of this.all)
          this.workspace.write(parameter[part], pack(parameter.layoutIn(view)));
      }
    });
  }

  async read(): Promise<TrainerState> {
    const { size } = layoutOf(this.model);
    const readPart = async (part: (typeof PARTS)[number]): Promise<Float32Array> => {
      // One read-back a tensor, since all together may pass a buffer's limit.
      const readings = Job.run(this.workspace, (job) =>
        this.all.map((parameter) => job.read([[parameter[part], parameter.words]])),
      );
      const tensors = (await this.workspace.verified(Promise.all(readings))).flat();
      const vector = new Float32Array(size);
      const view = this.viewOf(vector);
      this.all.forEach((parameter, i) => unpack(parameter.layoutIn(view), new Float32Array(tensors[i]!)));
      return vector;
    };
    const [weights, firstMoments, secondMoments] = await Promise.all(PARTS.map(readPart));
    this.workspace.trim();
    return { weights: weights!, firstMoments: firstMoments!, secondMoments: secondMoments! };
  }

  /** Clips and applies the gradients. Gives four numbers that add up to their squared norm. */
  update(job: Job, step: Step, gradients: Gradient[]): GPUBuffer {
    const updates = gradients.map(
      ({ parameter, values, part = { rows: Uint32Array.of(0), width: parameter.words } }) => ({
        parameter,
        values,
        ...part,
        length: (part.rows.length * part.width) / 4,
      }),
    );
    const lanes = job.zeros(4 * NORM_LANES);
    for (const { values, length } of updates) {
      job.flat(this.kernels.sumSquares, NORM_LANES, [length, NORM_LANES], [values, lanes], length);
    }
    const squares = sumOfRows(job, this.kernels, lanes, NORM_LANES, 4);

    const { first, second } = adamCorrections(step);
    for (const { parameter, values, rows, width, length } of updates) {
      const factors = [step.clip, step.rates[parameter.group], first, second].map(bitsOf);
      const state = PARTS.map((part) => parameter[part]);
      job.flat(
        this.kernels.adam,
        length,
        [length, width / 4, ...factors],
        [squares, job.input(rows), values, ...state],
      );
    }
    return squares;
  }

  /** A model whose every tensor shares memory with `vector`. */
  private viewOf(vector: Float32Array): Model {
    const { transitions, start, end } = layoutOf(this.model).crf;
    const crf = {
      transitions: { ...transitions, data: viewOf(vector, transitions) },
      start: viewOf(vector, start),
      end: viewOf(vector, end),
    };
    return { ...withWeights(this.model, vector), crf };
  }
}
