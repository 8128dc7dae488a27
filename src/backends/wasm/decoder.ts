import type { Output, Outputs, ShiftedScores } from '../backend.ts';
import type { Chain, Table } from './chain.ts';
import type { Machine } from './machine.ts';

export interface Emitted {
  values: Float32Array; // [positions, tags]
  ranges: Uint32Array; // [sentences, 2]
}

/** Runs only the recursions that `wanted` needs, each at most once. The caller frees their memory. */
export function decode<Wanted extends Output>(
  machine: Machine,
  chain: Chain,
  { values, ranges }: Emitted,
  wanted: readonly Wanted[],
  bias?: Float32Array,
): Pick<Outputs, Wanted> {
  const { tags } = chain;
  const positions = values.length / tags;
  const emissions = machine.uploadMatrix({ rows: positions, cols: tags, data: values });
  const trellis = chain.trellis(emissions, positions, ranges, bias);
  const viterbi = once(() => chain.prefixes('viterbi', trellis));
  const forward = once(() => chain.prefixes('forward', trellis));
  const backward = once(() => chain.suffixes(trellis));
  const download = (table: Table): ShiftedScores => ({
    values: machine.download(table.values, positions, tags),
    shifts: machine.doubles(table.shifts, positions).slice(),
  });
  const outputs: { [Name in Output]: () => Outputs[Name] } = {
    emissions: () => values.slice(),
    path: () => chain.path(viterbi(), trellis),
    score: () => viterbi().totals,
    viterbi: () => download(viterbi()),
    backPointers: () => chain.backPointers(viterbi(), trellis),
    logZ: () => forward().totals,
    forward: () => download(forward()),
    backward: () => download(backward()),
    marginals: () => machine.download(chain.marginals(forward(), backward(), trellis), positions, tags),
  };
  return Object.fromEntries(wanted.map((name) => [name, outputs[name]()])) as Pick<Outputs, Wanted>;
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
