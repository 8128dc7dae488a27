import { expect } from 'vitest';
import {
  type Backend,
  type Batch,
  type DecodeOptions,
  IMPOSSIBLE,
  type Network,
  type Outputs,
} from '../../src/backends/backend.ts';
import { createReferenceBackend } from '../../src/backends/reference/index.ts';
import { pathScore } from '../../src/crf/score.ts';
import { crfOf } from '../../src/model/crf-weights.ts';
import { rowsOf } from '../../src/model/matrix.ts';
import type { Model } from '../../src/model/model.ts';

export const EVERYTHING = [
  'path',
  'score',
  'logZ',
  'emissions',
  'viterbi',
  'backPointers',
  'forward',
  'backward',
  'marginals',
] as const;

/** Rounds the matrices of a model's products as a file of int8 does. */
export function storedAsInt8(model: Model) {
  const recurrent = model.recurrent.flatMap(({ directions }) => directions);
  const matrices = [
    ...recurrent.flatMap(({ input, hidden }) => [input, hidden]),
    ...model.dense.map(({ weight }) => weight),
  ];
  for (const row of matrices.flatMap(rowsOf)) {
    const scale = Math.fround(Math.max(...row.map(Math.abs)) / 127);
    row.set(row.map((weight) => Math.round(weight / scale) * scale));
  }
  return model;
}

export async function withNetwork<T>(backend: Backend, model: Model, use: (network: Network) => Promise<T>) {
  const network = await backend.load(model);
  return use(network).finally(() => network.dispose());
}

export async function decodeAll(network: Network, batch: Batch, options?: DecodeOptions) {
  const emissions = network.emit(batch);
  return network.decode(emissions, EVERYTHING, options).finally(() => emissions.dispose());
}

function referenceOutputs(model: Model, batch: Batch, options?: DecodeOptions) {
  return withNetwork(createReferenceBackend(), model, (network) => decodeAll(network, batch, options));
}

export function sentenceOf(outputs: Outputs, { ranges }: Batch, index: number) {
  const [first, length] = ranges.subarray(2 * index);
  const tags = outputs.emissions.length / outputs.path.length;
  const rows = (values: ArrayLike<number>, shifts?: Float64Array) =>
    Array.from({ length }, (_, t) =>
      Array.from({ length: tags }, (_, tag) => {
        const value = values[(first + t) * tags + tag] + (shifts?.[first + t] ?? 0);
        return value <= IMPOSSIBLE / 2 ? -Infinity : value;
      }),
    );
  return {
    path: [...outputs.path.subarray(first, first + length)],
    score: outputs.score[index],
    logZ: outputs.logZ[index],
    emissions: rows(outputs.emissions),
    viterbi: rows(outputs.viterbi.values, outputs.viterbi.shifts),
    backPointers: rows(outputs.backPointers),
    forward: rows(outputs.forward.values, outputs.forward.shifts),
    backward: rows(outputs.backward.values, outputs.backward.shifts),
    marginals: rows(outputs.marginals),
  };
}

/** The largest difference; NaN if either holds one. Two impossible scores are equal. */
export function distance(actual: number[][], expected: number[][]) {
  const [a, b] = [actual.flat(), expected.flat()];
  if (a.length !== b.length) return Infinity;
  return a.reduce((worst, value, i) => Math.max(worst, value === b[i] ? 0 : Math.abs(value - b[i])), 0);
}

export function scaleOf(rows: number[][]) {
  return rows
    .flat()
    .reduce((scale, value) => (Number.isFinite(value) ? Math.max(scale, Math.abs(value)) : scale), 1);
}

/** Checks every output against the reference. Paths are judged by their f64 score, since near ties may fall either way. */
export async function expectAgreement(
  network: Network,
  model: Model,
  batch: Batch,
  options: DecodeOptions = {},
) {
  const outputs = await decodeAll(network, batch, options);
  const reference = await referenceOutputs(model, batch, options);
  const crf = crfOf(options.crf ?? model.crf);
  const tags = model.tags.length;

  for (let index = 0; index < batch.ranges.length / 2; index++) {
    const [actual, expected] = [sentenceOf(outputs, batch, index), sentenceOf(reference, batch, index)];
    const close = (what: string, a: number[][], b: number[][], tolerance: number) =>
      expect(distance(a, b), `${what} of sentence ${index}`).toBeLessThanOrEqual(tolerance);
    const cell = 1e-4 * scaleOf(expected.emissions);
    const sum = cell * Math.sqrt(expected.path.length);

    close('emissions', actual.emissions, expected.emissions, cell);
    close('marginals', actual.marginals, expected.marginals, cell);
    for (const name of ['viterbi', 'forward', 'backward'] as const) {
      close(name, actual[name], expected[name], sum + 2e-7 * scaleOf(expected[name]));
    }
    for (const name of ['score', 'logZ'] as const) {
      close(name, [[actual[name]]], [[expected[name]]], sum + 2e-7 * Math.abs(expected[name]));
    }

    const bias = options.bias?.subarray(batch.ranges[2 * index] * tags);
    const allowed = expected.emissions.map((row, t) =>
      row.map((score, tag) => score + (bias?.[t * tags + tag] ?? 0)),
    );
    close('path', [[pathScore(allowed, crf, actual.path)]], [[expected.score]], sum);

    const arrivals = (pointers: number[][]) =>
      pointers.map((row, t) =>
        row.map((from, to) =>
          t ? expected.viterbi[t - 1][from] + crf.transitions[from][to] + allowed[t][to] : from,
        ),
      );
    close('back-pointers', arrivals(actual.backPointers), arrivals(expected.backPointers), sum);
  }
  return outputs;
}
