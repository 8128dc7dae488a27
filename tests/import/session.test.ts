import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { rankSettings } from '../../src/import/rank.ts';
import { ImportSession } from '../../src/import/session.ts';
import { readSafetensors, storedTensor, writeSafetensors } from '../../src/model/safetensors.ts';
import {
  explain,
  type Files,
  fixture,
  importFiles,
  importModel,
  inputs,
  sessionOf,
} from '../support/import.ts';

const tutorial = fixture('tf1-tutorial');
const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${folder}/${name}`, bytes]));

describe('files', () => {
  test('give the same model in a folder or a zip, among irrelevant ones', async () => {
    const text = (content: string) => new TextEncoder().encode(content);
    const project = {
      ...under('ner/save', tutorial),
      'ner/README.md': text('# 模型'),
      'ner/train.py': text('sizes = ["small", "large"]'),
      'ner/notes.txt': text('Trained on Monday.\nIt works.'),
    };
    const expected = await importModel(tutorial);
    expect(await importModel(project)).toEqual(expected);
    expect(await importModel({ 'ner.zip': zipSync(project) })).toEqual(expected);
  });

  test('may come one at a time, and the report says what is still missing', async () => {
    const session = new ImportSession();
    const add = async (name: string) => {
      await session.addOrRestart(inputs({ [name]: tutorial[name] }));
      const { report, model } = await session.build();
      return model ? 'runs' : (report.problem ?? report.missing[0].problem).message;
    };
    expect(await add('model-150.index')).toContain('model-150.data-00000-of-00001, which is missing');
    expect(await add('model-150.data-00000-of-00001')).toContain('The vocabulary is missing');
    expect(await add('word2id.pkl')).toBe('runs');
  });

  test('of another checkpoint start the import over, so that it never borrows the earlier tables', async () => {
    const session = await sessionOf(fixture('torch-state'));
    expect(await session.addOrRestart(inputs({ 'model.onnx': fixture('onnx-lstm')['model.onnx'] }))).toBe(
      true,
    );
    expect((await session.build()).report.missing.map(({ part }) => part)).toEqual(['vocabulary', 'tags']);
    expect(await session.addOrRestart(inputs(fixture('onnx-lstm')))).toBe(false);
    expect((await session.build()).report.warnings).toEqual([]);
  });

  test('of the next import may come tables first, and under the same names', async () => {
    const [first, next] = [fixture('torch-state'), fixture('safetensors')];
    const session = await sessionOf(first);
    expect((await session.build()).model).toBeDefined();
    const { 'model.safetensors': weights, ...tables } = next;
    expect(await session.addOrRestart(inputs(tables))).toBe(false);
    expect(await session.addOrRestart(inputs({ 'model.pth': weights }))).toBe(true);
    expect((await session.build()).model.inputs).toEqual((await importModel(next)).inputs);
  });
});

describe('an extra tensor', () => {
  function withTensor(name: string) {
    const files = fixture('safetensors');
    const contents = readSafetensors(files['model.safetensors']);
    contents.tensors.set(name, storedTensor('F32', [3, 2], new Float32Array(6)));
    return importFiles({ ...files, 'model.safetensors': writeSafetensors(contents) });
  }

  test('is reported', async () => {
    const { model, said } = await withTensor('mystery');
    expect([Boolean(model), said]).toEqual([true, 'The tensor "mystery" [3, 2] is not used.']);
  });

  test.each([
    ['attention.query.weight', 'attention'],
    ['layer_norm.weight', 'LayerNorm'],
    ['encoder.h0', 'an initial state other than zero'],
    ['bert.encoder.layer.0.output.dense.weight', 'a BERT or Transformer encoder'],
  ])('such as %s stops the import', async (name, layer) => {
    const { model, said } = await withTensor(name);
    expect(model).toBeUndefined();
    expect(said).toContain(`"${name}" implies ${layer}`);
  });
});

describe('settings', () => {
  const TEXT = '李明在南京大学工作Ａ７。';
  const scoreWith = async (settings = {}) =>
    (await explain(await importModel(tutorial, settings), TEXT)).logZ;

  test('say where each value came from', async () => {
    expect((await importFiles(tutorial, { pad: 'left:20' })).found).toMatchObject({
      unknownId: expect.stringContaining('(read)'),
      orientation: 'from-to (inferred)',
      forgetBias: '1 (assumed)',
      tags: 'O,B-PER,I-PER,B-LOC,I-LOC,B-ORG,I-ORG (assumed)',
      pad: 'left:20 (chosen)',
    });
  });

  test.each([
    { orientation: 'to-from' },
    { sign: 'minimise' },
    { scale: '10' },
    { forgetBias: '0' },
    { gateActivation: 'hardSigmoid5' },
    { activations: 'tanh' },
    { unknownId: '5' },
    { digits: 'keep' },
    { pad: 'right:20' },
  ])('%j changes the scores', async (settings) => {
    expect(await scoreWith(settings)).not.toBeCloseTo(await scoreWith(), 3);
  });

  test('name the form that a bad value should have', async () => {
    expect((await importFiles(tutorial, { pad: '100' })).said).toBe(
      'Padding: expected none|left:N|right:N, got "100".',
    );
  });

  test('are ranked by F1, which finds the right one again', async () => {
    const { 'vocab.txt': vocab, ...files } = fixture('torch-state');
    // The list lacks its reserved rows and its last token, so its first id is guessed one too high.
    const list = Buffer.from(vocab)
      .toString()
      .trimEnd()
      .split('\n')
      .filter((token) => token.length === 1);
    const session = await sessionOf({ ...files, 'vocab.txt': list.slice(0, -1).join('\n') });
    const spans = [
      { start: 0, end: 2, type: 'PER' },
      { start: 3, end: 7, type: 'ORG' },
    ];
    const trials = await rankSettings(session, {}, [{ text: '李明在南京大学工作。', spans }]);
    expect(trials[0]).toEqual({ changes: { firstId: '2' }, f1: 1 });
    expect(trials.find(({ changes }) => Object.keys(changes).length === 0).f1).toBeLessThan(1);
  });
});
