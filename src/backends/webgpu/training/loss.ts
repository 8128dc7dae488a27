import { lossScale, UNHELD } from '../../training/trainer.ts';
import { IMPOSSIBLE } from '../../backend.ts';
import { Chain, compileCrf } from '../crf.ts';
import { crfLayout, indices, pack, padded } from '../layout.ts';
import { totalsPlan, type Plan } from '../outputs.ts';
import { bitsOf, reordering, sumOfRows } from './kernels.ts';
import type { Context, Pass } from './layers.ts';

/** How many workgroups count transitions, each into a row of its own. */
const LANES = 64;

export type Loss = (pass: Pass, emissions: GPUBuffer) => { gradient: GPUBuffer; losses: Plan<Float64Array> };

/** log Z, minus the log Z of the paths that the step's bias allows. */
export async function crfLoss({ model, workspace, kernels, parameters }: Context): Promise<Loss> {
  const tags = model.tags.length;
  const parameter = parameters.add('crf', ({ crf }) => crfLayout(crf));
  const reverse = reordering(workspace, kernels, reversedOrder(tags));
  const crfKernels = await compileCrf(workspace.gpu, tags);

  return ({ job, step, sentences: { positions }, gradients }, emissions) => {
    const crf = { forward: parameter.weights, reversed: reverse(job, parameter.weights) };
    const scored = { emissions, positions, ranges: step.batch.ranges };
    const all = new Chain(job, crfKernels, crf, scored);
    const allowed = new Chain(job, crfKernels, crf, scored, step.bias);
    const { count, longest, sentences } = all;
    const scale = lossScale(step);

    const gradient = job.zeros(positions * padded(tags));
    const targets = job.input(step.hold?.marginals ?? Float32Array.of(UNHELD));
    job.flat(
      kernels.emissionGradient,
      count * tags,
      [count, bitsOf(scale), bitsOf(step.hold?.weight ?? 0)],
      [sentences, all.marginals(), allowed.marginals(), targets, gradient],
    );

    const groups = Math.min(count, LANES);
    const counts = job.zeros(groups * parameter.words);
    const sweep = { steps: longest, groups, stepCost: 16 * tags * tags * Math.ceil(count / groups) };
    for (const chain of [all, allowed]) {
      const settings = [count, bitsOf(chain === all ? scale : -scale)];
      job.sweep(kernels.crfGradient, { ...sweep, settings }, [
        sentences,
        crf.forward,
        chain.forward().scores,
        chain.marginals(),
        counts,
      ]);
    }
    gradients.push({ parameter, values: sumOfRows(job, kernels, counts, groups, parameter.words) });

    const logZ = (chain: Chain): Plan<Float64Array> => totalsPlan(chain.logZ(), chain.forward(), scored);
    return { gradient, losses: difference(logZ(all), logZ(allowed)) };
  };
}

/** Every sentence has an allowed path, so an impossible log Z means that the scores have overflowed. */
function difference(all: Plan<Float64Array>, allowed: Plan<Float64Array>): Plan<Float64Array> {
  return {
    readings: [...all.readings, ...allowed.readings],
    finish(...data) {
      const totals = all.finish(...data.splice(0, all.readings.length));
      return allowed.finish(...data).map((logZ, i) => (logZ > IMPOSSIBLE / 2 ? totals[i]! - logZ : Infinity));
    },
  };
}

/** Where each number of the reversed CRF lies in the forward one. */
function reversedOrder(tags: number): Uint32Array {
  const places = Float32Array.from(indices(tags * tags + 2 * tags));
  const transitions = { rows: tags, cols: tags, data: places };
  const crf = { transitions, start: places.subarray(-2 * tags, -tags), end: places.subarray(-tags) };
  return Uint32Array.from(pack(crfLayout(crf, true)));
}
