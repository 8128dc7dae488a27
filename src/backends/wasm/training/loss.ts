import type { Layout } from '../../training/parameters.ts';
import { type Hold, lossScale, UNHELD } from '../../training/trainer.ts';
import { Chain, forEachRange } from '../chain.ts';
import { from, padded, type Block } from '../machine.ts';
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
    const expectations = (scale: number, bias?: Float32Array) => {
      const trellis = chain.trellis(emissions, rows, ranges, bias);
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
    const labelled = expectations(-lossScale(step), step.bias);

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

    if (step.hold) {
      const cells = ({ address }: Block) => machine.floats(address, rows * width);
      addPull(cells(dEmissions), cells(all.marginals), step.hold, tags, all.scale);
    }

    const rowOf = new Uint32Array(rows);
    schedule.positions.forEach((position, row) => (rowOf[position] = row));
    return {
      losses: all.logZ.map((logZ, sentence) => logZ - labelled.logZ[sentence]!),
      gradient: machine.reordered(dEmissions, machine.upload(rowOf), rows, width),
    };
  };
}

/** The marginals are 0 outside the ranges, so nothing is added there. */
function addPull(
  dEmissions: Float32Array, // [positions, padded tags]
  marginals: Float32Array, // [positions, padded tags]
  { marginals: targets, weight }: Hold,
  tags: number,
  scale: number,
): void {
  const width = padded(tags);
  for (let first = 0, row = 0; first < targets.length; first += tags, row += width) {
    let share = 0;
    for (let tag = 0; tag < tags; tag++) if (targets[first + tag] !== UNHELD) share += marginals[row + tag]!;
    for (let tag = 0; tag < tags; tag++) {
      const target = targets[first + tag]!;
      if (target !== UNHELD)
        dEmissions[row + tag]! += scale * weight * (marginals[row + tag]! - target * share);
    }
  }
}
