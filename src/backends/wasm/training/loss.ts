import type { Layout } from '../../training/parameters.ts';
import { lossScale } from '../../training/trainer.ts';
import { Chain, forEachRange } from '../chain.ts';
import { from, type Block } from '../machine.ts';
import type { Context } from './layers.ts';
import type { Parameter, Parameters } from './parameters.ts';

/** From the emissions to each sentence's loss, and the objective's gradient at the emissions. */
export type Loss = (emissions: Block, context: Context) => { losses: Float64Array; gradient: Block };

export function crfLoss(parameters: Parameters, slots: Layout['crf']): Loss {
  const { machine } = parameters;
  const { kernels } = machine;
  const chain = new Chain(machine, slots.start.cols);
  const { tags, width } = chain;
  const transitions = parameters.add(slots.transitions);
  const start = parameters.add(slots.start);
  const end = parameters.add(slots.end);
  const current = ({ weights }: Parameter, rows: number) => machine.download(weights, rows, tags);

  return (scheduled, { step, schedule, rows, positions }) => {
    const { ranges } = step.batch;
    chain.setWeights({
      transitions: { rows: tags, cols: tags, data: current(transitions, tags) },
      start: current(start, 1),
      end: current(end, 1),
    });
    const emissions = machine.reordered(scheduled, positions, rows, width);
    const expectations = (scale: number, mask?: Uint8Array) => {
      const trellis = chain.trellis(emissions, rows, ranges, mask);
      const [forward, backward] = [chain.prefixes('forward', trellis), chain.suffixes(trellis)];
      return {
        scale,
        trellis,
        backward,
        logZ: forward.totals,
        marginals: chain.marginals(forward, backward, trellis),
      };
    };
    const all = expectations(lossScale(step));
    const labelled = expectations(-lossScale(step), step.mask);

    const dEmissions = machine.zeroed(rows, width);
    const dTransitions = parameters.gradientOf(transitions);
    const dStart = parameters.gradientOf(start);
    const dEnd = parameters.gradientOf(end);
    // The two sums nearly cancel, so they take turns by sentence and stay small.
    forEachRange(ranges, (first, length) => {
      const at = (block: Block, t = 0) => from(block, first + t).address;
      for (const { scale, trellis, backward, marginals } of [all, labelled]) {
        kernels.addScaled(at(dEmissions), dEmissions.stride, at(marginals), length, width, scale);
        kernels.addScaled(dStart.address, 0, at(marginals), 1, width, scale);
        kernels.addScaled(dEnd.address, 0, at(marginals, length - 1), 1, width, scale);
        // prettier-ignore
        kernels.countTransitions(
          dTransitions.address, chain.departures.address, at(marginals), at(trellis.emissions), at(backward.values),
          length, tags, width, scale,
        );
      }
    });

    const rowOf = new Uint32Array(rows);
    schedule.positions.forEach((position, row) => (rowOf[position] = row));
    return {
      losses: all.logZ.map((logZ, sentence) => logZ - labelled.logZ[sentence]!),
      gradient: machine.reordered(dEmissions, machine.upload(rowOf), rows, width),
    };
  };
}
