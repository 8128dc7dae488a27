import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import { changesBetween } from '../../src/train/changes.ts';
import { readCheckpoint } from '../../src/train/checkpoint.ts';
import { reviewedSentences } from '../../src/train/data/reviewed.ts';
import { madeUpText } from '../../src/train/hold/made-up-text.ts';
import { trainModel } from '../../src/train/index.ts';
import { noticesOf, planRun } from '../../src/train/plan.ts';
import { seededRandom } from '../../src/train/random.ts';
import { resultOf } from '../../src/train/result.ts';
import { randomModel } from '../support/models.ts';
import { DRUG_PATTERNS, labelled, TINY, toyCorpus } from './corpus.ts';

const nerFile = readFileSync('public/models/ner.safetensors');
const ner = readModel(nerFile);
const corrected = (marked) => ({ ...labelled(marked), partial: true });

async function namesIn(model, texts) {
  const engine = await Engine.open(model, { backend: 'wasm' });
  const tagged = await engine.tagSentences(texts.map((text) => ({ text })));
  return tagged.map(({ entities }) => entities.map(({ text, type }) => `${text}/${type}`));
}

const OTHER_TEXT = [
  '太阳从东边升起，照在安静的湖面上。',
  '国务院总理昨天在北京会见了来访的法国客人。',
  '王芳和李明从上海坐火车去了杭州。',
  '清华大学的研究团队与中国科学院合作，发表了新的成果。',
  '今年夏天雨水很多，长江的水位一直在上涨。',
  '他每天早上喝一杯牛奶，然后骑车去公司上班。',
  '联合国秘书长呼吁叙利亚各方保持克制。',
  '中国银行在伦敦和纽约都设有分行。',
  '孩子们在草地上放风筝，老人在树下下棋。',
  '张伟毕业于复旦大学，现在住在深圳。',
  '我们讨论了新的方案，决定下周再开一次会。',
  '新华社记者从云南省昆明市发回报道。',
  '蓝色的天空下，白云慢慢地飘过山头。',
  '德国队在决赛中战胜了阿根廷队。',
  '这家店的面条很好吃，价格也不贵。',
  '鲁迅出生在浙江绍兴，后来去日本留学。',
];

describe('three corrections to the bundled model', () => {
  const train = [
    '我们的设计稿都放在{ORG 慢舟}上。',
    '昨天{PER 小土豆}又迟到了。',
    '周末我们去{LOC 晒网坪}看日落。',
  ].map(corrected);
  const documents = ['无关的一句话。', `今天下雨。${train[0].text}`];
  let run, report, tuned, file;
  beforeAll(async () => {
    ({
      run,
      trained: { report, file },
    } = await trainModel({ name: 'tuned', base: ner, train }, { backend: 'wasm', documents }));
    tuned = readModel(file);
  }, 300_000);

  it('are all trained on and learnt, with no F1', async () => {
    expect([run.sentences.train.length, report.dev]).toEqual([3, undefined]);
    expect(report.labels).toEqual({ total: 3, learnt: 3, missed: [] });
    expect(
      await namesIn(
        tuned,
        train.map(({ text }) => text),
      ),
    ).toEqual([['慢舟/ORG'], ['小土豆/PER'], ['晒网坪/LOC']]);
  });

  it('carry over to new sentences', async () => {
    const found = await namesIn(tuned, [
      '这份原型是在慢舟上画的。',
      '老师表扬了小土豆。',
      '他们明天要到晒网坪钓鱼。',
    ]);
    expect(found).toEqual([['慢舟/ORG'], ['小土豆/PER'], ['晒网坪/LOC']]);
  });

  it('change at most one name in other text', async () => {
    const [before, after] = [await namesIn(ner, OTHER_TEXT), await namesIn(tuned, OTHER_TEXT)];
    const missingFrom = (these, those) =>
      these.flatMap((names, i) => names.filter((name) => !those[i].includes(name)));
    expect(before.flat().length).toBeGreaterThan(15);
    expect([...missingFrom(before, after), ...missingFrom(after, before)].length).toBeLessThanOrEqual(1);
    const { names, kept, added } = report.otherText;
    expect(names).toBeGreaterThan(50);
    expect((names - kept + added) / names).toBeLessThan(0.15);
  });

  it("are reported where they change the user's documents", () => {
    expect(report.documents.changes).toMatchObject([
      { document: 1, after: { start: 14, end: 16, text: '慢舟', type: 'ORG' } },
    ]);
  });

  it('give a file as small as the one that they started from, whose card holds no text of theirs', async () => {
    expect(Math.abs(file.length / nerFile.length - 1)).toBeLessThan(0.1);
    expect(tuned.card).toMatchObject({ base: 'ner', scores: { labels: { total: 3, learnt: 3 } } });
    expect(tuned.card.types.toSorted()).toEqual(['LOC', 'ORG', 'PER']);
    expect(JSON.stringify(tuned.card)).not.toMatch(/\p{Script=Han}/u);
  });
});

describe('a type that the starting model knows by another name', () => {
  const people = [
    '{NAME 王芳}今天去上班。',
    '记者采访了{NAME 李明}。',
    '{NAME 张伟}说他同意。',
    '这是{NAME 刘洋}写的。',
  ];
  const noticesFor = async (marked) =>
    noticesOf(await planRun({ name: 'x', base: ner, train: marked.map(labelled) }));

  it('is pointed out before the run', async () => {
    expect(await noticesFor([...people, '他吃了{DRUG 布洛芬}。'])).toMatchObject([
      { code: 'train.lookalike', values: { type: 'NAME', oldType: 'PER' } },
    ]);
  });

  it('is not, where the labels use both', async () => {
    expect(await noticesFor([...people, '{PER 赵敏}来了。'])).toEqual([]);
  });
});

describe('a model without tables', () => {
  const drugs = toyCorpus(40, DRUG_PATTERNS).map(({ text, spans }) => ({
    text,
    spans: spans.filter(({ type }) => type === 'DRUG'),
    partial: true,
  }));
  const unlabelled = toyCorpus(60, undefined, 2).map(({ text }) => ({ text, spans: [], partial: true }));
  let base, request;
  beforeAll(async () => {
    const { trained } = await trainModel(
      { name: 'toy', train: toyCorpus(80), options: TINY },
      { backend: 'wasm' },
    );
    base = readModel(trained.file);
    request = { name: 'tuned', base, train: [...drugs, ...unlabelled], options: { rate: 0.01, epochs: 8 } };
  });
  const SENTENCES = ['王芳吃了青霉素。', '王芳明天去杭州。'];

  it("is held to the user's unlabelled sentences, and says so if there are none", async () => {
    const { trained } = await trainModel(request, { backend: 'wasm' });
    expect(await namesIn(readModel(trained.file), SENTENCES)).toEqual([
      ['王芳/PER', '青霉素/DRUG'],
      ['王芳/PER', '杭州/LOC'],
    ]);
    expect(noticesOf(await planRun({ ...request, train: drugs }))).toMatchObject([
      { code: 'train.noOtherText' },
    ]);
  });

  it('can drop the types that the labels do not use', async () => {
    const { trained } = await trainModel({ ...request, onlyMyTypes: true }, { backend: 'wasm' });
    const model = readModel(trained.file);
    expect(model.tags).toEqual(['O', 'B-DRUG', 'I-DRUG']);
    expect(await namesIn(model, SENTENCES)).toEqual([['青霉素/DRUG'], []]);
  });

  it('lets a new type take over the names of a dropped one that it looks like', async () => {
    const people = toyCorpus(20).map(({ text, spans }) => ({
      text,
      spans: spans.filter(({ type }) => type === 'PER').map((span) => ({ ...span, type: 'NAME' })),
    }));
    const renaming = { ...request, train: [...people, ...unlabelled], onlyMyTypes: true };
    const { trained } = await trainModel(renaming, { backend: 'wasm' });
    expect(await namesIn(readModel(trained.file), ['王芳明天去杭州。'])).toEqual([['王芳/NAME']]);
  });

  it('resumes from a checkpoint to the same bytes, hold included', async () => {
    const pause = new AbortController();
    let checkpoint;
    await trainModel(request, {
      backend: 'wasm',
      signal: pause.signal,
      onSnapshot: ({ progress }) => void (progress.epochs.length === 2 && pause.abort()),
      onCheckpoint: (bytes) => void (checkpoint = bytes),
    });
    const saved = readCheckpoint(checkpoint);
    expect(saved.progress.epochs).toHaveLength(2);
    const [resumed, whole] = [
      await trainModel(saved, { backend: 'wasm' }),
      await trainModel(request, { backend: 'wasm' }),
    ];
    expect(resumed.trained.file).toEqual(whole.trained.file);
  });

  it('keeps every bit of its weights with float32', async () => {
    const { run, trained } = await trainModel({ ...request, float32: true }, { backend: 'wasm' });
    const weights = ({ file }) => readModel(file).inputs[0].embedding.data;
    expect(weights(trained)).toEqual(run.bestWeights.subarray(0, weights(trained).length));
    expect(weights(await resultOf({ ...run, plan: { ...run.plan, float32: false } }))).not.toEqual(
      weights(trained),
    );
  });

  it('cannot be trained from scratch on corrections', () =>
    expect(planRun({ name: 'x', train: drugs })).rejects.toMatchObject({
      code: 'train.correctionsNeedModel',
    }));
});

it('int8 moves a weight by at most half a step of its row, and leaves the CRF alone', () => {
  const model = randomModel();
  model.crf.start[1] = -Infinity;
  const rounded = readModel(writeModel(model, { int8: true }));
  const [{ cols, data }, { data: read }] = [model, rounded].map(
    ({ recurrent }) => recurrent[0].directions[0].input,
  );
  const stepAt = (i) => Math.max(...data.subarray(i - (i % cols), i - (i % cols) + cols).map(Math.abs)) / 127;
  expect(Math.max(...data.map((weight, i) => Math.abs(weight - read[i]) / stepAt(i)))).toBeLessThan(0.501);
  expect(rounded.crf).toEqual(model.crf);
});

it('made-up text follows its seed, and uses only characters that the model knows', () => {
  const make = madeUpText(ner);
  const sentences = [1, 1, 2].map((seed) => make(seededRandom(seed)));
  expect(new Set(sentences).size).toBe(2);
  expect([...sentences.join('')].filter((character) => !ner.vocabulary.has(character))).toEqual([]);
});

it('a reviewed text is whole where it was checked, and partial elsewhere', () => {
  const { text, spans } = labelled(
    '{PER 𠮷田}来了。{- 高峰}很堵。\n没有名字。他看了{WORK 啊！朋友}。别的话。',
  );
  const checked = [
    { start: 0, end: 5 },
    { start: 11, end: 16 },
    { start: 25, end: 26 },
  ];
  expect(reviewedSentences({ text, corrections: spans, checked })).toMatchObject([
    { ...labelled('{PER 𠮷田}来了。'), checked: true },
    { ...labelled('{- 高峰}很堵。'), partial: true },
    { ...labelled('没有名字。'), checked: true },
    { ...labelled('他看了{WORK 啊！朋友}。'), partial: true },
    { ...labelled('别的话。'), partial: true },
  ]);
});

it('changes name each kind, and turn the old answer into the new', () => {
  const kinds = (before, after) =>
    changesBetween(labelled(before).spans, labelled(after).spans).map(({ kind }) => kind);
  expect(kinds('{A 一}二{A 三}{A 四五}{A 六}', '一{A 二}{B 三}{A 四}五{A 六}')).toEqual([
    'lost',
    'gained',
    'retyped',
    'moved',
  ]);

  const answer = fc
    .array(fc.constantFrom('一', '{A 一}', '{B 一}', '{A 一二三}'))
    .map((parts) => labelled(parts.join('')).spans);
  fc.assert(
    fc.property(answer, answer, (before, after) => {
      const changes = changesBetween(before, after);
      const kept = before.filter((span) => !changes.some((change) => change.before === span));
      expect(
        [...kept, ...changes.flatMap((change) => change.after ?? [])].sort((a, b) => a.start - b.start),
      ).toEqual(after);
    }),
    { seed: 1 },
  );
});
