import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import { readSafetensors, storedTensor, writeSafetensors } from '../../src/model/safetensors.ts';
import { randomModel } from '../support/models.ts';

const good = writeModel(randomModel({ channels: ['token', 'bigram', 'wordList'] }));
const floats = (shape: number[], value = 0) =>
  storedTensor('F32', shape, new Float32Array(shape.reduce((a, b) => a * b)).fill(value));

function edited(edit: (tensors, description) => unknown) {
  const { tensors, metadata } = readSafetensors(good);
  const description = JSON.parse(metadata.zhuanming);
  edit(tensors, description);
  return writeSafetensors({ tensors, metadata: { zhuanming: JSON.stringify(description) } });
}

test.each(['lstm', 'gru', 'gruResetBefore', 'coupledLstm'] as const)(
  'a %s model survives writing and reading',
  (cell) => {
    const model = randomModel({ cell, units: [3, 2], channels: ['token', 'bigram', 'wordList'] });
    model.text = {
      ...model.text,
      folding: new Map([[0x20bb7, 65]]),
      padding: { side: 'left', length: 9, id: 0, crf: true },
    };
    model.vocabulary = new Map([
      ['__proto__', 1],
      ['constructor', 2],
      ['', 3],
      ['7', 4],
    ]);
    model.crf.transitions.data[2] = -Infinity;
    expect(readModel(writeModel(model))).toEqual(model);
  },
);

test('version 1, as Python wrote it in every number format, still gives its emissions', async () => {
  const { text, emissions } = JSON.parse(readFileSync('tests/fixtures/model-v1/expected.json', 'utf8'));
  const model = readModel(readFileSync('tests/fixtures/model-v1/model.safetensors'));
  const lattice = await (await Engine.open(model, { backend: 'reference' })).explain(text);
  expect(lattice.emissions.flat()).toEqual(emissions.flat().map((score) => expect.closeTo(score, 5)));
});

test.each([
  ['empty', new Uint8Array(), /is empty/],
  ['a web page', new TextEncoder().encode('<!doctype html>'), /a web page.*Download/],
  [
    'a Git LFS pointer',
    new TextEncoder().encode('version https://git-lfs.github.com/spec/v1'),
    /git lfs pull/,
  ],
  ['zeroed in part', good.slice().fill(0, good.length >> 1, (good.length >> 1) + 64), /checksum/],
  ['cut in its header', good.subarray(0, 40), /truncated/],
  ['cut in its data', good.subarray(0, -1), /truncated: .*download it again/],
  ['without a description', writeSafetensors({ tensors: new Map(), metadata: {} }), /Import it/],
  ['from a newer release', edited((_, d) => (d.version = 2)), /version 2/],
  ['with an unknown feature', edited((_, d) => (d.text.stemming = true)), /"text.stemming" is not a feature/],
  ['with an unknown cell', edited((_, d) => (d.recurrent[0].cell = 'sru')), /recurrent.0.cell.*"sru"/],
  ['with an extra tensor', edited((t) => t.set('attention', floats([1]))), /"attention" is not part/],
  ['missing a tensor', edited((t) => t.delete('dense.0.bias')), /"dense.0.bias" is missing/],
  [
    'wrongly shaped',
    edited((t) => t.set('crf.transitions', floats([7, 6]))),
    /expected shape \[7, 7\], got \[7, 6\]/,
  ],
  ['with NaN weights', edited((t) => t.set('dense.0.bias', floats([7], NaN))), /"dense.0.bias" holds NaN/],
  ['with +∞ transitions', edited((t) => t.set('crf.end', floats([7], Infinity))), /"crf.end" holds Infinity/],
  ['with an id past its table', edited((_, d) => (d.text.unknownId = 99)), /"unknownId" needs row 99/],
  ['with a repeated tag', edited((_, d) => (d.tags[1] = 'O')), /"O" is listed twice/],
])('a file that is %s is refused with the cause', (_, bytes, cause) => {
  expect(() => readModel(bytes)).toThrow(cause);
});

test('the checksum is the CRC-32 that zlib gives', () => {
  const { tensors, metadata } = readSafetensors(good);
  const data = [...tensors.keys()].sort().map((name) => tensors.get(name).bytes);
  const expected = crc32(Buffer.concat([Buffer.from(metadata.zhuanming), ...data]));
  expect(Buffer.from(good).includes(`"zhuanming.crc32":"${expected}"`)).toBe(true);
});

test('any corrupted byte gives the same model or a message of our own', () => {
  const property = fc.property(fc.nat(good.length - 1), fc.nat(255), (index, byte) => {
    let model;
    try {
      model = readModel(good.with(index, byte));
    } catch (error) {
      return void expect(error.code).toMatch(/^model\./);
    }
    expect(model).toEqual(readModel(good));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('ids past 16 bits survive writing and reading', () => {
  const model = randomModel({ channels: ['token', 'wordList'] });
  Object.assign(model.inputs[1], {
    words: Uint32Array.of(70_000),
    lengths: Uint16Array.of(1),
    groups: Uint16Array.of(0),
  });
  expect(readModel(writeModel(model)).inputs[1]).toEqual(model.inputs[1]);
});
