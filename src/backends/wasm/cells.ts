import { type Cell, type Direction, type RecurrentLayer } from '../../model/model.ts';
import { ACTIVATIONS } from './kernels.ts';
import { createLinear, createStateLinear, uploadBias } from './linear.ts';
import { from, padded, type Block, type Machine } from './machine.ts';
import { gateParts, padMatrix, padVector, sliceRows } from './padding.ts';

/** A row for each sentence, [sentences, units]. */
export interface State {
  hidden: Block;
  /** The LSTMs' cell; working space for the GRUs. */
  cell: Block;
}

/**
 * Advances the first `rows` sentences. `gates` [rows, gates × units] arrives with the input's share and the bias.
 * All but the first `begun` of them start here, from a state of zeros.
 */
export type Advance = (gates: Block, state: State, rows: number, begun: number) => void;

export function createCell(machine: Machine, layer: RecurrentLayer, direction: Direction): Advance {
  const { kernels } = machine;
  const size = direction.hidden.cols;
  const units = padded(size);
  const gate = ACTIVATIONS[layer.gateActivation];
  const recurrent = padMatrix(direction.hidden.data, gateParts(layer), [size]);
  const activate = ({ address, stride }: Block, rows: number, width: number, kind: number) =>
    kernels.activate(address, stride, rows, width, kind);
  const addGated = (out: Block, base: Block, by: Block, values: Block, rows: number) =>
    // prettier-ignore
    kernels.addGated(
      out.address, out.stride, base.address, base.stride, by.address, by.stride, values.address, rows, units,
    );

  const lstm = (): Advance => {
    const recur = createStateLinear(machine, recurrent);
    return (gates, { hidden, cell }, rows, begun) => {
      recur(gates, gates, hidden, begun);
      kernels.lstmCell(gates.address, hidden.address, cell.address, rows, units, gate);
    };
  };

  const gru = (): Advance => {
    const intoGates = createStateLinear(machine, sliceRows(recurrent, 0, 2 * units));
    const intoCandidate = createStateLinear(machine, sliceRows(recurrent, 2 * units, units));
    const { candidateBias } = direction;
    const bias = candidateBias ? uploadBias(machine, padVector(candidateBias, [size])) : machine.zeros;
    return (gates, { hidden, cell: work }, rows) => {
      const [reset, update, candidate] = [gates, from(gates, 0, units), from(gates, 0, 2 * units)];
      intoGates(gates, gates, hidden, rows);
      activate(gates, rows, 2 * units, gate);
      if (layer.cell === 'gru') {
        intoCandidate(work, bias, hidden, rows);
        addGated(candidate, candidate, reset, work, rows);
      } else {
        addGated(work, machine.zeros, reset, hidden, rows);
        intoCandidate(candidate, candidate, work, rows);
      }
      activate(candidate, rows, units, ACTIVATIONS.tanh);
      kernels.blend(hidden.address, update.address, candidate.address, gates.stride, rows, units, true);
    };
  };

  const coupledLstm = (): Advance => {
    const recur = createStateLinear(machine, recurrent);
    const peephole = direction.peephole && padMatrix(direction.peephole.data, [size, size], [size]);
    const intoInput = peephole && createLinear(machine, sliceRows(peephole, 0, units));
    const intoOutput = peephole && createLinear(machine, sliceRows(peephole, units, units));
    return (gates, { hidden, cell }, rows) => {
      const [input, candidate, output] = [gates, from(gates, 0, units), from(gates, 0, 2 * units)];
      recur(gates, gates, hidden, rows);
      intoInput?.(input, input, cell, rows);
      activate(input, rows, units, gate);
      activate(candidate, rows, units, ACTIVATIONS.tanh);
      kernels.blend(cell.address, input.address, candidate.address, gates.stride, rows, units, false);
      intoOutput?.(output, output, cell, rows);
      activate(output, rows, units, gate);
      kernels.reveal(hidden.address, output.address, output.stride, cell.address, rows, units);
    };
  };

  const cells: Record<Cell, () => Advance> = { lstm, gru, gruResetBefore: gru, coupledLstm };
  return cells[layer.cell]();
}
