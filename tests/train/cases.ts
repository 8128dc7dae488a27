import { zeros } from '../../src/model/matrix.ts';
import { layoutOf, withWeights } from '../../src/backends/training/parameters.ts';
import { UNHELD } from '../../src/backends/training/trainer.ts';
import { seededRandom, uniform } from '../../src/train/random.ts';

export const rates = (rate) => ({ embedding: rate, recurrent: rate, dense: rate, crf: rate });

/** channels: [kind, rows, width][]; layers: [units, directions, gateActivation][]; dense: [outputs, activation][] */
export function shapedModel({ channels, layers, dense, bound = 0.6 }) {
  let width = channels.reduce((sum, [, , cols]) => sum + cols, 0);
  const tags = dense.at(-1)[0];
  const model = {
    name: 'test',
    text: { token: 'character', skipWhitespace: true, folding: new Map(), unknownId: 0 },
    vocabulary: new Map(),
    inputs: channels.map(([kind, rows, cols]) => ({ kind, embedding: zeros(rows, cols) })),
    recurrent: layers.map(([units, count, gateActivation = 'sigmoid']) => {
      const directions = Array.from({ length: count }, () => ({
        input: zeros(4 * units, width),
        hidden: zeros(4 * units, units),
        bias: new Float32Array(4 * units),
      }));
      width = units * count;
      return { cell: 'lstm', gateActivation, directions };
    }),
    dense: dense.map(([outputs, activation = 'linear']) => {
      const weight = zeros(outputs, width);
      width = outputs;
      return { activation, weight, bias: new Float32Array(outputs) };
    }),
    crf: { transitions: zeros(tags, tags), start: new Float32Array(tags), end: new Float32Array(tags) },
    tags: Array.from({ length: tags }, (_, tag) => `T${tag}`),
  };
  return withWeights(model, uniform(layoutOf(model).size, bound, seededRandom(1)));
}

export function offsetsOf(lengths) {
  let total = 0;
  return Uint32Array.from([0, ...lengths.map((length) => (total += length))]);
}

/** Random ids and labels. No label needs a step into or out of the last tag, which a case may forbid. */
export function randomStep(
  model,
  { lengths, partial = false, held = false, margin = 0, number = 1, ...settings },
) {
  const random = seededRandom(number);
  const below = (bound) => Math.floor(random() * bound);
  const offsets = offsetsOf(lengths);
  const positions = offsets.at(-1);
  const channels = model.inputs.map(({ kind, embedding }) => {
    const bags = Array.from({ length: positions }, () => [
      ...new Set(Array.from({ length: kind === 'wordList' ? below(4) : 1 }, () => below(embedding.rows))),
    ]);
    const ids = Uint32Array.from(bags.flat());
    return kind === 'wordList' ? { ids, offsets: offsetsOf(bags.map((bag) => bag.length)) } : { ids };
  });
  const tags = model.tags.length;
  const bias = new Float32Array(positions * tags).map(() => (partial && random() < 0.6 ? 0 : -Infinity));
  for (let at = 0; at < positions; at++) bias[at * tags + below(tags - 1)] = 0;
  const targets = () => {
    const weights = Array.from({ length: tags }, () => (random() < 0.7 ? random() : 0));
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => (weight ? weight / total : UNHELD));
  };
  const hold = held && {
    marginals: Float32Array.from(Array.from({ length: positions }, targets).flat()),
    weight: 1.5,
  };
  const ranges = Uint32Array.from(lengths.flatMap((length, s) => [offsets[s] + margin, length - 2 * margin]));
  const batch = { offsets, ranges, channels };
  return {
    batch,
    bias,
    ...(hold && { hold }),
    number,
    reduction: 'mean',
    seed: 7,
    dropout: 0,
    clip: 1e9,
    rates: rates(0.01),
    ...settings,
  };
}

const classic = { channels: [['token', 11, 5]], layers: [[3, 2]], dense: [[4]] };

function withForbiddenSteps(model) {
  const last = model.tags.length - 1;
  model.crf.start[last] = model.crf.end[last] = -Infinity;
  model.crf.transitions.data[last] = model.crf.transitions.data[last * (last + 1) + 1] = -Infinity;
  return model;
}

function withHugeEmissions(model) {
  model.dense[0].weight.data.forEach((weight, index, data) => (data[index] = 150 * weight));
  return model;
}

/** Small enough for finite differences of every parameter. */
export const SMALL_CASES = {
  'whole labels': [shapedModel(classic), { lengths: [5, 1, 3] }],
  'partial labels': [shapedModel(classic), { lengths: [5, 1, 3], partial: true, reduction: 'sum' }],
  'one of everything': [
    shapedModel({ channels: [['token', 1, 1]], layers: [[1, 1]], dense: [[2]] }),
    { lengths: [1] },
  ],
  'forbidden steps': [withForbiddenSteps(shapedModel(classic)), { lengths: [4, 1, 6], partial: true }],
  'padding that the CRF does not see': [
    shapedModel(classic),
    { lengths: [7, 5], margin: 2, reduction: 'token_mean' },
  ],
  'bags, stacked layers and dropout': [
    shapedModel({
      channels: [
        ['token', 9, 3],
        ['bigram', 20, 2],
        ['wordList', 8, 2],
      ],
      layers: [
        [3, 2],
        [2, 1],
        [2, 2],
      ],
      dense: [[5, 'tanh'], [3]],
    }),
    { lengths: [4, 6, 2], dropout: 0.3 },
  ],
  'hard sigmoids and every dense activation': [
    shapedModel({
      channels: [['token', 9, 4]],
      layers: [
        [3, 2, 'hardSigmoid5'],
        [2, 2, 'hardSigmoid6'],
      ],
      dense: [
        [5, 'relu'],
        [4, 'sigmoid'],
        [3, 'tanh'],
      ],
      bound: 1.6,
    }),
    { lengths: [6, 3] },
  ],
};

/** These cross the edges of a backend's tiles and the range of f32's exponent, or have a gradient with no loss. */
export const LARGER_CASES = {
  'many ragged sentences': [
    shapedModel({ channels: [['token', 60, 21]], layers: [[37, 2]], dense: [[7]], bound: 0.3 }),
    { lengths: Array.from({ length: 19 }, (_, s) => 1 + ((s * 7) % 13)), dropout: 0.5 },
  ],
  'a hold': [shapedModel({ ...classic, dense: [[9]] }), { lengths: [7, 3, 5], partial: true, held: true }],
  'a hold, and padding': [shapedModel(classic), { lengths: [7, 5], margin: 2, held: true }],
  'a wide layer': [
    shapedModel({ channels: [['token', 9, 6]], layers: [[260, 1]], dense: [[3]], bound: 0.1 }),
    { lengths: [3, 2] },
  ],
  '256 tags': [shapedModel({ ...classic, dense: [[256]] }), { lengths: [3, 2], partial: true }],
  'a long sentence': [shapedModel(classic), { lengths: [300, 2], reduction: 'token_mean' }],
  'labels that the model finds all but impossible': [
    withHugeEmissions(shapedModel({ ...classic, bound: 1.5 })),
    { lengths: [6, 4] },
  ],
};
