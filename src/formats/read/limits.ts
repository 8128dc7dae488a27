import type { Passage } from '../../document/passage.ts';
import type { Place } from '../../errors.ts';
import { problems } from '../problems.ts';

/** The most that is read or unpacked of a file that cannot be streamed. */
export const MAX_WHOLE_BYTES = 400e6;
/** The longest row, JSON record or paragraph, in UTF-16 units. Plain text has no such limit. */
const MAX_RECORD_LENGTH = 50e6;

export function checkRecordLength(length: number, place: Place): void {
  if (length > MAX_RECORD_LENGTH)
    throw problems.error('recordTooLong', { characters: MAX_RECORD_LENGTH }, place);
}

/** A function that adds up bytes, and throws as soon as they pass the limit. */
export function byteBudget(limit: number, file: string): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    if ((total += bytes) > limit) throw problems.error('tooManyBytes', { megabytes: limit / 1e6 }, { file });
  };
}

/** A function that adds up passages, and throws as soon as they pass the limit. */
export function textBudget(
  characters: number,
  file: string,
): (passages: (Pick<Passage, 'text' | 'lineEnd'> & Partial<Passage>)[]) => void {
  const lines = characters / 5;
  const spendOnCells = byteBudget(10 * characters, file); // a workbook can repeat one long string in every row
  let [length, count] = [0, 0];
  return (passages) => {
    for (const { text, lineEnd, origin } of passages) {
      length += text.length + lineEnd.length;
      for (const cell of Object.values(origin?.cells ?? {})) spendOnCells(cell.length + 1);
    }
    count += passages.length;
    if (length > characters || count > lines)
      throw problems.error('tooMuchText', { characters, lines }, { file });
  };
}
