import { conllLayout, fieldsOf } from '../../formats/read/labels/conll.ts';
import { labelledTextsIn } from '../../formats/read/text-file.ts';
import { listTable, type Table } from './table.ts';

/** What training scripts add to the tokens and tags that they counted. */
const APPENDED = [
  ['<unk>', '<pad>'],
  ['<unk>', '<pad>', '<start>', '<end>'],
  ['<pad>'],
  ['<pad>', '<start>', '<end>'],
];
const PREPENDED = [['<pad>'], ['<pad>', '<unk>'], ['<pad>', '<start>', '<end>']];

/** The tables that a training script could have built from this corpus, in each of the usual orders. */
export function tablesFromCorpus(text: string, file: string): Table[] {
  const columns = columnsOf(text, file);
  return Object.entries(columns).flatMap(([column, items]) => {
    const counts = new Map<string, number>();
    for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
    const seen = [...counts.keys()];
    const orders = {
      'first-seen': seen,
      'by-frequency': seen.toSorted((a, b) => counts.get(b)! - counts.get(a)!),
      sorted: seen.toSorted(),
    };
    const rebuilt = (label: string, names: string[], extended = false): Table => ({
      ...listTable(`${file}:${column}.${label}`, names),
      loose: true,
      corpus: file,
      extended,
    });
    return Object.entries(orders).flatMap(([order, names]) => [
      rebuilt(order, names),
      ...APPENDED.map((reserved) => rebuilt(`${order}+${reserved.join('')}`, [...names, ...reserved], true)),
      // Tokens move by the setting `firstId` instead.
      ...(seen.includes('O') ? PREPENDED : []).map((reserved) =>
        rebuilt(`${reserved.join('')}+${order}`, [...reserved, ...names], true),
      ),
    ]);
  });
}

function columnsOf(text: string, file: string): Record<string, Iterable<string>> {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const layout = conllLayout(lines.slice(0, 2000));
  if (layout && layout.width <= 10) {
    const rows = lines.map(fieldsOf).filter((row) => row.length === layout.width && row[0] !== '-DOCSTART-');
    return {
      tokens: rows.map((row) => row[layout.tokenColumn]!),
      tags: rows.map((row) => row[layout.tagColumn]!),
    };
  }
  const texts = labelledTextsIn(text, file);
  if (texts) return { characters: texts.join('') };
  // Sentences, or their tags, in a file of their own.
  return { items: lines.flatMap(fieldsOf), characters: lines.join('').replace(/\s/g, '') };
}
