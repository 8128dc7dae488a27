import { viewOf, type Group, type Slot } from '../../training/parameters.ts';
import { ADAM, adamCorrections, type Step, type TrainerState } from '../../training/trainer.ts';
import type { TrainingKernels } from '../kernels.ts';
import { from, type Block, type Machine } from '../machine.ts';
import { forEachRun, paddedLength, type Parts } from '../padding.ts';

export type TrainingMachine = Machine<TrainingKernels>;

const VECTORS = ['weights', 'firstMoments', 'secondMoments'] as const;

/** One tensor with its optimizer state, each padded to [height, width]. A vector is the first row. */
export interface Parameter extends Record<(typeof VECTORS)[number], Block> {
  group: Group;
  height: number;
  width: number;
}

/** One step's gradient: of a whole parameter or, for an embedding, of the given rows. */
interface Gradient {
  parameter: Parameter;
  block: Block;
  count: number;
  rows?: Uint32Array;
}

/** A trainer's state in a machine's memory, and the gradients of the step under way. */
export class Parameters {
  private readonly placed: { parameter: Parameter; slot: Slot; rows: Parts; cols: Parts }[] = [];
  private gradients: Gradient[] = [];

  constructor(readonly machine: TrainingMachine) {}

  /** Makes room for a slot, whose rows and columns are padded in the given parts. */
  add(slot: Slot, rows: Parts = [slot.rows], cols: Parts = [slot.cols]): Parameter {
    const [height, width] = [paddedLength(rows), paddedLength(cols)];
    const block = () => this.machine.zeroed(height, width);
    const parameter = {
      group: slot.group,
      height,
      width,
      weights: block(),
      firstMoments: block(),
      secondMoments: block(),
    };
    this.placed.push({ parameter, slot, rows, cols });
    return parameter;
  }

  write(state: TrainerState): void {
    this.pairRuns(state, (theirs, ours) => ours.set(theirs));
  }

  read(size: number): TrainerState {
    const vector = () => new Float32Array(size);
    const state = { weights: vector(), firstMoments: vector(), secondMoments: vector() };
    this.pairRuns(state, (theirs, ours) => theirs.set(ours));
    return state;
  }

  /** Zeros in which to sum a gradient, until `update` has used it. */
  gradientOf(parameter: Parameter, rows?: Uint32Array): Block {
    const height = rows?.length ?? parameter.height;
    const block = this.machine.zeroed(height, parameter.width);
    this.gradients.push({ parameter, block, count: height * parameter.width, rows });
    return block;
  }

  clearGradients(): void {
    this.gradients = [];
  }

  /** Clips the gradients and takes an Adam step. Returns their norm before clipping. */
  update(step: Step): number {
    const { kernels } = this.machine;
    const norm = Math.sqrt(
      this.gradients.reduce((sum, { block, count }) => sum + kernels.sumOfSquares(block.address, count), 0),
    );
    const clipping = Math.min(1, step.clip / (norm + 1e-6));
    const { first, second } = adamCorrections(step);
    for (const { parameter, block, count, rows } of this.gradients) {
      const { weights, firstMoments, secondMoments, group, width } = parameter;
      const adam = (row: number, gradient: Block, values: number) =>
        // prettier-ignore
        kernels.adam(
          from(weights, row).address, from(firstMoments, row).address, from(secondMoments, row).address, gradient.address,
          values, clipping, step.rates[group] * first, second, ADAM.beta1, ADAM.beta2, ADAM.epsilon,
        );
      if (rows) rows.forEach((row, index) => adam(row, from(block, index), width));
      else adam(0, block, count);
    }
    return norm;
  }

  private pairRuns(state: TrainerState, visit: (theirs: Float32Array, ours: Float32Array) => void): void {
    for (const { parameter, slot, rows, cols } of this.placed) {
      for (const name of VECTORS) {
        const theirs = viewOf(state[name], slot);
        const ours = this.machine.floats(parameter[name].address, parameter.height * parameter.width);
        forEachRun(rows, cols, (index, paddedIndex, length) =>
          visit(theirs.subarray(index, index + length), ours.subarray(paddedIndex, paddedIndex + length)),
        );
      }
    }
  }
}
