import { dsvFormat } from 'd3-dsv';
import { collectBytes, openBytes } from './bytes.ts';
import { decodeText } from './decode.ts';
import { kindOfBytes } from './kinds.ts';
import { readFile } from './index.ts';
import type { Source } from './options.ts';

/** The text of a dictionary or another list, wherever it is kept. A workbook's rows become lines of tab-separated cells. */
export async function readListFile(source: Source, encoding?: string): Promise<string> {
  const { name } = source;
  const { head, chunks } = await openBytes(source);
  const kind = kindOfBytes(head, name);
  const bytes = await collectBytes(chunks, name);
  if (!kind) return decodeText(bytes, name, encoding);

  const { passages } = await readFile({ name, bytes }, { columns: ['1'], header: 0, labels: 'ignored' });
  const lines = passages.map(({ text, origin: { cells } }) =>
    cells
      ? dsvFormat('\t').formatRow([text, ...Object.values(cells)].map((cell) => cell.replaceAll('\n', ' ')))
      : text,
  );
  return lines.join('\n');
}
