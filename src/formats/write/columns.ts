import { csvFormatRow } from 'd3-dsv';
import type { Origin } from '../../document/passage.ts';
import type { TaggedPassage } from '../../document/records.ts';
import type { Entity } from '../../engine/types.ts';
import { shifted } from '../../text/ranges.ts';
import { memorySpool, segments, type Writer, type WriterOptions } from './writer.ts';

/** A character and its BIO tag a row. Whitespace gets no row, since most readers split rows on it. */
export function conllWriter(): Writer {
  let hasRows = false;
  return {
    *write(record) {
      for (const { text, entity } of segments(record)) {
        const suffix = entity && `-${entity.type.replace(/\s/g, '_')}`;
        const rows = [...text.replace(/\s/g, '')].map(
          (character, i) => `${character}\t${entity ? `${i === 0 ? 'B' : 'I'}${suffix}` : 'O'}\n`,
        );
        hasRows ||= rows.length > 0;
        yield rows.join('');
      }
      if (record.continues || !hasRows) return;
      hasRows = false;
      yield '\n';
    },
  };
}

/** OWASP's defence: a leading apostrophe. Excel in East Asian locales also runs the full-width signs. */
function asText(cell: string): string {
  return /^(\s*[=+\-@＝＋－＠]|[\t\r\n\0])/.test(cell) ? `'${cell}` : cell;
}

/** A line of a CSV file, whose cells a spreadsheet reads as they are and never as formulas. */
export function csvRow(cells: readonly (string | number)[]): string {
  return `${csvFormatRow(cells.map((cell) => asText(String(cell))))}\r\n`;
}

const HEADINGS = ['file', 'line', 'start', 'end', 'type', 'text', 'confidence', 'source', 'context'];

/** An entity a row, then what its origin adds. The byte order mark is what makes Excel read UTF-8. */
export function csvWriter({ severalFiles, find = [], spool = memorySpool() }: WriterOptions): Writer {
  const findsPatterns = find.length > 0;
  const headings = findsPatterns ? [...HEADINGS, 'value'] : [...HEADINGS];
  const columns = new Map<string, number>();
  const withContext = createContextReader();
  // Where a later row may bring a new column, the header has to wait for the last one.
  let waits: boolean | undefined;

  function columnOf(name: string): number {
    let heading = name.replace(/^cells\./, '');
    if (!columns.has(name)) {
      while (headings.includes(heading)) heading = `_${heading}`;
      columns.set(name, headings.push(heading) - 1);
    }
    return columns.get(name)!;
  }

  return {
    head: '\ufeff',
    *write(record) {
      const { file, line } = record.origin;
      const extras = extrasOf(record.origin).map(([name, value]) => [columnOf(name), value] as const);
      if (waits === undefined) {
        waits = severalFiles || extras.length > 0;
        if (!waits) yield csvRow(headings);
      }
      for (const { start, end, type, text, confidence, source, context, value = '' } of withContext(record)) {
        const cells = [file, line, start, end, type, text, confidence.toFixed(4), source, context];
        if (findsPatterns) cells.push(value);
        if (!waits) yield csvRow(cells);
        else {
          for (const [column, extra] of extras) cells[column] = extra;
          spool.add(JSON.stringify(cells));
        }
      }
    },
    *end() {
      if (waits === false) return;
      yield csvRow(headings);
      for (const row of spool.drain()) {
        const cells = JSON.parse(row) as (string | number | null)[];
        yield csvRow(headings.map((_, column) => cells[column] ?? ''));
      }
    },
  };
}

function extrasOf({ page, sheet, column, cells = {} }: Origin): [string, string | number][] {
  const places = Object.entries({ page, sheet, column }).filter(([, value]) => value !== undefined);
  const others = Object.entries(cells).map(([heading, value]) => [`cells.${heading}`, value]);
  return [...places, ...others] as [string, string | number][];
}

const CONTEXT_CHARACTERS = 20;

/** Gives each entity its offsets in its line and the text around it, which may have to wait for the line's next part. */
function createContextReader(): (record: TaggedPassage) => (Entity & { context: string })[] {
  let characters: string[] = [];
  let waiting: Entity[] = [];
  return ({ text, entities, continues, offset = 0 }) => {
    const first = offset - characters.length;
    characters = characters.concat([...text]);
    waiting = waiting.concat(entities.map((entity) => shifted(entity, offset)));
    const last = first + characters.length;
    const from = (start: number): number => Math.max(0, start - CONTEXT_CHARACTERS - first);

    const count = continues
      ? waiting.findLastIndex(({ end }) => end + CONTEXT_CHARACTERS <= last) + 1
      : Infinity;
    const ready = waiting.splice(0, count).map((entity) => ({
      ...entity,
      context: characters.slice(from(entity.start), entity.end + CONTEXT_CHARACTERS - first).join(''),
    }));
    characters = continues ? characters.slice(from(waiting[0]?.start ?? last)) : [];
    return ready;
  };
}
