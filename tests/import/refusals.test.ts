import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { explain, filesIn, fixture, importFiles, importModel } from '../support/import.ts';

const FAULTS = 'tests/fixtures/faults/checkpoints';
const read = (name: string) => new Uint8Array(readFileSync(`${FAULTS}/${name}`));
const refusal = async (...given: Parameters<typeof importFiles>) => {
  const { model, said } = await importFiles(...given);
  return model ? 'imported' : said;
};

describe('reserved names after the tokens and tags of a corpus', () => {
  const tags = 'B-PER,E-PER,O,B-LOC,E-LOC,<unk>,<pad>,<start>,<end>';
  test.each([{}, { tags }])('are found, given %j', async (settings) => {
    const model = await importModel(filesIn(`${FAULTS}/specials-last`), settings);
    const [best] = (await explain(model, '王芳到了昆明')).paths;
    expect(best.entities.map(({ text, type }) => `${text} ${type}`)).toEqual(['王芳 PER', '昆明 LOC']);
    expect(model.text.unknownId).toBe(100);
  });
});

test('tables that another run left behind are refused, each by name', async () => {
  const files = filesIn(`${FAULTS}/stale-vocabulary`);
  expect(await refusal(files)).toContain("data.json:vocab has 94 ids for the embedding's 100 rows");
  const vocabulary = 'data.json:vocab';
  expect(await refusal(files, { vocabulary })).toContain('scores 5, but data.json:tag_map lists 4');
  expect(await refusal(files, { vocabulary, tags: 'O,B-a,E-a,B-b,E-b' })).toBe('imported');
});

test.each([
  ['frozen.pb', read('frozen.pb'), /frozen TensorFlow graph.*Use the checkpoint/],
  ['word_emb', read('fluid/word_emb'), /Paddle 1 variables.*\.pdparams/],
  ['net-0001.params', Uint8Array.of(0x12, 1, ...new Uint8Array(40)), /MXNet.*\.npz/],
  ['model.tflite', '\x1c\0\0\0TFL3\0\0', /TensorFlow Lite/],
  ['model.rar', 'Rar!\x1a\x07\0', /RAR archive\. Unpack it/],
  ['model.safetensors', '<!DOCTYPE html>\n<html></html>', /web page.*Download the file again/],
  [
    'model.safetensors',
    fixture('safetensors')['model.safetensors'].slice(0, -9),
    /truncated.*download it again/,
  ],
])('%s is named, with what to do', async (name, bytes, cause) => {
  expect(await refusal({ [name]: bytes })).toMatch(cause);
});

describe('ONNX', () => {
  const files = (name: string) => ({
    'model.onnx': read(`onnx/${name}.onnx`),
    'vocab.txt': read('onnx/vocab.txt'),
  });
  const settings = { tags: 'O,B-a,I-a,B-b,I-b' };

  test('gives the emissions of ONNX Runtime', async () => {
    const { emissions } = await explain(await importModel(files('plain'), settings), '王芳到了昆明');
    const expected = JSON.parse(readFileSync(`${FAULTS}/onnx/plain.json`, 'utf8'));
    expect(emissions).toEqual(expected.map((row) => row.map((score) => expect.closeTo(score, 4))));
  });

  test.each([
    ['init', 'initial_h'],
    ['act', 'activations'],
    ['alpha', 'activation_alpha'],
  ])('%s is refused by the name of %s', async (name, attribute) => {
    expect(await refusal(files(name), settings)).toContain(`uses ${attribute}`);
  });
});

test.each([
  ['in part', 0.4, 0.6],
  ['wholly', 0, 1],
])('TensorFlow data that is %s zeroed is refused', async (_, from, to) => {
  const files = fixture('tf1-tutorial');
  const data = files['model-150.data-00000-of-00001'];
  data.fill(0, from * data.length, to * data.length);
  expect(await refusal(files)).toContain('does not match its checksum');
});
