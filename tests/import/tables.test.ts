import { describe, expect, test } from 'vitest';
import { fixture, importFiles, importModel } from '../support/import.ts';
import { BIO } from '../support/models.ts';

const { 'model.pth': checkpoint, 'vocab.txt': vocab, 'labels.txt': labels } = fixture('torch-state');
const tokens = Buffer.from(vocab).toString().trimEnd().split('\n');
const ids = Object.fromEntries(tokens.map((token, id) => [token, id]));
const lines = (line: (token: string, id: number) => string, end = '\n') => tokens.map(line).join(end) + end;

describe('a vocabulary', () => {
  test.each([
    ['a JSON object', 'vocab.json', JSON.stringify(ids)],
    ['a JSON list', 'chars.json', JSON.stringify(tokens)],
    ['JSON from id to token', 'id2word.json', JSON.stringify({ ...tokens })],
    ['JSON inside a configuration', 'config.json', JSON.stringify({ epochs: 3, maps: { word2id: ids } })],
    ['lines with a BOM and CRLF', 'VOCAB.TXT', `\ufeff${lines((token) => token, '\r\n')}`],
    ['lines with empty rows after them', 'vocab.txt', `${lines((token) => token)}\n   \n`],
    ['tokens and ids between tabs', 'w.tsv', lines((token, id) => `${token}\t${id}`)],
    ['tokens and ids between spaces', 'w.txt', lines((token, id) => `${token} ${id}`)],
    ['ids and tokens', 'word.dic', lines((token, id) => `${id}\t${token}`)],
    ['a table with a header', 'w.csv', `token;id\n${lines((token, id) => `${token};${id}`)}`],
    ['a printed Python dict', 'w.txt', JSON.stringify(ids).replaceAll('"', "'")],
  ])('is read from %s', async (_, name, contents) => {
    const model = await importModel({ 'model.pth': checkpoint, 'labels.txt': labels, [name]: contents });
    expect(Object.fromEntries(model.vocabulary)).toEqual(ids);
  });

  test('keeps a token that is a space, and then reads whitespace', async () => {
    const spaced = tokens.with(-1, ' ').join('\n');
    const model = await importModel({ 'model.pth': checkpoint, 'labels.txt': labels, 'vocab.txt': spaced });
    expect([model.vocabulary.get(' '), model.text.skipWhitespace]).toEqual([tokens.length - 1, false]);
  });

  const ordinary = tokens.filter((token) => token.length === 1);
  const LABELLED =
    '王 B-PER\n芳 I-PER\n去 O\n了 O\n昆 B-LOC\n明 I-LOC\n。 O\n\n李 B-PER\n明 I-PER\n在 O\n南 B-ORG\n京 I-ORG\n大 I-ORG\n学 I-ORG\n工 O\n作 O\n。 O\n';
  const corpusOf = (order: string[]) => `${order.map((token) => `${token} O\n\n`).join('')}${LABELLED}`;

  test('is rebuilt from the training corpus, in the order that tags that corpus right', async () => {
    const { model, found } = await importFiles({ 'model.pth': checkpoint, 'train.txt': corpusOf(ordinary) });
    expect(found.vocabulary).toBe('train.txt:tokens.first-seen (inferred)');
    expect(ordinary.map((token) => model.vocabulary.get(token))).toEqual(ordinary.map((token) => ids[token]));
    expect(model.tags).toEqual(BIO);
  });

  test('is refused when no order of the corpus fits the weights', async () => {
    const { model, said } = await importFiles({
      'model.pth': checkpoint,
      'train.txt': corpusOf(ordinary.toReversed()),
    });
    expect([model, said]).toEqual([undefined, expect.stringContaining('in every usual order')]);
  });

  test('in another encoding gets a message, and is read once that is set', async () => {
    const files = {
      'model.pth': checkpoint,
      'v.txt': Buffer.from(
        lines((token) => token),
        'utf16le',
      ),
    };
    expect((await importFiles(files)).said).toMatch(/vocabulary is missing[^]*v\.txt.*set its encoding/);
    expect(
      Object.fromEntries((await importModel(files, { encoding: 'utf-16le', tags: BIO.join() })).vocabulary),
    ).toEqual(ids);
  });
});

describe('pasted tags', () => {
  const files = { 'model.pth': checkpoint, 'vocab.txt': vocab };
  const entries = BIO.map((tag, id) => `"${tag}": ${id}`);

  test.each([
    ['names between commas', BIO.join(', ')],
    ['names between spaces', BIO.join(' ')],
    ['a name a line', `${BIO.join('\r\n')}\r\n`],
    ['a Python list', `LABELS = [${BIO.map((tag) => `'${tag}'`).join(', ')}]  # in order`],
    ['a Python dict in another order', `tag2label = {\n  ${entries.toReversed().join(',\n  ')},\n}`],
    ['the inside of a dict', entries.join(', ')],
    ['a dict from id to name', `{${BIO.map((tag, id) => `${id}: u'${tag}'`).join(', ')}}`],
  ])('are read from %s', async (_, tags) => {
    expect((await importModel(files, { tags })).tags).toEqual(BIO);
  });

  test.each([
    ['O,B,I', 'Expected 7 tags, got 3.'],
    [BIO.with(1, 'O').join(), 'A tag is listed twice.'],
  ])('%s are refused', async (tags, cause) => {
    expect((await importFiles(files, { tags })).said).toBe(cause);
  });
});
