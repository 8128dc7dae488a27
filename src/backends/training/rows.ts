import type { Bags } from '../backend.ts';

/** The embedding rows that a batch names, each with the positions whose gradients it sums. */
export interface UsedRows {
  rows: Uint32Array; // [used] ascending
  offsets: Uint32Array; // [used + 1] into `positions`
  positions: Uint32Array; // [Σ bag sizes] ascending within a row
}

/** Turns a channel's bags inside out, so that each row can be summed and updated by one owner. */
export function usedRows({ ids, offsets: bags }: Bags): UsedRows {
  const positionOf = ids.map((_, entry) => entry);
  bags?.subarray(1).forEach((end, position) => positionOf.fill(position, bags[position], end));
  // Sorting numbers that hold both the row and the entry spares a comparator.
  const keys = Float64Array.from(ids, (row, entry) => row * ids.length + entry).sort();
  const rows: number[] = [];
  const offsets: number[] = [];
  const positions = new Uint32Array(ids.length);
  keys.forEach((key, index) => {
    const entry = key % ids.length;
    if (ids[entry] !== rows.at(-1)) {
      rows.push(ids[entry]!);
      offsets.push(index);
    }
    positions[index] = positionOf[entry]!;
  });
  return { rows: Uint32Array.from(rows), offsets: Uint32Array.from([...offsets, ids.length]), positions };
}
