import type { Correction } from '../../engine/types.ts';
import { isBlank } from '../../text/tokens.ts';
import { seededRandom, shuffled } from '../random.ts';

/** Text to learn from. Offsets are in code points, and a null type says that no entity is there. */
export interface TrainingText {
  text: string;
  spans: Correction[];
  /** Set where the spans are corrections, so that nothing is known of the rest of the text. */
  partial?: boolean;
  /** Set where the user checked the whole text, so that it holds no other name of any type. */
  checked?: boolean;
}

/** A longer text is cut, so that a step's memory is bounded. */
export const LONGEST_SENTENCE = 256;
/** Where to cut, best first: after one of these characters. */
const CUT_AFTER = [/[。！？!?\n]/, /[，；,;\s]/, /[^]/];

/** In order. Of spans that overlap, which one tag a token cannot spell, the first and longest stays. */
function withoutOverlaps(spans: readonly Correction[]): Correction[] {
  let end = 0;
  return spans
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter((span) => span.start >= end && (end = span.end));
}

function* cut({ text, spans, partial, checked }: TrainingText): Generator<TrainingText> {
  const characters = [...text];
  const insideSpan = new Uint8Array(characters.length + 1);
  for (const { start, end } of spans) insideSpan.fill(1, start + 1, end);
  const endFrom = (start: number): number => {
    const limit = start + LONGEST_SENTENCE;
    if (limit >= characters.length) return characters.length;
    for (const pattern of CUT_AFTER) {
      for (let end = limit; end > start; end--) {
        if (!insideSpan[end] && pattern.test(characters[end - 1]!)) return end;
      }
    }
    return insideSpan.indexOf(0, limit);
  };
  for (let start = 0, next = 0; start < characters.length;) {
    const end = endFrom(start);
    const own: Correction[] = [];
    for (let span; (span = spans[next]) && span.start < end; next++) {
      own.push({ start: span.start - start, end: span.end - start, type: span.type });
    }
    yield {
      text: characters.slice(start, end).join(''),
      spans: own,
      ...(partial && { partial }),
      ...(checked && { checked }),
    };
    start = end;
  }
}

/** The texts as sentences that a batch can hold, and a count of the spans that had to be left out. */
export function trainingSentences(texts: readonly TrainingText[]): {
  sentences: TrainingText[];
  spansLeftOut: number;
} {
  const countSpans = (list: readonly TrainingText[]) =>
    list.reduce((sum, { spans }) => sum + spans.length, 0);
  const sentences = texts
    .flatMap((text) => [...cut({ ...text, spans: withoutOverlaps(text.spans) })])
    .filter(({ text, spans, partial }) => !isBlank(text) && (spans.length > 0 || !partial))
    .filter(({ spans }) => spans.every(({ start, end }) => end - start <= LONGEST_SENTENCE));
  return { sentences, spansLeftOut: countSpans(texts) - countSpans(sentences) };
}

const MOST_UNLABELLED = 2000;

/** A sample of the sentences that the partial texts say nothing of. */
export function unlabelledSentences(texts: readonly TrainingText[], seed: number): string[] {
  const pieces = texts
    .filter(({ partial, spans }) => partial && spans.length === 0)
    .flatMap((text) => [...cut(text)]);
  const distinct = new Set(pieces.map(({ text }) => text).filter((text) => !isBlank(text)));
  return shuffled([...distinct], seededRandom(seed, 3)).slice(0, MOST_UNLABELLED);
}

/** A score on fewer spans than this says more of chance than of the model. */
export const FEWEST_SPANS = 30;

export function countNames(sentences: readonly TrainingText[]): number {
  return sentences.reduce((sum, { spans }) => sum + spans.filter(({ type }) => type !== null).length, 0);
}

/**
 * Sets aside a tenth of the labelled sentences, up to 2,000, if that is enough to score. A repeated sentence falls
 * on one side only. What the user corrected or checked is never set aside, nor are the only examples of a type.
 */
export function holdOut(
  sentences: readonly TrainingText[],
  seed: number,
): { train: TrainingText[]; dev: TrainingText[] } {
  const candidates = new Set(sentences.map(({ text }) => text));
  for (const { text, partial, checked } of sentences) if (partial || checked) candidates.delete(text);
  const count = Math.min(2000, Math.ceil(candidates.size / 10));
  const held = new Set(shuffled([...candidates], seededRandom(seed)).slice(0, count));
  const learnable = new Set(typesOf(sentences.filter(({ text }) => !held.has(text))));
  for (const { text, spans } of sentences) {
    if (spans.some(({ type }) => type !== null && !learnable.has(type))) held.delete(text);
  }
  const dev = sentences.filter(({ text }) => held.has(text));
  if (countNames(dev) < FEWEST_SPANS) return { train: [...sentences], dev: [] };
  return { train: sentences.filter(({ text }) => !held.has(text)), dev };
}

/** The types that the sentences label, sorted. */
export function typesOf(sentences: readonly TrainingText[]): string[] {
  const types = new Set<string>();
  for (const { spans } of sentences) for (const { type } of spans) if (type !== null) types.add(type);
  return [...types].sort();
}
