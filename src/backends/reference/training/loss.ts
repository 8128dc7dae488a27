import { backward, forward, logPartition } from '../../../crf/forward.ts';
import type { Model } from '../../../model/model.ts';
import { dropoutAt, dropoutFactor } from '../../training/dropout.ts';
import { layoutOf, viewOf, type Layout } from '../../training/parameters.ts';
import { lossScale, type Step, UNHELD } from '../../training/trainer.ts';
import { addTo, denseLayer, type Parameters, type Pass } from './dense.ts';
import { lstmLayer } from './lstm.ts';

type Rows = Float64Array[];

const rowsOf = (values: Float64Array, cols: number): Rows =>
  Array.from({ length: values.length / cols }, (_, row) => values.subarray(row * cols, (row + 1) * cols));

/** Sums each position's bags. `first` is the sentence's first position in the batch. */
function embed(
  parameters: Parameters,
  layout: Layout,
  { batch }: Step,
  first: number,
  end: number,
): Pass<Rows> {
  const width = layout.embeddings.reduce((sum, { cols }) => sum + cols, 0);
  const output = rowsOf(new Float64Array((end - first) * width), width);
  /** Pairs each embedding row in `table` with its part of `vectors`. */
  const visit = (
    table: Float64Array,
    vectors: Rows,
    use: (row: Float64Array, part: Float64Array) => void,
  ) => {
    let column = 0;
    layout.embeddings.forEach(({ offset, cols }, channel) => {
      const { ids, offsets } = batch.channels[channel]!;
      for (let at = first; at < end; at++) {
        for (const id of ids.subarray(offsets?.[at] ?? at, offsets?.[at + 1] ?? at + 1)) {
          const row = table.subarray(offset + id * cols, offset + (id + 1) * cols);
          use(row, vectors[at - first]!.subarray(column, column + cols));
        }
      }
      column += cols;
    });
  };
  visit(parameters.weights, output, (row, part) => addTo(part, row));
  const back = (dOutput: Rows): Rows => {
    visit(parameters.gradients, dOutput, addTo);
    return [];
  };
  return { output, back };
}

function dropout(step: Step, site: number, first: number, inputs: Rows): Pass<Rows> {
  const rule = dropoutAt(step, site);
  const apply = (rows: Rows) =>
    rows.map((row, t) => row.map((x, col) => x * dropoutFactor(rule, (first + t) * row.length + col)));
  return { output: apply(inputs), back: apply };
}

/** Adds `scale` times the gradient of log Z, the expected count of each score, to the sums. */
function addExpectations(
  { weights, gradients }: Parameters,
  slots: Layout['crf'],
  emissions: Rows, // [positions, tags]
  dEmissions: Rows,
  scale: number,
): { logZ: number; marginals: Rows /* [positions, tags] */ } {
  const [crf, dCrf] = [weights, gradients].map((vector) => ({
    transitions: rowsOf(viewOf(vector, slots.transitions), slots.transitions.cols),
    start: viewOf(vector, slots.start),
    end: viewOf(vector, slots.end),
  }));
  const [alpha, beta] = [forward(emissions, crf!), backward(emissions, crf!)];
  const logZ = logPartition(emissions, crf!);
  const marginals = emissions.map((row, t) =>
    row.map((_, tag) => Math.exp(alpha[t]![tag]! + beta[t]![tag]! - logZ)),
  );
  emissions.forEach((row, t) =>
    row.forEach((emission, tag) => {
      const marginal = scale * marginals[t]![tag]!;
      dEmissions[t]![tag]! += marginal;
      if (t === 0) dCrf!.start[tag]! += marginal;
      if (t === emissions.length - 1) dCrf!.end[tag]! += marginal;
      alpha[t - 1]?.forEach((prefix, from) => {
        const score = prefix + crf!.transitions[from]![tag]! + emission + beta[t]![tag]!;
        dCrf!.transitions[from]![tag]! += scale * Math.exp(score - logZ);
      });
    }),
  );
  return { logZ, marginals };
}

/** One position's part of a hold. Each array is [tags]. */
function addPull(
  dEmissions: Float64Array,
  marginals: Float64Array,
  targets: Float32Array,
  scale: number,
): void {
  const held = [...targets.keys()].filter((tag) => targets[tag] !== UNHELD);
  const share = held.reduce((sum, tag) => sum + marginals[tag]!, 0);
  for (const tag of held) dEmissions[tag]! += scale * (marginals[tag]! - targets[tag]! * share);
}

/** Each sentence's loss, and the gradient of their reduction before clipping. */
export function lossAndGradients(
  model: Model,
  weights: Float64Array, // [parameters]
  step: Step,
): { losses: Float64Array; gradients: Float64Array } {
  const layout = layoutOf(model);
  const parameters = { weights, gradients: new Float64Array(layout.size) };
  const { offsets, ranges } = step.batch;
  const scale = lossScale(step);
  const tags = model.tags.length;

  const losses = new Float64Array(offsets.length - 1).map((_, sentence) => {
    const first = offsets[sentence]!;
    const passes = [embed(parameters, layout, step, first, offsets[sentence + 1]!)];
    const latest = () => passes.at(-1)!.output;
    passes.push(dropout(step, 0, first, latest()));
    model.recurrent.forEach(({ gateActivation }, l) => {
      passes.push(lstmLayer(parameters, layout.recurrent[l]!, gateActivation, latest()));
      passes.push(dropout(step, l + 1, first, latest()));
    });
    model.dense.forEach(({ activation }, k) => {
      passes.push(denseLayer(parameters, layout.dense[k]!, activation, latest()));
    });

    const [start, length] = [ranges[2 * sentence]!, ranges[2 * sentence + 1]!];
    const seen = (rows: Rows) => rows.slice(start - first, start - first + length);
    const dEmissions = latest().map(() => new Float64Array(tags));
    const emissions = seen(latest());
    const cellsAt = (table: Float32Array, t: number) =>
      table.subarray((start + t) * tags, (start + t + 1) * tags);
    const biased = emissions.map((row, t) => row.map((score, tag) => score + cellsAt(step.bias, t)[tag]!));
    const all = addExpectations(parameters, layout.crf, emissions, seen(dEmissions), scale);
    const allowed = addExpectations(parameters, layout.crf, biased, seen(dEmissions), -scale);
    if (step.hold) {
      const { marginals: targets, weight } = step.hold;
      seen(dEmissions).forEach((row, t) =>
        addPull(row, all.marginals[t]!, cellsAt(targets, t), scale * weight),
      );
    }
    passes.reduceRight<Rows>((gradient, pass) => pass.back(gradient), dEmissions);
    return all.logZ - allowed.logZ;
  });
  return { losses, gradients: parameters.gradients };
}
