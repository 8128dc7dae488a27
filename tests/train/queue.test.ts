import { expect, it } from 'vitest';
import { readModel } from '../../src/model/file.ts';
import { trainModel } from '../../src/train/index.ts';
import { rankSentences } from '../../src/train/queue.ts';
import { openBackend, TINY, toyCorpus } from './corpus.ts';

const { trained } = await trainModel(
  { name: 'toy', train: toyCorpus(80), options: TINY },
  { backend: 'wasm' },
);
const backend = await openBackend('wasm');
async function rank(candidates, more = {}) {
  const indices = await rankSentences(backend, readModel(trained.file), {
    candidates,
    seen: [],
    count: 99,
    ...more,
  });
  return indices.map((index) => candidates[index]);
}

it('offers a sentence once, however its digits, width and punctuation vary, and none that was seen', async () => {
  const candidates = [
    '北京有3所大学。',
    '北京有 ４５ 所大学！',
    '王芳在杭州教书。',
    '……',
    '李明明天去上海。',
  ];
  expect((await rank(candidates, { seen: ['李明明天去上海'] })).toSorted()).toEqual([
    '北京有3所大学。',
    '王芳在杭州教书。',
  ]);
});

it('starts with the seeds, and with each before any again', async () => {
  const seeded = ['他吃了布洛芬。', '布洛芬卖完了。', '医生开了布洛芬。', '她对青霉素过敏。'];
  const ranked = await rank([...toyCorpus(50).map(({ text }) => text), ...seeded], {
    seeds: ['布洛芬', '青霉素'],
  });
  expect(ranked.slice(0, 4).toSorted()).toEqual(seeded.toSorted());
  expect(ranked.slice(0, 2)).toContain('她对青霉素过敏。');
});

it('puts what the model is unsure of first', async () => {
  expect(await rank(['李明在杭州教书。', '州杭明书李教在。'])).toEqual([
    '州杭明书李教在。',
    '李明在杭州教书。',
  ]);
});

it('prefers a sentence that can be read at a glance to a very long one', async () => {
  const sentenceOf = (length, first) => String.fromCodePoint(...Array.from({ length }, (_, i) => first + i));
  const candidates = [sentenceOf(400, 0x6000), sentenceOf(50, 0x7000)];
  expect(await rank(candidates)).toEqual(candidates.toReversed());
});

it('goes on to other wording before more of the same', async () => {
  const same = ['李明', '王芳', '赵敏', '刘洋'].map((name) => `${name}在杭州教书。`);
  const ranked = await rank([...same, '从北京来了陈小雨和王芳。'], { seen: ['陈小雨在杭州教书。'] });
  expect(ranked[0]).toBe('从北京来了陈小雨和王芳。');
});
