import { type Posterior, spanProbability } from '../crf/confidence.ts';
import type { Crf } from '../crf/crf.ts';
import type { Scheme } from '../crf/scheme.ts';
import { type Span, spansOf } from '../crf/spans.ts';
import { touching } from '../text/ranges.ts';
import { isBlank, type Tokens, tokenText } from '../text/tokens.ts';
import type { Entity, Override, TypeProbability } from './types.ts';

/** A span of tokens, with its probability. */
export type FoundSpan = Span & { confidence: number };

export function foundSpans(
  path: ArrayLike<number>,
  posterior: Posterior,
  crf: Crf,
  scheme: Scheme,
): FoundSpan[] {
  return spansOf(path, scheme).map((span) => ({
    start: span.start,
    end: span.end,
    type: span.type,
    confidence: spanProbability(span, posterior, crf.transitions, scheme),
  }));
}

/** Spans of tokens as entities of the text. A binding override stands in for the spans that spell it. */
export function entitiesOf(
  tokens: Tokens,
  spans: readonly FoundSpan[],
  overrides: readonly Override[],
): Entity[] {
  const binding = overrides.filter(({ source }) => source !== 'document');
  const entities: Entity[] = [];
  for (const span of spans) {
    const { type, confidence } = span;
    // A model that reads whitespace may tag it, but no entity starts or ends in it.
    let [first, last] = [span.start, span.end - 1];
    while (first <= last && isBlank(tokenText(tokens, first))) first++;
    while (first < last && isBlank(tokenText(tokens, last))) last--;
    if (first > last) continue;
    const [start, end] = [tokens.starts[first]!, tokens.ends[last]!];
    if (binding.length > 0 && touching(binding, { start, end }).length > 0) continue;
    entities.push({ start, end, type, text: tokens.slice(start, end), confidence, source: 'model' });
  }
  if (binding.length === 0) return entities;

  for (const { start, end, type, source, value } of binding) {
    if (type === null || source === 'document') continue;
    const text = tokens.slice(start, end);
    entities.push({ start, end, type, text, confidence: 1, source, ...(value !== undefined && { value }) });
  }
  return entities.sort((a, b) => a.start - b.start);
}

export function typeProbabilities(
  tokens: Tokens,
  marginals: ArrayLike<number>, // [tokens, tags]
  floor: number,
  { roles, tagsOfType }: Scheme,
): TypeProbability[] {
  const likely: TypeProbability[] = [];
  tokens.starts.forEach((start, t) => {
    for (const [type, tags] of tagsOfType) {
      let probability = 0;
      for (const tag of tags) probability += marginals[t * roles.length + tag]!;
      if (probability >= floor) likely.push({ start, end: tokens.ends[t]!, type, probability });
    }
  });
  return likely;
}
