import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Backend, type Batch, IMPOSSIBLE, type Network } from '../../src/backends/backend.ts';
import { readModel } from '../../src/model/file.ts';
import type { Model } from '../../src/model/model.ts';
import { BACKENDS } from '../support/backends.ts';
import { type ModelShape, randomBatch, randomModel, seededRandom } from '../support/models.ts';
import {
  decodeAll,
  distance,
  EVERYTHING,
  expectAgreement,
  scaleOf,
  sentenceOf,
  storedAsInt8,
  withNetwork,
} from './agreement.ts';

const RAGGED = [5, 1, 17, 2, 9, 9, 3, 33, 1, 4, 12];

const SHAPES: [string, ModelShape, number[]?][] = [
  ['one of everything', { embedding: 1, units: [1], tags: 1, directions: 1 }],
  ['odd sizes', { embedding: 13, units: [37], tags: 19 }],
  ['every channel', { channels: ['bigram', 'token', 'wordList', 'wordBoundary'], embedding: 5 }],
  ['no token channel', { channels: ['wordList', 'bigram'] }],
  ['a vocabulary too large for a look-up', { vocabulary: 300_000, embedding: 2 }],
  ['four layers', { units: [6, 3, 7, 5] }],
  ['hard sigmoid gates', { gateActivation: 'hardSigmoid5' }],
  ['GRUs', { cell: 'gru', units: [9, 6] }],
  ['a one-way GRU with hard gates', { cell: 'gru', directions: 1, gateActivation: 'hardSigmoid6' }],
  ['GRUs that reset before the product', { cell: 'gruResetBefore', units: [9, 6] }],
  ['a wide GRU', { cell: 'gruResetBefore', units: [261] }, [3, 1, 2, 3, 2]],
  [
    'every dense activation',
    {
      hiddenDense: [
        { width: 9, activation: 'tanh' },
        { width: 5, activation: 'relu' },
        { width: 6, activation: 'sigmoid' },
      ],
    },
  ],
  ['1,024 units and 256 tags', { units: [1024], tags: 256 }, [3, 1, 2, 2, 1]],
];

const LARGE_BATCHES: [string, number[]][] = [
  ['one sentence of 40,000 characters', [40_000]],
  ['70,000 sentences of one character', Array(70_000).fill(1)],
];
/** The reference is slow on these, so it runs once for all backends. */
const largeResults = {};

/** One sentence of a batch of single ids, as a batch of its own. */
function only({ offsets, channels }: Batch, index: number): Batch {
  const ids = channels[0].ids.slice(offsets[index], offsets[index + 1]);
  return {
    offsets: Uint32Array.of(0, ids.length),
    ranges: Uint32Array.of(0, ids.length),
    channels: [{ ids }],
  };
}

describe.each(Object.keys(BACKENDS))('%s', (name) => {
  const model = randomModel();
  const tags = model.tags.length;
  const batch = randomBatch(model, RAGGED);
  const cells = batch.offsets.at(-1)! * tags;
  let backend: Backend;
  let network: Network;
  beforeAll(async () => {
    backend = await BACKENDS[name]();
    network = await backend.load(model);
  });
  afterAll(() => backend.dispose());

  const agrees = (model: Model, ...batches: number[][]) =>
    withNetwork(backend, model, async (network) => {
      for (const lengths of batches) await expectAgreement(network, model, randomBatch(model, lengths));
    });

  // The reference is the oracle of these, so it has nothing to be compared with.
  if (name !== 'reference') {
    test.each(SHAPES)('agrees with the reference on %s', (_, shape, lengths = RAGGED) =>
      agrees(randomModel(shape), lengths, lengths.slice(0, 1)),
    );

    test.each(['lstm', 'gru'] as const)('agrees on a stacked %s whose weights are int8', (cell) =>
      agrees(
        storedAsInt8(randomModel({ cell, channels: ['token', 'bigram'], units: [37, 40] })),
        RAGGED,
        [4],
      ),
    );

    test('runs the coupled-gate LSTM, or refuses it by name', async () => {
      const run = agrees(randomModel({ cell: 'coupledLstm', units: [9, 6] }), RAGGED, [4]);
      await (name === 'webgpu' ? expect(run).rejects.toThrow('coupled-gate LSTM') : run);
    });

    test('agrees for every count of sentences around a tile', async () => {
      for (let count = 1; count <= 18; count++) {
        const lengths = Array.from({ length: count }, (_, i) => 1 + ((i * 7) % 5));
        await expectAgreement(network, model, randomBatch(model, lengths, count));
      }
    });

    test('stays finite when gates saturate and the cell state passes 100', async () => {
      const saturated = randomModel();
      for (const { bias } of saturated.recurrent[0].directions) bias.fill(200).fill(-200, 18, 21);
      await agrees(saturated, [150]);
    });

    test('keeps the differences between paths that score below −600,000', async () => {
      const low = randomModel();
      low.dense[0].bias = low.dense[0].bias.map((bias) => bias - 300);
      const long = randomBatch(low, [2500]);
      const [plain, shifted] = [
        await decodeAll(network, long),
        await withNetwork(backend, low, (network) => expectAgreement(network, low, long)),
      ];
      expect(shifted.score[0]).toBeLessThan(-600_000);
      expect(distance([[...shifted.marginals]], [[...plain.marginals]])).toBeLessThan(1e-3);
    });

    test('honours a bias, down to one allowed tag a position', async () => {
      const random = seededRandom(2);
      for (const share of [0.7, 0]) {
        const bias = new Float32Array(cells).map(() => (random() < share ? 8 * random() - 4 : -Infinity));
        for (let row = 0; row < cells; row += tags) bias[row + Math.floor(random() * tags)] = 0;
        await expectAgreement(network, model, batch, { bias });
      }
    });

    test.each([-Infinity, -1e4])(
      'decodes with other CRF weights, where %d forbids steps',
      async (forbidden) => {
        const { crf } = randomModel({ seed: 3 });
        for (let from = 0; from < tags; from++) {
          for (let to = 2; to < tags; to += 2)
            if (from !== to && from !== to - 1) crf.transitions.data[from * tags + to] = forbidden;
        }
        crf.start[2] = crf.start[4] = crf.end[1] = forbidden;
        await expectAgreement(network, model, batch, { crf });
        await expectAgreement(network, model, batch);
      },
    );

    test('never decodes START and STOP tags that the model walls off', async () => {
      const walled = randomModel();
      const { transitions, start } = walled.crf;
      for (let from = 0; from < tags; from++)
        transitions.data.fill(-Infinity, from * tags + 5, from * tags + 7);
      start.fill(-Infinity, 5);
      walled.dense[0].bias.fill(50, 5);
      const { path } = await withNetwork(backend, walled, (network) =>
        expectAgreement(network, walled, batch),
      );
      expect(Math.max(...path)).toBeLessThan(5);
    });

    test('lets the recurrent layers see positions that the CRF does not', async () => {
      const padded = randomBatch(model, [8, 8, 3, 6, 1]);
      padded.ranges = Uint32Array.of(5, 3, 8, 1, 17, 1, 20, 4, 25, 1);
      await expectAgreement(network, model, padded);
    });

    test.each(LARGE_BATCHES)('takes %s in one batch', async (title, lengths) => {
      const large = randomBatch(model, lengths);
      const run = (network: Network) => network.decode(network.emit(large), ['path', 'score', 'logZ']);
      const actual = await withNetwork(backend, model, run);
      const expected = (largeResults[title] ??= await withNetwork(await BACKENDS.reference(), model, run));
      const tolerance = 1e-4 * lengths[0] ** 0.75;
      expect(distance([[...actual.score]], [[...expected.score]])).toBeLessThan(tolerance);
      expect(distance([[...actual.logZ]], [[...expected.logZ]])).toBeLessThan(tolerance);
      expect(actual.path.filter((tag, t) => tag !== expected.path[t]).length).toBeLessThan(4);
    });
  }

  test("agrees with PyTorch's nn.LSTM", async () => {
    const fixture = (extension: string) => readFileSync(`tests/fixtures/torch-lstm.${extension}`);
    const sentences: { ids: number[]; emissions: number[][] }[] = JSON.parse(fixture('json').toString());
    const model = readModel(fixture('safetensors'));
    const batch = randomBatch(
      model,
      sentences.map(({ ids }) => ids.length),
    );
    batch.channels[0].ids.set(sentences.flatMap(({ ids }) => ids));
    const outputs = await withNetwork(backend, model, (network) => decodeAll(network, batch));
    sentences.forEach(({ emissions }, index) => {
      expect(distance(sentenceOf(outputs, batch, index).emissions, emissions)).toBeLessThan(
        1e-4 * scaleOf(emissions),
      );
    });
  });

  test('breaks ties towards the lowest tag', async () => {
    const flat = randomModel();
    const { transitions, start, end } = flat.crf;
    for (const scores of [flat.dense[0].weight.data, flat.dense[0].bias, transitions.data, start, end])
      scores.fill(0);
    flat.dense[0].bias.fill(1, 3);
    const { path } = await withNetwork(backend, flat, (network) => decodeAll(network, batch));
    expect(new Set(path)).toEqual(new Set([3]));
  });

  test('reports a sentence with no allowed path, and leaves its neighbours alone', async () => {
    const bias = new Float32Array(cells).fill(-Infinity, 2 * tags, 3 * tags);
    const [masked, free] = [await decodeAll(network, batch, { bias }), await decodeAll(network, batch)];
    expect(masked.score[0]).toBeLessThanOrEqual(IMPOSSIBLE / 2);
    expect(masked.logZ[0]).toBeLessThanOrEqual(IMPOSSIBLE / 2);
    const { marginals, path } = sentenceOf(masked, batch, 0);
    expect(marginals.flat().every(Number.isFinite)).toBe(true);
    expect(Math.max(...path)).toBeLessThan(tags);
    expect(sentenceOf(masked, batch, 1)).toEqual(sentenceOf(free, batch, 1));
  });

  test('scores a sentence the same alone and beside longer ones', async () => {
    const mixed = randomBatch(model, [300, 5, ...RAGGED]);
    const together = sentenceOf(await decodeAll(network, mixed), mixed, 1);
    const alone = sentenceOf(await decodeAll(network, only(mixed, 1)), only(mixed, 1), 0);
    expect(together.path).toEqual(alone.path);
    expect(distance(together.viterbi, alone.viterbi)).toBeLessThan(1e-5);
  });

  test('gives the same bits every time, even when calls overlap', async () => {
    const batches = [batch, randomBatch(model, [7], 2)];
    const expected = [await decodeAll(network, batches[0]), await decodeAll(network, batches[1])];
    const runs = await Promise.all(Array.from({ length: 20 }, (_, i) => decodeAll(network, batches[i % 2])));
    runs.forEach((outputs, i) => expect(outputs).toEqual(expected[i % 2]));
  });

  test('gives each output alone as it does among the others, from emissions that outlive later calls', async () => {
    const emissions = network.emit(batch);
    const all = await network.decode(emissions, EVERYTHING);
    await decodeAll(network, randomBatch(model, RAGGED, 9));
    for (const output of EVERYTHING) {
      expect((await network.decode(emissions, [output]))[output], output).toEqual(all[output]);
    }
    emissions.dispose();
  });

  test('finishes a decoding whose emissions are disposed while it runs', async () => {
    const emissions = network.emit(batch);
    const pending = network.decode(emissions, EVERYTHING);
    emissions.dispose();
    await decodeAll(network, randomBatch(model, RAGGED, 9));
    expect(await pending).toEqual(await decodeAll(network, batch));
  });
});
