import type { Correction } from '../../engine/types.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';
import { type Range, shifted, touching } from '../../text/ranges.ts';
import { splitSentences } from '../../text/sentences.ts';
import { isBlank } from '../../text/tokens.ts';
import type { TrainingText } from './sentences.ts';

/** A text as the user reviewed it. Offsets are in code points. */
export interface ReviewedText {
  text: string;
  corrections: readonly Correction[];
  /** Sentences that hold no name but their corrections. */
  checked?: readonly Range[];
}

/**
 * What a reviewed text teaches, a sentence at a time: whole labels where it was checked, and partial ones
 * elsewhere, which may be none. Sentences that a correction runs across become one.
 */
export function reviewedSentences(
  { text, corrections, checked = [] }: ReviewedText,
  { joinLines = false } = {},
): (TrainingText & Range)[] {
  const byStart = (a: Range, b: Range) => a.start - b.start;
  const [spans, checkedRanges] = [corrections.toSorted(byStart), checked.toSorted(byStart)];
  const groups: (Range & { spans: Correction[] })[] = [];
  let next = 0;
  for (const sentence of splitSentences(text, { joinLines })) {
    const end = sentence.start + codePointLength(sentence.text);
    if (sentence.start >= (groups.at(-1)?.end ?? 0)) groups.push({ start: sentence.start, end, spans: [] });
    const group = groups.at(-1)!;
    group.end = Math.max(group.end, end);
    for (let span; (span = spans[next]) && span.start < group.end; next++) {
      group.start = Math.min(group.start, span.start);
      group.end = Math.max(group.end, span.end);
      group.spans.push(span);
    }
  }

  const slice = codePointSlicer(text);
  /** Whether the checked ranges leave nothing but blanks of this one. */
  function isChecked({ start, end }: Range): boolean {
    let reached = start;
    for (const range of touching(checkedRanges, { start, end })) {
      if (range.start > reached && !isBlank(slice(reached, range.start))) return false;
      reached = Math.max(reached, range.end);
    }
    return reached >= end || isBlank(slice(reached, end));
  }
  return groups.map(({ start, end, spans }) => ({
    start,
    end,
    text: slice(start, end),
    spans: spans.map(({ start: from, end: to, type }) => shifted({ start: from, end: to, type }, -start)),
    ...(isChecked({ start, end }) ? { checked: true } : { partial: true }),
  }));
}
