import type { Span } from '../../crf/spans.ts';
import type { Review } from '../../document/pieces.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';
import { type Range, shifted, touching, within, withoutOverlaps } from '../../text/ranges.ts';
import { splitSentences } from '../../text/sentences.ts';
import { isBlank } from '../../text/tokens.ts';
import type { TrainingText } from './sentences.ts';

/** A text as the user reviewed it. Offsets are in code points. */
export interface ReviewedText extends Review {
  text: string;
  joinLines?: boolean;
  /** The spans of the labelled file that it was opened from. */
  gold?: readonly Span[];
}

/**
 * What a reviewed text teaches, a sentence at a time: whole labels where it was checked, and partial ones
 * elsewhere, which may be none. A sentence that stands as its labelled file gave it counts as that file's.
 */
export function reviewedSentences({
  text,
  joinLines,
  gold,
  ...review
}: ReviewedText): (TrainingText & Range)[] {
  const corrections = withoutOverlaps(review.corrections ?? []).map(({ start, end, type }) => ({
    start,
    end,
    type,
  }));
  const checked = (review.checked ?? []).toSorted((a, b) => a.start - b.start);
  const slice = codePointSlicer(text);
  const keyOf = ({ start, end, type }: (typeof corrections)[number]): string => `${start} ${end} ${type}`;
  const goldKeys = gold && new Set(gold.map(keyOf));

  function isChecked({ start, end }: Range): boolean {
    let reached = start;
    for (const range of touching(checked, { start, end })) {
      if (range.start > reached && !isBlank(slice(reached, range.start))) return false;
      reached = Math.max(reached, range.end);
    }
    return reached >= end || isBlank(slice(reached, end));
  }

  return Array.from(splitSentences(text, { joinLines }, corrections), (sentence) => {
    const range = { start: sentence.start, end: sentence.start + codePointLength(sentence.text) };
    const spans = within(corrections, range);
    const isAsGiven = goldKeys && spans.every((span) => goldKeys.has(keyOf(shifted(span, range.start))));
    const kind = isChecked(range) ? !isAsGiven && { checked: true } : { partial: true };
    return { ...range, text: sentence.text, spans, ...kind };
  });
}
