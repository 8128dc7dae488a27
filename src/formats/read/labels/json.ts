import type { Passage } from '../../../document/passage.ts';
import { messageOf } from '../../../errors.ts';
import { problems } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import type { LineParser } from '../text-lines.ts';
import { recordReader } from './records.ts';

/** JSON records in a row: one a line, indented over many lines, or inside one array, which is never held whole. */
export function jsonParser(context: ReadContext): LineParser {
  const { file } = context;
  const records = recordReader(context);
  let record = ''; // the open record's text, from earlier lines
  let firstLine = 0;
  let depth = 0; // within the open record
  let outerArray: 'none' | 'just opened' | 'open' = 'none';
  let [inString, isEscaped, isLineStart] = [false, false, true];
  const unclosed = () => problems.error('unclosedJson', {}, { file, line: firstLine });

  function parse(json: string): Passage[] {
    const origin = { file, line: firstLine };
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch (error) {
      throw problems.error('badJson', { cause: messageOf(error) }, origin);
    }
    return records.push(value, origin);
  }

  return {
    push({ text, number, continues }) {
      // In JSON lines, a record that lacks its brace must not swallow the rest of the file.
      if (
        depth > 0 &&
        isLineStart &&
        text.startsWith('{') &&
        number === firstLine + 1 &&
        !/[[,:]\s*$/.test(record.slice(-9))
      )
        throw unclosed();
      const passages: Passage[][] = [];
      let from = 0;
      for (let i = 0; i < text.length; i++) {
        const character = text[i]!;
        if (inString) {
          inString = isEscaped || character !== '"';
          isEscaped = !isEscaped && character === '\\';
        } else if (depth > 0) {
          if (character === '"') inString = true;
          else if (character === '{' || character === '[') depth++;
          else if ((character === '}' || character === ']') && --depth === 0) {
            passages.push(parse(record + text.slice(from, i + 1)));
            record = '';
          }
        } else if (character === '[' && outerArray === 'none')
          [outerArray, firstLine] = ['just opened', number];
        else if (character === '{' || character === '[') {
          [depth, from, firstLine] = [1, i, number];
          if (outerArray !== 'none') outerArray = 'open';
        } else if (character === '"' && outerArray === 'just opened') {
          // The array is itself a record: a text with its labels, or a list of texts.
          [record, from, depth, inString, outerArray] = ['[', i, 1, true, 'none'];
        } else if (character === ']' && outerArray !== 'none') outerArray = 'none';
        else if (!/[\s,]/.test(character))
          throw problems.error('expectedRecord', { found: text.slice(i) }, { file, line: number });
      }
      if (inString && !continues) throw unclosed();
      if (depth > 0) checkRecordLength((record += text.slice(from)).length, { file, line: firstLine });
      isLineStart = !continues;
      return passages.flat();
    },
    end() {
      if (depth > 0) throw unclosed();
      if (outerArray !== 'none')
        throw problems.error('badJson', { cause: 'the array is not closed' }, { file, line: firstLine });
      return records.end();
    },
  };
}
