import { transpose } from '../../model/matrix.ts';
import type { CrfWeights } from '../../model/model.ts';
import { IMPOSSIBLE } from '../backend.ts';
import { from, padded, type Block, type Machine } from './machine.ts';

/** Scores [positions, padded tags] with their f64 shifts [positions]. */
export interface Table {
  values: Block;
  shifts: number;
}

/** A batch's emissions [positions, padded tags], with the bias added. */
export interface Trellis {
  emissions: Block;
  positions: number;
  ranges: Uint32Array; // [sentences, 2]
}

/** A CRF in a machine's memory. Its methods allocate their results there. */
export class Chain {
  readonly width: number;
  /** The transitions [from, to] and [to, from], each as a step of assembly/chain.ts. */
  readonly departures: Block;
  readonly arrivals: Block;
  private readonly start: Block;
  private readonly end: Block;

  constructor(
    private readonly machine: Machine,
    readonly tags: number,
  ) {
    this.width = padded(tags);
    this.departures = machine.block(2 * tags + 1, this.width);
    this.arrivals = machine.block(2 * tags + 1, this.width);
    this.start = machine.block(1, this.width);
    this.end = machine.block(1, this.width);
  }

  setWeights({ transitions, start, end }: CrfWeights): this {
    const { machine, tags, width } = this;
    const write = ({ address }: Block, scores: Float32Array) => {
      const rows = machine.floats(address, (scores.length / tags) * width).fill(IMPOSSIBLE);
      for (let index = 0; index < scores.length; index++) {
        rows[Math.floor(index / tags) * width + (index % tags)] = Math.max(scores[index]!, IMPOSSIBLE);
      }
    };
    write(this.departures, transitions.data);
    write(this.arrivals, transpose(transitions).data);
    write(this.start, start);
    write(this.end, end);
    for (const step of [this.departures, this.arrivals])
      machine.kernels.prepareStep(step.address, tags, width);
    return this;
  }

  trellis(emissions: Block, positions: number, ranges: Uint32Array, bias?: Float32Array): Trellis {
    const { machine, tags, width } = this;
    const biased = machine.block(positions, width);
    machine.copy(biased, emissions, positions, tags);
    machine.kernels.addBias(biased.address, bias ? machine.upload(bias) : 0, positions, tags, width);
    return { emissions: biased, positions, ranges };
  }

  /** Viterbi with the best scores, or α with log Z. */
  prefixes(
    kind: 'viterbi' | 'forward',
    { emissions, positions, ranges }: Trellis,
  ): Table & { totals: Float64Array } {
    const { machine, departures, start, end, tags, width } = this;
    const { values, shifts } = this.table(positions);
    const totals = new Float64Array(ranges.length / 2);
    forEachRange(ranges, (first, length, sentence) => {
      // prettier-ignore
      totals[sentence] = machine.kernels.prefixes(
        from(values, first).address, shifts + first * 8, from(emissions, first).address, length,
        departures.address, start.address, end.address, tags, width, kind === 'viterbi',
      );
    });
    return { values, shifts, totals };
  }

  suffixes({ emissions, positions, ranges }: Trellis): Table {
    const { machine, arrivals, end, tags, width } = this;
    const { values, shifts } = this.table(positions);
    forEachRange(ranges, (first, length) =>
      // prettier-ignore
      machine.kernels.suffixes(
        from(values, first).address, shifts + first * 8, from(emissions, first).address, length,
        arrivals.address, end.address, tags, width,
      ),
    );
    return { values, shifts };
  }

  /** Zeros outside the ranges. */
  marginals(forward: Table, backward: Table, { positions, ranges }: Trellis): Block {
    const out = this.machine.zeroed(positions, this.width);
    forEachRange(ranges, (first, length) => {
      const at = (block: Block) => from(block, first).address;
      this.machine.kernels.marginals(at(out), at(forward.values), at(backward.values), length, this.width);
    });
    return out;
  }

  path(viterbi: Table, { positions, ranges }: Trellis): Uint8Array {
    const { machine, arrivals, end, width } = this;
    return this.collectBytes(positions, 1, ranges, (out, first, length) =>
      machine.kernels.backtrace(
        out,
        from(viterbi.values, first).address,
        length,
        arrivals.address,
        end.address,
        width,
      ),
    );
  }

  backPointers(viterbi: Table, { positions, ranges }: Trellis): Uint8Array {
    const { machine, arrivals, tags, width } = this;
    return this.collectBytes(positions, tags, ranges, (out, first, length) =>
      machine.kernels.backPointers(
        out,
        from(viterbi.values, first).address,
        length,
        arrivals.address,
        tags,
        width,
      ),
    );
  }

  private table(positions: number): Table {
    return {
      values: this.machine.zeroed(positions, this.width),
      shifts: this.machine.zeroed(positions, 2).address,
    };
  }

  private collectBytes(
    positions: number,
    each: number,
    ranges: Uint32Array,
    write: (out: number, first: number, length: number) => void,
  ): Uint8Array {
    const address = this.machine.allocate(positions * each);
    const bytes = this.machine.bytes(address, positions * each).fill(0);
    forEachRange(ranges, (first, length) => write(address + first * each, first, length));
    return bytes.slice();
  }
}

export function forEachRange(
  ranges: Uint32Array,
  visit: (first: number, length: number, sentence: number) => void,
): void {
  for (let index = 0; index < ranges.length; index += 2) visit(ranges[index]!, ranges[index + 1]!, index / 2);
}
