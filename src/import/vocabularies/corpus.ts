import { conllLayout } from '../../formats/labelled/conll.ts';
import { labelledParser, unmistakableFormat } from '../../formats/labelled/index.ts';
import { LINE_BREAK, parseLines, sampleOf } from '../../formats/read/lines.ts';
import { listTable, type Table } from './table.ts';

/** The tables that a training script could have built from this corpus, in each of the usual orders. */
export function tablesFromCorpus(text: string, file: string): Table[] {
  const columns = columnsOf(text.split(LINE_BREAK), file);
  return Object.entries(columns).flatMap(([column, items]) => {
    const counts = new Map<string, number>();
    for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
    const seen = [...counts.keys()];
    const orders = {
      'first-seen': seen,
      'by-frequency': seen.toSorted((a, b) => counts.get(b)! - counts.get(a)!),
      sorted: seen.toSorted(),
    };
    return Object.entries(orders).map(([order, names]) => ({
      ...listTable(`${file}:${column}.${order}`, names),
      loose: true,
      rebuilt: true,
    }));
  });
}

function columnsOf(lines: string[], file: string): Record<string, Iterable<string>> {
  const sample = sampleOf(lines);
  const layout = conllLayout(sample);
  const fields = (line: string): string[] => line.match(/[^ \t]+/g) ?? [];
  if (layout && layout.width <= 10) {
    const rows = lines.map(fields).filter((row) => row.length === layout.width && row[0] !== '-DOCSTART-');
    return {
      tokens: rows.map((row) => row[layout.tokenColumn]!),
      tags: rows.map((row) => row[layout.tagColumn]!),
    };
  }
  if (unmistakableFormat(sample)) {
    const texts = parseLines(lines, labelledParser(sample, file, {}), file).map((sentence) => sentence.text);
    return { characters: texts.join('') };
  }
  // Sentences, or their tags, in a file of their own.
  return { items: lines.flatMap(fields), characters: lines.join('').replace(/\s/g, '') };
}
