import { zeros, type Matrix } from '../../model/matrix.ts';
import type { Bags } from '../backend.ts';
import { createLinear, type Linear } from './linear.ts';
import { padded, type Block, type Machine } from './machine.ts';
import { padMatrix, paddedLength, type Parts } from './padding.ts';

/** The most memory that one direction's table of a channel may reserve. Only the rows in use are touched. */
const TABLE_BYTES = 32 * 2 ** 20;
const FILL_ROWS = 64;

/** A channel's bags in the machine's memory, with the position of each row of the schedule. */
export interface PlacedBags {
  ids: number;
  offsets: number;
  positions: number;
}

export function placeBags(machine: Machine, { ids, offsets }: Bags, positions: number): PlacedBags {
  return { ids: machine.upload(ids), offsets: offsets ? machine.upload(offsets) : 0, positions };
}

/** out = base + the sum of each bag's rows of `table`, for a run of the schedule's rows. */
export function sumBags(
  { kernels }: Machine,
  out: Block,
  base: Block,
  table: Block,
  { ids, offsets, positions }: PlacedBags,
  first: number,
  rows: number,
): void {
  // prettier-ignore
  kernels.sumBags(
    out.address, out.stride, base.address, base.stride, table.address, table.stride,
    ids, offsets, positions + first * 4, rows, table.stride / 4,
  );
}

/** gates = base + one input's share of a direction's gates, for a run of the schedule's rows. */
export type Share = (direction: number, gates: Block, base: Block, first: number, rows: number) => void;

/** A channel's way into the first layer. It is given the channel's bags once a batch. */
export type Input = (bags: Bags, positions: number) => Share;

/** `weights` holds each direction's [gates, width] columns for this channel. */
export function createInput(machine: Machine, embedding: Matrix, weights: Matrix[], gates: Parts): Input {
  const width = padded(embedding.cols);
  const products = weights.map(({ data, cols }) => createLinear(machine, padMatrix(data, gates, [cols])));
  if (embedding.rows * paddedLength(gates) * 4 <= TABLE_BYTES) {
    return lookUp(machine, embedding, products, paddedLength(gates));
  }
  // Only a batch's own rows are copied in, so a large vocabulary is not held twice.
  const { cols, data } = embedding;
  return ({ ids, offsets }, positions) => {
    const vectors = machine.zeroed(ids.length, width);
    const values = machine.floats(vectors.address, ids.length * width);
    for (let row = 0; row < ids.length; row++)
      for (let col = 0, from = ids[row]! * cols; col < cols; col++)
        values[row * width + col] = data[from + col]!;
    const placed = placeBags(machine, { ids: ids.map((_, row) => row), offsets }, positions);
    return (direction, out, base, first, rows) =>
      machine.borrow(() => {
        const summed = machine.block(rows, width);
        sumBags(machine, summed, machine.zeros, vectors, placed, first, rows);
        products[direction]!(out, base, summed, rows);
      });
  };
}

/** An id's product with the weights never changes, so it is computed when the id is first seen, and kept. */
function lookUp(machine: Machine, embedding: Matrix, products: Linear[], width: number): Input {
  const tables = products.map(() => machine.block(embedding.rows, width));
  const known = new Uint8Array(embedding.rows);

  function fill(ids: Uint32Array): void {
    const { cols, data } = embedding;
    const vectors = zeros(ids.length, padded(cols));
    ids.forEach((id, row) => vectors.data.set(data.subarray(id * cols, (id + 1) * cols), row * vectors.cols));
    const [input, indices] = [machine.uploadMatrix(vectors), machine.upload(ids)];
    const fresh = machine.block(ids.length, width);
    tables.forEach(({ address, stride }, direction) => {
      products[direction]!(fresh, machine.zeros, input, ids.length);
      machine.kernels.scatterRows(address, stride, indices, fresh.address, fresh.stride, ids.length, width);
    });
    for (const id of ids) known[id] = 1;
  }

  return (bags, positions) => {
    const unseen = new Set<number>();
    for (const id of bags.ids) if (known[id] === 0) unseen.add(id);
    const ids = Uint32Array.from(unseen);
    for (let first = 0; first < ids.length; first += FILL_ROWS) {
      machine.borrow(() => fill(ids.subarray(first, first + FILL_ROWS)));
    }
    const placed = placeBags(machine, bags, positions);
    return (direction, out, base, first, rows) =>
      sumBags(machine, out, base, tables[direction]!, placed, first, rows);
  };
}
