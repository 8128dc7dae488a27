import type { Batch } from '../model/batch.ts';
import type { CrfWeights, Model } from '../model/model.ts';
import type { Trainer, TrainerState } from './training/trainer.ts';
import type { Tiling } from './webgpu/shapes.ts';

export const BACKEND_NAMES = ['webgpu', 'wasm', 'reference'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

/** WGSL has no infinities, so backends floor scores here, and clamp to it after each sum. */
export const IMPOSSIBLE = -1e30;

export type { Bags, Batch } from '../model/batch.ts';

/** Emissions that stay on their device until they are disposed. */
export interface Emissions {
  dispose(): void;
}

/** Scores renormalised at each step, so that f32 keeps their differences. */
export interface ShiftedScores {
  values: Float32Array | Float64Array; // [positions, tags]
  /** The true score is values[t, tag] + shifts[t]. */
  shifts: Float64Array; // [positions]
}

/** Everything that decoding can give. The recursions honour the bias. */
export interface Outputs {
  /** The best path. Ties go to the lowest tag. */
  path: Uint8Array; // [positions]
  /** Its score, with start and end; at most IMPOSSIBLE / 2 when no path is allowed. */
  score: Float64Array; // [sentences]
  logZ: Float64Array; // [sentences]
  /** As emitted, without the bias. */
  emissions: Float32Array | Float64Array; // [positions, tags]
  /** The best prefix that ends at each cell: the start score and its emission included. */
  viterbi: ShiftedScores;
  /** The previous tag on that prefix; 0 at a sentence's first position. */
  backPointers: Uint8Array; // [positions, tags]
  /** α: the log-sum-exp of the same prefixes. */
  forward: ShiftedScores;
  /** β: the log-sum-exp of the suffixes after each cell, the end score included. */
  backward: ShiftedScores;
  marginals: Float32Array | Float64Array; // [positions, tags]
}

export type Output = keyof Outputs;

export interface DecodeOptions {
  /** Added to the emissions. −Infinity forbids a cell. */
  bias?: Float32Array; // [positions, tags]
  /** Replaces the model's own for this call. */
  crf?: CrfWeights;
}

/** A model's weights on a backend. Calls may overlap, and results stay valid after later calls. */
export interface Network {
  emit(batch: Batch): Emissions;
  /** Computes and reads back only what `wanted` needs. The same emissions can be decoded again. */
  decode<Wanted extends Output>(
    emissions: Emissions,
    wanted: readonly Wanted[],
    options?: DecodeOptions,
  ): Promise<Pick<Outputs, Wanted>>;
  /** How many positions a batch should hold at most, for speed and within the device's limits. */
  readonly batchPositions: number;
  dispose(): void;
}

/** Runs a measurement while nothing else uses the device, or rejects if it is no longer wanted. */
export type Undisturbed = <Result>(measure: () => Promise<Result>) => Promise<Result>;

export interface Backend {
  readonly name: BackendName;
  /** What it runs on, such as the adapter's name. */
  readonly device: string;
  /** Rejects, with the cause, a model that it cannot run. */
  load(model: Model, tiling?: Tiling): Promise<Network>;
  /** Finds by measurement how this device runs a model fastest. `load` takes the result. */
  tune?(model: Model, undisturbed: Undisturbed): Promise<Tiling>;
  /** Copies `state` to the device; `model` gives only the shapes. Imports the training code on first use. */
  train?(model: Model, state: TrainerState): Promise<Trainer>;
  dispose(): void;
}
