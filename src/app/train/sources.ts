import type { Correction, Entity } from '../../engine/types.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';
import { splitSentences } from '../../text/sentences.ts';
import type { TrainingText } from '../../train/data/sentences.ts';
import { shifted, touching } from '../../text/ranges.ts';
import type { TaggedDocument } from '../document/results.ts';
import type { TextDocument } from '../document/store.ts';

/** Each sentence with its spans, which are in order. Sentences that a span runs across become one. */
function bySentence({ text, joinLines }: TextDocument, spans: readonly Correction[]): TrainingText[] {
  const groups: { start: number; end: number; spans: Correction[] }[] = [];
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
  return groups.map(({ start, end, spans }) => ({
    text: slice(start, end),
    spans: spans.map((span) => shifted(span, -start)),
  }));
}

/**
 * What a document teaches: all of a labelled one, as the user corrected it, and of any other only the
 * corrections. The model's own entities are never among them.
 */
export function trainingTextsOf(document: TextDocument): TrainingText[] {
  const corrections = document.corrections();
  if (document.gold) {
    const kept = document.gold.filter((span) => touching(corrections, span).length === 0);
    return bySentence(
      document,
      [...kept, ...corrections].sort((a, b) => a.start - b.start),
    );
  }
  if (corrections.length === 0) return [];
  return bySentence(document, corrections)
    .filter(({ spans }) => spans.length > 0)
    .map((sentence) => ({ ...sentence, partial: true }));
}

/** The sentences that hold a correction, wholly labelled as the page shows them, for a user who has checked them. */
export function checkedTextsOf({ document, entities }: TaggedDocument): TrainingText[] {
  if (document.gold) return trainingTextsOf(document);
  const rejected = document.corrections().filter(({ type }) => type === null);
  const spans = [...entities, ...rejected].sort((a, b) => a.start - b.start);
  const isCorrection = (span: Correction | Entity): boolean => !('source' in span) || span.source === 'user';
  return bySentence(document, spans)
    .filter((sentence) => sentence.spans.some(isCorrection))
    .map(({ text, spans }) => ({ text, spans: spans.map(({ start, end, type }) => ({ start, end, type })) }));
}

const SAMPLE = { sentences: 5, characters: 160 };

/** A few sentences of a document to watch the model on, from the code point `from`. */
export function sampleOf({ text, joinLines }: TextDocument, from: number): string[] {
  const nearby = codePointSlicer(text)(from, from + SAMPLE.sentences * SAMPLE.characters);
  return [...splitSentences(nearby, { joinLines })]
    .slice(0, SAMPLE.sentences)
    .map((sentence) => [...sentence.text].slice(0, SAMPLE.characters).join(''));
}
