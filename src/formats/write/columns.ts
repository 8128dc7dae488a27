import { csvFormatRow } from 'd3-dsv';
import { segments, type Writer } from './writer.ts';

/** A character and its BIO tag a row. Whitespace gets no row, since most readers split rows on it. */
export function conllWriter(): Writer {
  return {
    write(passage) {
      let rows = '';
      for (const { text, entity } of segments(passage)) {
        const suffix = entity && `-${entity.type.replace(/\s/g, '_')}`;
        for (const [i, character] of [...text.replace(/\s/g, '')].entries()) {
          rows += `${character}\t${entity ? `${i === 0 ? 'B' : 'I'}${suffix}` : 'O'}\n`;
        }
      }
      return rows && `${rows}\n`;
    },
  };
}

const CONTEXT_CHARACTERS = 20;

/** OWASP's defence: a leading apostrophe. Excel in East Asian locales also runs the full-width signs. */
function asText(cell: string): string {
  return /^(\s*[=+\-@＝＋－＠]|[\t\r\n\0])/.test(cell) ? `'${cell}` : cell;
}

/** An entity a row. The byte order mark is what makes Excel read UTF-8. */
export function csvWriter(): Writer {
  return {
    head: '\ufefffile,line,start,end,type,text,confidence,source,context\r\n',
    write({ text, entities, file, line }) {
      const characters = [...text];
      const rows = entities.map(({ start, end, type, text, confidence, source }) => {
        const context = characters.slice(Math.max(0, start - CONTEXT_CHARACTERS), end + CONTEXT_CHARACTERS);
        const cells = [file, line, start, end, type, text, confidence.toFixed(4), source, context.join('')];
        return `${csvFormatRow(cells.map((cell) => asText(String(cell))))}\r\n`;
      });
      return rows.join('');
    },
  };
}
