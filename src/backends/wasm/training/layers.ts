import type { DenseActivation } from '../../../model/model.ts';
import { dropoutAt } from '../../training/dropout.ts';
import type { Slot } from '../../training/parameters.ts';
import { usedRows } from '../../training/rows.ts';
import type { Step } from '../../training/trainer.ts';
import { placeBags, sumBags } from '../inputs.ts';
import { ACTIVATIONS } from '../kernels.ts';
import { from, padded, type Block } from '../machine.ts';
import { paddedLength, type Parts } from '../padding.ts';
import type { Schedule } from '../schedule.ts';
import type { Parameters } from './parameters.ts';
import { addBiasGradient, addWeightGradient, backwardProduct, biasOf, forwardProduct } from './products.ts';

/** One step's batch. Between layers, rows are in the order of its schedule. */
export interface Context {
  step: Step;
  schedule: Schedule;
  rows: number;
  /** The address of `schedule.positions`. */
  positions: number;
}

/** A layer's output, and the way back: from its gradient, which may be overwritten, to the input's. */
export interface Pass {
  output: Block;
  back(gradient: Block): Block;
}

export type Layer = (input: Block, context: Context) => Pass;

/** The first layer, which has no input. */
export function embeddingLayer(parameters: Parameters, slots: Slot[]): Layer {
  const { machine } = parameters;
  const tables = slots.map((slot) => parameters.add(slot));
  const columnOf = (channel: number) => paddedLength(slots.slice(0, channel).map(({ cols }) => cols));
  return (_, { step: { batch }, rows, positions }) => {
    const output = machine.block(rows, columnOf(slots.length));
    tables.forEach(({ weights }, channel) => {
      const bags = placeBags(machine, batch.channels[channel]!, positions);
      sumBags(machine, from(output, 0, columnOf(channel)), machine.zeros, weights, bags, 0, rows);
    });
    const back = (gradient: Block) => {
      tables.forEach((table, channel) => {
        const byPosition = machine.reordered(
          from(gradient, 0, columnOf(channel)),
          positions,
          rows,
          table.width,
        );
        // Each row of the table gathers a bag of positions.
        const used = usedRows(batch.channels[channel]!);
        const order = machine.upload(used.rows.map((_, index) => index));
        const bags = placeBags(machine, { ids: used.positions, offsets: used.offsets }, order);
        sumBags(
          machine,
          parameters.gradientOf(table, used.rows),
          machine.zeros,
          byPosition,
          bags,
          0,
          used.rows.length,
        );
      });
      return machine.zeros;
    };
    return { output, back };
  };
}

/** Works in place. */
export function dropoutLayer({ machine }: Parameters, site: number, parts: Parts): Layer {
  const columns = parts.reduce((sum, part) => sum + part);
  return (input, { step, rows, positions }) => {
    const { key, threshold, scale } = dropoutAt(step, site);
    const drop = (values: Block) => {
      if (threshold === 0) return values;
      let [address, column] = [values.address, 0];
      for (const part of parts) {
        // prettier-ignore
        machine.kernels.dropout(address, values.stride, positions, rows, padded(part), column, columns, key, threshold, scale);
        address += padded(part) * 4;
        column += part;
      }
      return values;
    };
    return { output: drop(input), back: drop };
  };
}

export function denseLayer(
  parameters: Parameters,
  slots: { weight: Slot; bias: Slot },
  activation: DenseActivation,
  inputs: Parts,
): Layer {
  const { machine } = parameters;
  const weight = parameters.add(slots.weight, [slots.weight.rows], inputs);
  const bias = parameters.add(slots.bias);
  const kind = ACTIVATIONS[activation];
  return (input, { rows }) => {
    const output = machine.block(rows, weight.height);
    forwardProduct(machine, weight)(output, biasOf(bias), input, rows);
    machine.kernels.activate(output.address, output.stride, rows, weight.height, kind);
    // A sigmoid would leave ½ in the padding, from which the next layer would learn.
    machine.copy(from(output, 0, slots.weight.rows), machine.zeros, rows, weight.height - slots.weight.rows);
    const back = (gradient: Block) => {
      machine.kernels.activateBack(gradient.address, output.address, rows * weight.height, kind);
      addBiasGradient(parameters, bias, gradient, rows);
      addWeightGradient(parameters, weight, gradient, input, rows);
      const dInput = machine.block(rows, weight.width);
      backwardProduct(machine, weight)(dInput, machine.zeros, gradient, rows);
      return dInput;
    };
    return { output, back };
  };
}
