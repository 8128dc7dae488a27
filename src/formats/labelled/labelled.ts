import { parseScheme } from '../../crf/scheme.ts';
import type { Span } from '../../crf/spans.ts';

/** In code points, end exclusive. The type is `UNTYPED` where a file marks only boundaries. */
export type LabelledSpan = Span;

export interface LabelledText {
  text: string;
  spans: LabelledSpan[];
}

export type LabelledFormat = 'jsonl' | 'conll' | 'word-tag' | 'words';

export function byPosition(a: LabelledSpan, b: LabelledSpan): number {
  return a.start - b.start || a.end - b.end;
}

/** True of a segmenter or a part-of-speech tagger, whose tags leave no text outside a span. */
export function tagsEveryWord(tags: readonly string[]): boolean {
  return parseScheme(tags).outside === undefined;
}
