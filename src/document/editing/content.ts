// A reader's passages become one text to edit. This loads no editor, so that the reader's worker can do it.
import type { Correction } from '../../engine/types.ts';
import { codePointLength } from '../../text/offsets.ts';
import { type Range, withoutOverlaps } from '../../text/ranges.ts';
import { isBlank } from '../../text/tokens.ts';
import type { Origin, Passage } from '../passage.ts';
import type { PartSource } from './annotations.ts';
import type { Content } from './document.ts';

const isNextLine = (before: Origin, origin: Origin): boolean =>
  origin.line === before.line + 1 && origin.file === before.file && origin.page === before.page;

/** A segmented text has several labels a passage, and they leave no character out. */
function labelsEveryWord(passages: readonly Passage[]): boolean {
  const isCovered = ({ text, labels = [] }: Passage): boolean => {
    const characters = [...text];
    for (const { start, end } of labels) characters.fill('', start, end);
    return isBlank(characters.join(''));
  };
  return passages.every(isCovered) && passages.some(({ labels = [] }) => labels.length > 1);
}

/** A labelled passage's spans become its gold spans, and the user's own labels, checked and ready to review. */
export function contentOf(passages: readonly Passage[]): Content {
  const texts: string[] = [];
  const parts: (Range & PartSource)[] = [];
  const [gold, corrections, checked]: [Correction[], Correction[], Correction[]] = [[], [], []];
  let start = 0;
  passages.forEach(({ text, lineEnd, origin, standalone, labels, continues }, n) => {
    const end = start + codePointLength(text);
    const [before, part] = [passages[n - 1], parts.at(-1)];
    const whole = standalone || Boolean(continues || before?.continues) || /[\r\n]/.test(text);
    if (before && !whole && !part!.whole && isNextLine(before.origin, origin)) part!.end = end;
    else parts.push({ start, end, origin, standalone, whole });

    if (labels) {
      const spans = labels.map(({ type, ...range }) => ({
        start: start + range.start,
        end: start + range.end,
        type,
      }));
      for (const span of spans) if (span.type !== null) gold.push(span);
      // Of nested spans, the outer one is shown.
      for (const span of withoutOverlaps(spans.sort((a, b) => b.end - b.start - (a.end - a.start))))
        corrections.push(span);
      if (start < end) checked.push({ start, end, type: null });
    }
    texts.push(text, lineEnd);
    start = end + lineEnd.length;
  });
  const reviewed = labelsEveryWord(passages)
    ? { words: corrections, checkedWords: checked }
    : { entities: corrections, checkedEntities: checked };
  return { text: texts.join(''), parts, gold, ...reviewed };
}
