import type { GateActivation } from '../../../model/model.ts';
import type { Layout } from '../../training/parameters.ts';
import { ACTIVATIONS, addTo, affine, type Parameters, type Pass } from './dense.ts';

type DirectionSlots = Layout['recurrent'][number][number];

/** One direction, over inputs [positions, inputs] in the order in which it reads them. */
function lstmDirection(
  parameters: Parameters,
  slots: DirectionSlots,
  gateActivation: GateActivation,
  inputs: Float64Array[],
): Pass<Float64Array[]> {
  const units = slots.hidden.cols;
  const activationAt = (index: number) =>
    ACTIVATIONS[Math.floor(index / units) === 2 ? 'tanh' : gateActivation];
  const gatesOf = (gates: Float64Array, unit: number) =>
    [0, 1, 2, 3].map((gate) => gates[gate * units + unit]!) as [i: number, f: number, g: number, o: number];

  let hidden = new Float64Array(units);
  let cell = new Float64Array(units);
  const steps = inputs.map((input) => {
    const fromInput = affine(parameters, input, slots.input, slots.bias);
    const fromHidden = affine(parameters, hidden, slots.hidden);
    const gates = fromInput.output.map((x, k) => activationAt(k).apply(x + fromHidden.output[k]!)); // [4 × units]
    const previous = cell;
    cell = previous.map((c, unit) => {
      const [i, f, g] = gatesOf(gates, unit);
      return f * c + i * g;
    });
    hidden = cell.map((c, unit) => gates[3 * units + unit]! * Math.tanh(c));
    return { fromInput, fromHidden, gates, previous, cell, hidden };
  });

  const back = (dOutput: Float64Array[]): Float64Array[] => {
    const dInputs: Float64Array[] = [];
    const dCell = new Float64Array(units);
    let dHidden: Float64Array = new Float64Array(units);
    for (let t = steps.length - 1; t >= 0; t--) {
      const { fromInput, fromHidden, gates, previous, cell } = steps[t]!;
      const dGates = new Float64Array(4 * units);
      addTo(dHidden, dOutput[t]!).forEach((dh, unit) => {
        const [i, f, g, o] = gatesOf(gates, unit);
        const squashed = Math.tanh(cell[unit]!);
        const dc = dCell[unit]! + dh * o * (1 - squashed * squashed);
        [dc * g, dc * previous[unit]!, dc * i, dh * squashed].forEach((d, gate) => {
          const k = gate * units + unit;
          dGates[k] = d * activationAt(k).slope(gates[k]!);
        });
        dCell[unit] = dc * f;
      });
      dInputs.push(fromInput.back(dGates));
      dHidden = fromHidden.back(dGates);
    }
    return dInputs.reverse();
  };
  return { output: steps.map((step) => step.hidden), back };
}

export function lstmLayer(
  parameters: Parameters,
  directions: DirectionSlots[],
  gateActivation: GateActivation,
  inputs: Float64Array[], // [positions, inputs]
): Pass<Float64Array[]> {
  const units = directions[0]!.hidden.cols;
  const ordered = (rows: Float64Array[], direction: number) => (direction ? rows.toReversed() : rows);
  const passes = directions.map((slots, d) =>
    lstmDirection(parameters, slots, gateActivation, ordered(inputs, d)),
  );
  const outputs = passes.map((pass, d) => ordered(pass.output, d));
  return {
    output: inputs.map((_, t) => Float64Array.from(outputs.flatMap((rows) => [...rows[t]!]))),
    back: (dOutput) =>
      passes
        .map((pass, d) => {
          const share = dOutput.map((row) => row.subarray(d * units, (d + 1) * units));
          return ordered(pass.back(ordered(share, d)), d);
        })
        .reduce((sum, dInputs) => sum.map((row, t) => addTo(row, dInputs[t]!))),
  };
}
