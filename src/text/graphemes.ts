import { codePointLength } from './offsets.ts';
import type { Tokens } from './tokens.ts';

/** Marks, joiners, emoji parts and Hangul jamo. A text without them has a cluster for each character. */
const MAY_COMBINE = /[\p{M}\p{Grapheme_Extend}\u200d\p{Emoji_Modifier}\p{RI}\u0e33\u0eb3\u1100-\u11ff]/u;

/** Character tokens with one for each grapheme cluster, such as 👨‍👩‍👧‍👦, which the model reads by its first character. */
export function byGraphemes(tokens: Tokens, text: string): Tokens {
  if (!MAY_COMBINE.test(text)) return tokens;
  const clusterEnds = new Map<number, number>(); // by their starts
  let offset = 0;
  for (const { segment } of new Intl.Segmenter().segment(text))
    clusterEnds.set(offset, (offset += codePointLength(segment)));

  const kept = [...tokens.ids.keys()].filter((t) => clusterEnds.has(tokens.starts[t]!));
  const unknown = new Set(tokens.unknown);
  return {
    ids: kept.map((t) => tokens.ids[t]!),
    starts: kept.map((t) => tokens.starts[t]!),
    ends: kept.map((t) => clusterEnds.get(tokens.starts[t]!)!),
    unknown: kept.flatMap((t, i) => (unknown.has(t) ? i : [])),
    slice: tokens.slice,
  };
}
