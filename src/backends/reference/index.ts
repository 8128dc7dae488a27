import { backward, forward, logPartition, marginals } from '../../crf/forward.ts';
import { viterbi } from '../../crf/viterbi.ts';
import { crfOf } from '../../model/crf-weights.ts';
import type { Model } from '../../model/model.ts';
import {
  type Backend,
  type Batch,
  type DecodeOptions,
  type Emissions,
  IMPOSSIBLE,
  type Network,
  type Output,
  type Outputs,
  type ShiftedScores,
} from '../backend.ts';
import { traceSentence } from './emit.ts';

interface ReferenceEmissions extends Emissions {
  batch: Batch;
  rows: Float64Array[]; // [positions, tags]
}

/** Plain TypeScript in f64: slow, and the oracle for the other backends. */
export function createReferenceBackend(): Backend {
  return {
    name: 'reference',
    device: 'CPU, f64',
    load: async (model) => load(model),
    train: async (model, state) =>
      (await import('./training/trainer.ts')).createReferenceTrainer(model, state),
    dispose() {},
  };
}

function load(model: Model): Network {
  return {
    batchPositions: 256,
    emit(batch): ReferenceEmissions {
      const rows = Array.from(batch.offsets.subarray(1), (_, i) => traceSentence(model, batch, i).emissions);
      return { batch, rows: rows.flat(), dispose() {} };
    },
    decode: async (emissions, wanted, options) =>
      decode(model, emissions as ReferenceEmissions, wanted, options),
    dispose() {},
  };
}

function decode(
  model: Model,
  { batch: { ranges }, rows }: ReferenceEmissions,
  wanted: readonly Output[],
  options: DecodeOptions = {},
): Outputs {
  const crf = crfOf(options.crf ?? model.crf);
  const tagCount = model.tags.length;
  const cells = rows.length * tagCount;
  const unshifted = (): ShiftedScores => ({
    values: new Float64Array(cells),
    shifts: new Float64Array(rows.length),
  });
  const outputs: Outputs = {
    path: new Uint8Array(rows.length),
    score: new Float64Array(ranges.length / 2),
    logZ: new Float64Array(ranges.length / 2),
    emissions: new Float64Array(cells),
    viterbi: unshifted(),
    backPointers: new Uint8Array(cells),
    forward: unshifted(),
    backward: unshifted(),
    marginals: new Float64Array(cells),
  };
  rows.forEach((row, t) => outputs.emissions.set(row, t * tagCount));

  const { bias } = options;
  const biased = bias
    ? rows.map((row, t) => row.map((score, tag) => score + bias[t * tagCount + tag]!))
    : rows;
  for (let sentence = 0; sentence < ranges.length / 2; sentence++) {
    const first = ranges[2 * sentence]!;
    const emissions = biased.slice(first, first + ranges[2 * sentence + 1]!);
    const store = (
      target: Float32Array | Float64Array | Uint8Array,
      table: number[][],
      floor = IMPOSSIBLE,
    ): void =>
      target.set(
        table.flat().map((value) => Math.max(value, floor)),
        first * tagCount,
      );

    const best = viterbi(emissions, crf);
    outputs.path.set(best.path, first);
    outputs.score[sentence] = Math.max(best.score, IMPOSSIBLE);
    store(outputs.viterbi.values, best.scores);
    store(outputs.backPointers, best.backPointers, 0);
    if (wanted.includes('logZ')) outputs.logZ[sentence] = Math.max(logPartition(emissions, crf), IMPOSSIBLE);
    if (wanted.includes('forward')) store(outputs.forward.values, forward(emissions, crf));
    if (wanted.includes('backward')) store(outputs.backward.values, backward(emissions, crf));
    if (wanted.includes('marginals')) store(outputs.marginals, marginals(emissions, crf));
  }
  return outputs;
}
