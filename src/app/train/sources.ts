import type { Layer } from '../../document/editing/annotations.ts';
import { splitSentences } from '../../text/sentences.ts';
import type { ReviewedText } from '../../train/data/reviewed.ts';
import type { TextDocument } from '../document/store.ts';
import { distinctName, nameOfModel } from '../models/store.ts';

/** A document as plain data, with what the user said of it for one kind of model. */
export function reviewedTextOf(document: TextDocument, layer: Layer): ReviewedText {
  const { text, joinLines, gold } = document;
  return {
    text,
    joinLines,
    gold,
    corrections: document.corrections(layer),
    checked: document.checked(layer),
  };
}

export const hasLabels = (document: TextDocument, layer: Layer): boolean =>
  document.corrections(layer).length + document.checked(layer).length > 0;

const SAMPLE = { sentences: 5, characters: 160 };

/** A few sentences of a document to watch the model on, from the code point `from`. */
export function sampleOf(document: TextDocument, from: number): string[] {
  const nearby = textAround(document, from, from + SAMPLE.sentences * SAMPLE.characters);
  return [...splitSentences(nearby, { joinLines: document.joinLines })]
    .slice(0, SAMPLE.sentences)
    .map((sentence) => [...sentence.text].slice(0, SAMPLE.characters).join(''));
}

/** The text between two code points, either of which may lie outside the document. */
export const textAround = (document: TextDocument, start: number, end: number): string =>
  document.slice({ start: Math.max(0, start), end: Math.max(0, end) });

/** `ner-tuned`, then `ner-tuned-2`, also for a model that is tuned from one of those. */
export const tunedName = (baseId: string): string =>
  distinctName(`${nameOfModel(baseId).replace(/-tuned(-\d+)?$/, '')}-tuned`);
