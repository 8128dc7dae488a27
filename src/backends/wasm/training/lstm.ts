import { unitsOf, type RecurrentLayer } from '../../../model/model.ts';
import type { Layout } from '../../training/parameters.ts';
import { ACTIVATIONS } from '../kernels.ts';
import { from, padded, type Block } from '../machine.ts';
import { gateParts, paddedLength, type Parts } from '../padding.ts';
import { stepsOf } from '../schedule.ts';
import type { Context, Layer } from './layers.ts';
import type { Parameters } from './parameters.ts';
import { addBiasGradient, addWeightGradient, backwardProduct, biasOf, forwardProduct } from './products.ts';

type DirectionSlots = Layout['recurrent'][number][number];

/** Writes its columns of the output. The result takes their gradient, and adds to the input's. */
type Direction = (output: Block, input: Block, context: Context) => (dOutput: Block, dInput: Block) => void;

export function lstmLayer(
  parameters: Parameters,
  slots: DirectionSlots[],
  layer: RecurrentLayer,
  inputs: Parts,
): Layer {
  const { machine } = parameters;
  const units = padded(unitsOf(layer));
  const directions = slots.map((direction, index) =>
    lstmDirection(parameters, direction, layer, inputs, index === 1),
  );
  return (input, context) => {
    const output = machine.block(context.rows, units * directions.length);
    const backs = directions.map((run, index) => run(from(output, 0, index * units), input, context));
    const back = (gradient: Block) => {
      const dInput = machine.zeroed(context.rows, paddedLength(inputs));
      backs.forEach((run, index) => run(from(gradient, 0, index * units), dInput));
      return dInput;
    };
    return { output, back };
  };
}

function lstmDirection(
  parameters: Parameters,
  slots: DirectionSlots,
  layer: RecurrentLayer,
  inputs: Parts,
  backward: boolean,
): Direction {
  const { machine } = parameters;
  const { kernels } = machine;
  const units = padded(unitsOf(layer));
  const kind = ACTIVATIONS[layer.gateActivation];
  const inputWeight = parameters.add(slots.input, gateParts(layer), inputs);
  const hiddenWeight = parameters.add(slots.hidden, gateParts(layer));
  const bias = parameters.add(slots.bias, [1], gateParts(layer));

  return (output, input, { schedule, rows }) => {
    const steps = stepsOf(schedule, backward);
    const state = () => machine.zeroed(schedule.sentences, units);
    // The sums, then the activated gates, and on the way back the gradients at the sums.
    const gates = machine.block(rows, 4 * units);
    const [previousHidden, previousCell] = [machine.block(rows, units), machine.block(rows, units)];

    machine.borrow(() => {
      forwardProduct(machine, inputWeight)(gates, biasOf(bias), input, rows);
      const recur = forwardProduct(machine, hiddenWeight);
      const [hidden, cell] = [state(), state()];
      for (const step of steps) {
        const sums = from(gates, step.first);
        machine.copy(from(previousHidden, step.first), hidden, step.rows, units);
        machine.copy(from(previousCell, step.first), cell, step.rows, units);
        recur(sums, sums, hidden, step.rows);
        kernels.lstmCell(sums.address, hidden.address, cell.address, step.rows, units, kind);
        machine.copy(from(output, step.first), hidden, step.rows, units);
      }
    });

    return (dOutput, dInput) => {
      machine.borrow(() => {
        const recur = backwardProduct(machine, hiddenWeight);
        const [dHidden, dCell] = [state(), state()];
        for (const step of steps.toReversed()) {
          const dSums = from(gates, step.first);
          // prettier-ignore
          kernels.lstmCellBack(
            dSums.address, from(previousCell, step.first).address, from(dOutput, step.first).address, dOutput.stride,
            dHidden.address, dCell.address, step.rows, units, kind,
          );
          recur(dHidden, machine.zeros, dSums, step.rows);
        }
        backwardProduct(machine, inputWeight)(dInput, dInput, gates, rows);
      });
      addBiasGradient(parameters, bias, gates, rows);
      addWeightGradient(parameters, inputWeight, gates, input, rows);
      addWeightGradient(parameters, hiddenWeight, gates, previousHidden, rows);
    };
  };
}
