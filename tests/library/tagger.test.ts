import { expect, test } from 'vitest';
import { createDictionaryReader } from '../../src/library/arguments.ts';
import { createTagger as createCoreTagger } from '../../src/library/core.ts';
import { createTagger } from '../../src/library/node.ts';
import { writeModel } from '../../src/model/file.ts';
import { lookupModel } from '../support/lookup-model.ts';

const model = writeModel({ ...lookupModel({ 南: 'B-LOC', 京: 'I-LOC' }), card: { summary: 'Finds 南京.' } });
const tagger = await createTagger({ model, backend: 'wasm' });

test('many texts give what each gives alone', async () => {
  const texts = ['在南京。南京', '', '😀南京'];
  expect(await tagger.tagMany(texts)).toEqual(await Promise.all(texts.map((text) => tagger.tag(text))));
});

test("the model's types and card are at hand", () => {
  expect(tagger.model).toMatchObject({
    types: expect.arrayContaining(['LOC']),
    card: { summary: 'Finds 南京.' },
  });
});

test('the lattice honours the dictionary and the patterns as tagging does', async () => {
  const [text, options] = ['南京大学2024年3月5日', { dictionary: '京大学 ORG', find: 'all' }];
  const { entities } = await tagger.tag(text, options);
  expect(entities.map(({ source }) => source)).toEqual(['model', 'dictionary', 'pattern']);
  expect((await tagger.explain(text, options)).paths[0].entities).toEqual(entities);
});

test('the text of a dictionary is read once', () => {
  const entriesOf = createDictionaryReader();
  expect(entriesOf('南京 ORG')).toBe(entriesOf(['南京', 'ORG'].join(' ')));
  expect(entriesOf('南京 PER')).toEqual([{ text: '南京', type: 'PER' }]);
});

test.each([
  [() => createTagger('words'), "Write createTagger({ model: 'words' })"],
  [() => createTagger({ modle: 'words' }), 'no option "modle". Its options are model,'],
  [() => createTagger({ model: 3 }), "model as 'ner', 'words', a URL"],
  [() => createCoreTagger(), "Pass your own as model, or import from 'zhuanming'"],
  [() => tagger.tag(['南京']), 'call tagMany'],
  [() => tagger.tagMany('南京'), 'call tag'],
  [() => tagger.tagMany(['南京', null]), 'an array of strings, got ["南京", null]'],
  [() => tagger.tag('', { split: 'no' }), 'split as true or false, got "no"'],
  [() => tagger.tag('', { find: ['DAY'] }), "'all' or an array of PHONE"],
  [() => tagger.tag('', { dictionary: [{ text: '南京', type: 'O' }] }), 'write type: null'],
  [() => tagger.tag('', { dictionary: [{ text: '南京' }] }), 'dictionary[0].type'],
  [() => tagger.tag('', { dictionary: ['南京'] }), 'dictionary[0] as { text, type }'],
  [() => tagger.explain('南京', { nBest: 2 }), 'no option "nBest"'],
  [() => tagger.explain('南京', { corrections: [{ start: 0, end: 9, type: 'PER' }] }), 'inside the text'],
])('a wrong argument is named with its fix (%#)', async (call, message) => {
  await expect(call()).rejects.toThrow(message);
});
