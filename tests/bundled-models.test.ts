import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { createTagger } from '../src/library/node.ts';

const fileOf = (name: string) => readFileSync(`public/models/${name}.safetensors`);
const ner = await createTagger({ model: fileOf('ner'), backend: 'wasm' });
const words = await createTagger({ model: fileOf('words'), backend: 'wasm' });
afterAll(() => [ner, words].forEach((tagger) => tagger.dispose()));

async function found(text: string, tagger = ner) {
  const { entities } = await tagger.tag(text);
  return entities.map((entity) => `${entity.text}/${entity.type}`).join(' ');
}

/** Everything about the result but its spelling. Equal confidences mean that the model saw the same input. */
async function reading(text: string, tagger = ner) {
  const { entities } = await tagger.tag(text);
  return entities.map(({ start, end, type, confidence }) => ({ start, end, type, confidence }));
}

test.each([
  ['ner', 10],
  ['words', 8],
])('%s is at most %i MB', (name, megabytes) => {
  expect(fileOf(name).length).toBeLessThanOrEqual(megabytes * 1_000_000);
});

describe('ner', () => {
  test.each([
    ['我明天去杭州', '杭州/LOC'],
    ['我 明 天 去 杭 州', '杭 州/LOC'],
    ['王芳到了昆明', '王芳/PER 昆明/LOC'],
    ['李明来了。', '李明/PER'],
    ['他在北京大学教书。', '北京大学/ORG'],
    ['  赵敏\t\u00a0 住在\u3000成\u200b都', '赵敏/PER 成\u200b都/LOC'],
    ['刘龑和王翀去了亳州', '刘龑/PER 王翀/PER 亳州/LOC'],
    ['張學文在廣州的華南師範大學讀書。', '張學文/PER 廣州/LOC 華南師範大學/ORG'],
    ['卡尔·马克思出生在德国。', '卡尔·马克思/PER 德国/LOC'],
    ['今天天气很好，我们出去走走吧。', ''],
    ['，。！？……', ''],
  ])('reads %j as %j', async (text, expected) => {
    expect(await found(text)).toBe(expected);
  });

  describe.each([
    [
      'finds names that look like ordinary words',
      [
        ['原告梁秀诉被告路明房屋租赁合同纠纷一案，现已审理终结。', '梁秀/PER 路明/PER'],
        ['被告席勇辩称，租金已经付清。', '席勇/PER'],
        ['高峰说早高峰太堵了', '高峰/PER'],
        ['陈浩道：“你先走。”', '陈浩/PER'],
      ],
    ],
    [
      'finds names beside digits, English and emoji',
      [
        ['下午的面试是 何平 13800000000', '何平/PER'],
        ['ping 连杰 on slack pls', '连杰/PER'],
        ['谢谢周敏😀😀 明天见', '周敏/PER'],
      ],
    ],
    [
      'tells a name from a heading, alone in a cell',
      [
        ['来春梅', '来春梅/PER'],
        ['Lucy Palmer', 'Lucy Palmer/PER'],
        ['姓名', ''],
        ['备注', ''],
      ],
    ],
    [
      'finds redacted, Latin and Japanese names whole',
      [
        ['王某1与李某某达成调解。', '王某1/PER 李某某/PER'],
        ['John Smith 昨天到了上海', 'John Smith/PER 上海/LOC'],
        ['山田太郎和佐藤美咲明天到', '山田太郎/PER 佐藤美咲/PER'],
      ],
    ],
    [
      'passes over generic words and technical English',
      [
        ['本院认为，公司已向法院撤诉。', ''],
        ['用 Python 写个 script 部署到 Docker 里，再提个 Pull Request', ''],
        ['这个 bug 是 Redis 的 timeout 导致的', ''],
      ],
    ],
  ])('%s', (_, cases) => {
    test.each(cases)('%j gives %j', async (text, expected) => {
      expect(await found(text)).toBe(expected);
    });
  });

  test('counts an astral character as one', async () => {
    expect(await reading('😀𠮷田在南京')).toContainEqual(
      expect.objectContaining({ start: 4, end: 6, type: 'LOC' }),
    );
  });

  test('finds the names that end 20,000 characters without punctuation', async () => {
    const text = `${'今天天气很好我们出门'.repeat(2000)}王芳到了昆明`;
    expect(await found(text)).toBe('王芳/PER 昆明/LOC');
  });
});

describe('words', () => {
  test.each([
    ['我明天去杭州', '我/r 明天/t 去/v 杭州/ns'],
    ['王芳买了三本书。', '王/nr 芳/nr 买/v 了/u 三/m 本/q 书/n 。/w'],
  ])('reads %j as %j', async (text, expected) => {
    expect(await found(text, words)).toBe(expected);
  });
});

describe.each([
  ['ner', ner],
  ['words', words],
])('%s reads alike', (_, tagger) => {
  test.each([
    ['traditional script', '張學文在廣州的華南師範大學讀書。', '张学文在广州的华南师范大学读书。'],
    ['a Kangxi radical', '他在北京\u2f24学教书。', '他在北京大学教书。'],
    ['a traditional Kangxi radical', '\u2fba丽去了\u2fa7沙。', '马丽去了长沙。'],
    ['supplementary radicals', '从\u2ec4安到\u2ed8岛', '从西安到青岛'],
    ['full-width digits', '２０３１年他去了上海。', '2031年他去了上海。'],
    ['a full-width date', '２０２４－０３－１５他到上海', '2024-03-15他到上海'],
    ['full-width letters', '她在ＩＢＭ公司工作。', '她在IBM公司工作。'],
    ['a bullet in a name', '卡尔•马克思', '卡尔·马克思'],
    ['a katakana dot in a name', '卡尔・马克思', '卡尔·马克思'],
  ])('%s', async (_, variant, plain) => {
    const expected = await reading(plain, tagger);
    expect(expected).not.toEqual([]);
    expect(await reading(variant, tagger)).toEqual(expected);
  });
});

test("a model's bytes may be reused once the tagger is made", async () => {
  const bytes = fileOf('ner');
  const tagger = await createTagger({ model: bytes, backend: 'reference' });
  const before = await reading('我明天去杭州', tagger);
  bytes.fill(0);
  expect(before).toHaveLength(1);
  expect(await reading('我明天去杭州', tagger)).toEqual(before);
  tagger.dispose();
});
