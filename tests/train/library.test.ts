import { expect, it } from 'vitest';
import { train } from '../../src/library/node-train.ts';
import { createTagger } from '../../src/library/node.ts';
import { DRUG_PATTERNS, TINY, toyCorpus } from './corpus.ts';

it('trains a model, fine-tunes it, and gives what createTagger takes', async () => {
  const steps = [];
  const first = await train(toyCorpus(80), {
    ...TINY,
    backend: 'wasm',
    onProgress: (step) => steps.push(step),
  });
  expect(steps.at(-1)).toEqual({ done: 100, total: 100 });
  const { model, report } = await train(toyCorpus(30, DRUG_PATTERNS), {
    from: first.model,
    rate: 0.01,
    backend: 'wasm',
  });
  expect(report.labels.missed).toEqual([]);
  const { entities } = await (await createTagger({ model, backend: 'wasm' })).tag('王芳吃了青霉素。');
  expect(entities.map(({ type }) => type)).toEqual(['PER', 'DRUG']);
});

it.each([
  [
    'a span outside its text',
    [{ text: '王芳', spans: [{ start: 0, end: 3, type: 'PER' }] }],
    {},
    /inside its text/,
  ],
  ['an unknown option', toyCorpus(5), { learningRate: 1 }, /no option "learningRate"/],
  ['a rate that diverges', toyCorpus(40), { ...TINY, rate: 1000 }, /diverged/],
  ['an abort', toyCorpus(40), { ...TINY, signal: AbortSignal.abort() }, /abort/],
])('rejects %s', (_, texts, options, message) =>
  expect(train(texts, { backend: 'wasm', ...options })).rejects.toThrow(message),
);
