import { beforeEach, describe, expect, it } from 'vitest';
import { addToDictionary, setDictionary, useDictionary } from '../../src/app/dictionary/store.ts';
import {
  activeDocument,
  addDocuments,
  closeDocument,
  MAX_CHARACTERS,
  changeDocument,
  useDocuments,
} from '../../src/app/document/store.ts';
import { mergeLines } from '../../src/app/dictionary/keeper.ts';

const texts = () => useDocuments.getState().documents.map(({ text }) => text);
const add = (text: string, rest = {}) => addDocuments([{ name: '', text, ...rest }])[0]!.id;

beforeEach(() => useDocuments.setState({ documents: [], activeId: undefined }));

describe('open documents', () => {
  it('replace an example only while it is untouched', () => {
    add('甲', { transient: 'example' });
    const id = add('乙', { transient: 'example' });
    changeDocument(id, () => ({ changes: { from: 0, insert: '乙' } }));
    add('丙');
    expect(texts()).toEqual(['乙乙', '丙']);
  });

  it('show a neighbour when one closes, and an empty one after the last', () => {
    const [first, second] = [add('甲'), add('乙')];
    closeDocument(second);
    expect(activeDocument()!.id).toBe(first);
    closeDocument(first);
    expect(activeDocument()!.text).toBe('');
  });

  it('refuse text past the limit, point to the command line, and stay as they were', () => {
    add('甲');
    expect(() => add('京'.repeat(MAX_CHARACTERS))).toThrow(/20,000,000 characters.*zhuanming tag/);
    expect(texts()).toEqual(['甲']);
  });
});

describe('the dictionary', () => {
  it('takes a name in place of its earlier line, and keeps the rest as typed', () => {
    setDictionary('# 西游\n花果山 LOC\n大圣,PER');
    addToDictionary({ text: '花果山', type: null });
    addToDictionary({ text: 'J. K. 罗琳', type: 'PER' });
    expect(useDictionary.getState()).toMatchObject({
      source: '# 西游\n大圣,PER\n花果山\tO\nJ. K. 罗琳\tPER\n',
      entries: [{ text: '大圣' }, { text: '花果山', type: null }, { text: 'J. K. 罗琳', type: 'PER' }],
    });
  });

  it('keeps what each of two tabs added, and drops what either removed', () => {
    expect(mergeLines('甲\n乙\n丙', '甲\n乙\n丁', '乙\n丙\n戊')).toBe('戊\n乙\n丁');
  });
});
