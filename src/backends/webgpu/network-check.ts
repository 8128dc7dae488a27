import { pathScore } from '../../crf/score.ts';
import { crfOf } from '../../model/crf-weights.ts';
import type { CrfWeights, Model } from '../../model/model.ts';
import { type DecodeOptions, IMPOSSIBLE, type Network, type Output, type Outputs } from '../backend.ts';
import { probeBatch, probeNumbers } from '../probe.ts';
import { problems } from '../problems.ts';
import { createReferenceBackend } from '../reference/index.ts';

/** A full tile and a part of another, out of order. Cut in two, each sentence of the first is resumed. */
export const CHECK_LENGTHS = [3, 1, 3, 4, 3, 3, 2, 3, 3, 3];

const TOLERANCE = 1e-3;
const OUTPUTS: Output[] = [
  'emissions',
  'viterbi',
  'backPointers',
  'path',
  'score',
  'forward',
  'backward',
  'logZ',
  'marginals',
];

/** Works out what the f64 reference answers, and gives a function that throws unless a network agrees. */
export async function prepareNetworkCheck(model: Model): Promise<(network: Network) => Promise<void>> {
  const batch = probeBatch(model, CHECK_LENGTHS);
  // A look-up table that was built in slices must reach its last row.
  batch.channels.forEach(({ ids }, channel) => ids.fill(model.inputs[channel]!.embedding.rows - 1, -1));
  const reference = await createReferenceBackend().load(model);
  const emitted = reference.emit(batch);
  const plain = await reference.decode(emitted, OUTPUTS);
  const scrambling = scramble(plain.emissions, model.tags.length);
  const cases: [DecodeOptions, Outputs][] = [
    [{}, plain],
    [scrambling, await reference.decode(emitted, OUTPUTS, scrambling)],
  ];

  return async (network) => {
    const emissions = network.emit(batch);
    const decodings = cases.map(([options]) => network.decode(emissions, OUTPUTS, options));
    emissions.dispose();
    (await Promise.all(decodings)).forEach((actual, index) => {
      const [{ crf = model.crf, bias }, expected] = cases[index]!;
      const output = firstDifference(actual, expected, { crf, bias, offsets: batch.offsets });
      if (output) throw problems.error('selfCheckFailed', { output });
    });
  };
}

/**
 * A trained model calls made-up text "no name" with certainty, and so would a kernel that wrote only zeros.
 * With these, every tag has a chance but for some forbidden cells, and the best path wanders.
 */
function scramble(emissions: Outputs['emissions'], tags: number): DecodeOptions {
  const scores = (length: number, seed: number) => probeNumbers(length, seed).map((share) => 4 * share - 2);
  const bias = scores(emissions.length, 1).map((score, cell) => {
    const isForbidden = score > 1 && cell % tags !== Math.floor(cell / tags) % tags;
    return isForbidden ? -Infinity : score - emissions[cell]!;
  });
  const transitions = { rows: tags, cols: tags, data: scores(tags * tags, 2) };
  return { bias, crf: { transitions, start: scores(tags, 3), end: scores(tags, 4) } };
}

interface Decoding {
  crf: CrfWeights;
  bias?: Float32Array; // [positions, tags]
  offsets: Uint32Array; // [sentences + 1]
}

/** Paths and back-pointers are judged by their scores, since near ties may fall either way. */
function firstDifference(actual: Outputs, expected: Outputs, decoding: Decoding): Output | undefined {
  const { bias, offsets } = decoding;
  const crf = crfOf(decoding.crf);
  const tags = crf.start.length;
  const emissions = expected.emissions.map((score, cell) => score + (bias?.[cell] ?? 0)); // [positions, tags]
  const scale = Math.max(1, ...expected.emissions.map(Math.abs));
  const floored = (score: number): number => (score <= IMPOSSIBLE / 2 ? IMPOSSIBLE : score);
  const isClose = (a: number, b: number): boolean =>
    floored(a) === floored(b) || Math.abs(a - b) <= TOLERANCE * scale + 1e-6 * Math.abs(b);

  const numbersOf = (outputs: Outputs, output: Output): number[] => {
    const result = outputs[output];
    if ('shifts' in result)
      return Array.from(result.values, (score, cell) => score + result.shifts[Math.floor(cell / tags)]!);
    if (output === 'path') {
      return Array.from(offsets.subarray(1), (end, sentence) => {
        const path = [...result.subarray(offsets[sentence], end)];
        const rows = path.map((_, t) => emissions.subarray((offsets[sentence]! + t) * tags));
        return path.every((tag) => tag < tags) ? pathScore(rows, crf, path) : NaN;
      });
    }
    if (output !== 'backPointers') return [...result];
    return Array.from(result, (from, cell) => {
      const [position, to] = [Math.floor(cell / tags), cell % tags];
      if (offsets.includes(position)) return from;
      const prefix = expected.viterbi.values[(position - 1) * tags + from]!;
      return prefix + (crf.transitions[from]?.[to] ?? NaN) + emissions[cell]!;
    });
  };
  return OUTPUTS.find((output) => {
    const found = numbersOf(actual, output);
    return !numbersOf(expected, output).every((value, index) => isClose(found[index]!, value));
  });
}
