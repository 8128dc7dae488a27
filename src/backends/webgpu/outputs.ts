import { IMPOSSIBLE, type Output, type Outputs, type ShiftedScores } from '../backend.ts';
import type { Chain, Recursion, Scored } from './crf.ts';
import type { Reading } from './job.ts';
import { padded } from './layout.ts';

/** What to read back for an output, and how to make it from those bytes. */
export interface Plan<T> {
  readings: Reading[];
  finish(...data: ArrayBuffer[]): T;
}

/** Asking for an output's plan records the kernels that it needs. */
export function plansOf(
  chain: Chain,
  scored: Scored,
  tags: number,
): { [Name in Output]: () => Plan<Outputs[Name]> } {
  const { positions, ranges } = scored;
  const cells = positions * tags;
  const bytes = (buffer: GPUBuffer, words: number): Plan<Uint8Array> => ({
    readings: [[buffer, words]],
    finish: (data) => new Uint8Array(new Uint32Array(data)),
  });
  const shifted = ({ scores, shifts }: Recursion, backward = false): Plan<ShiftedScores> => ({
    readings: [
      [scores, cells],
      [shifts, positions],
    ],
    finish: (values, steps) => ({
      values: new Float32Array(values),
      shifts: runningSums(new Float32Array(steps), ranges, backward),
    }),
  });

  return {
    path: () => bytes(chain.viterbi().path, positions),
    score: () => totalsPlan(chain.viterbi().totals, chain.viterbi(), scored),
    logZ: () => totalsPlan(chain.logZ(), chain.forward(), scored),
    emissions: () => ({
      readings: [[scored.emissions, positions * padded(tags)]],
      finish: (data) => unpadded(new Float32Array(data), tags),
    }),
    viterbi: () => shifted(chain.viterbi()),
    backPointers: () => bytes(chain.viterbi().backPointers, cells),
    forward: () => shifted(chain.forward()),
    backward: () => shifted(chain.backward(), true),
    marginals: () => ({ readings: [[chain.marginals(), cells]], finish: (data) => new Float32Array(data) }),
  };
}

/** Each sentence's total with the shifts of its recursion added back. */
export function totalsPlan(
  totals: GPUBuffer,
  { shifts }: Recursion,
  { positions, ranges }: Scored,
): Plan<Float64Array> {
  return {
    readings: [
      [totals, ranges.length / 2],
      [shifts, positions],
    ],
    finish: (data, steps) => {
      const sums = runningSums(new Float32Array(steps), ranges, false);
      return Float64Array.from(new Float32Array(data), (total, i) =>
        total > IMPOSSIBLE / 2 ? total + sums[ranges[2 * i]! + ranges[2 * i + 1]! - 1]! : IMPOSSIBLE,
      );
    },
  };
}

function runningSums(steps: Float32Array, ranges: Uint32Array, backward: boolean): Float64Array {
  const sums = new Float64Array(steps.length);
  for (let i = 0; i < ranges.length; i += 2) {
    const [first, length] = [ranges[i]!, ranges[i + 1]!];
    for (let step = 0, sum = 0; step < length; step++) {
      const position = first + (backward ? length - 1 - step : step);
      sums[position] = sum += steps[position]!;
    }
  }
  return sums;
}

function unpadded(rows: Float32Array, width: number): Float32Array {
  const stride = padded(width);
  const values = new Float32Array((rows.length / stride) * width);
  for (let from = 0, to = 0; to < values.length; from += stride - width) {
    for (let i = 0; i < width; i++) values[to++] = rows[from++]!;
  }
  return values;
}
