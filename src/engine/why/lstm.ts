import { product, type Step } from '../../backends/reference/cells.ts';
import { traceSentence } from '../../backends/reference/emit.ts';
import type { EncodedBatch } from '../../model/encoder.ts';
import type { Model } from '../../model/model.ts';
import type { EmissionShares, GateName, GateTrace, LstmTrace } from './types.ts';

/** The network's inner values at each of the lattice's positions, by the f64 reference: fast kernels keep none. */
export function traceLstm(model: Model, batch: EncodedBatch): LstmTrace {
  const [first = 0, length = 0] = batch.ranges;
  if (length === 0) return { vectors: [], gates: [] };
  const seen = <Value>(positions: Value[]): Value[] => positions.slice(first, first + length);
  const { inputs, steps } = traceSentence(model, batch, 0);
  const layers = steps.map((directions) => directions.map(seen));
  return {
    vectors: seen(inputs),
    gates: layers.map((directions) => directions.map(gatesOf)),
    shares: sharesOf(model, layers.at(-1)!),
  };
}

function gatesOf(steps: readonly Step[] /* [positions] */): GateTrace[] {
  return (Object.keys(steps[0]!.gates) as GateName[]).map((name) => {
    const units = steps.map(({ gates }) => gates[name]!);
    return { name, units, means: units.map((values) => values.reduce((a, b) => a + b) / values.length) };
  });
}

/** Linear layers carry a sum through, so each direction's state can pass them with the other's set to zero. */
function sharesOf(
  { dense }: Model,
  directions: Step[][] /* [directions, positions] */,
): EmissionShares | undefined {
  if (dense.some(({ activation }) => activation !== 'linear')) return undefined;
  const width = dense[0]!.weight.cols;
  const [left, right] = directions.map((steps, direction) =>
    steps.map(({ h }) => {
      const alone: Float64Array = new Float64Array(width);
      alone.set(h, direction * h.length);
      return Array.from(dense.reduce((vector, { weight }) => product(weight, vector), alone));
    }),
  );
  const bias = dense.reduce<Float64Array>(
    (vector, layer) => product(layer.weight, vector).map((sum, i) => sum + layer.bias[i]!),
    new Float64Array(width),
  );
  return { left: left!, right, bias: Array.from(bias) };
}
