// How a sentence reaches the model: as tokens, and a bias on their emissions.
import { constrain, type Constraint, cutBefore, favour } from '../crf/bias.ts';
import { tagsOfSpan } from '../crf/spans.ts';
import { codePointLength } from '../text/offsets.ts';
import { tokenRange, type Tokens } from '../text/tokens.ts';
import type { Context } from './context.ts';
import type { Override, Sentence } from './types.ts';

/** What a hint adds to the emissions of its first and last tags. Chosen on the everyday dev set. */
const HINT_WEIGHT = 2;

/** The tokens of a sentence and its margins. Offsets count from the start of its own text. */
export function tokensOf({ encoder }: Context, { text, before = '', after = '' }: Sentence): Tokens {
  const tokens = encoder.tokenize(before + text + after);
  const lead = codePointLength(before);
  if (lead === 0) return tokens;
  return {
    ...tokens,
    starts: tokens.starts.map((start) => start - lead),
    ends: tokens.ends.map((end) => end - lead),
    slice: (start, end) => tokens.slice(start + lead, end + lead),
  };
}

/** The bias [tokens, tags] that makes the decoder honour the overrides, if it needs one. */
export function biasOf(
  { scheme }: Context,
  _sentence: Sentence,
  tokens: Tokens,
  overrides: readonly Override[],
): Float32Array | undefined {
  if (overrides.length === 0) return undefined;
  const bias = new Float32Array(tokens.ids.length * scheme.roles.length);
  const constraints: Constraint[] = [];
  for (const { type, source, ...range } of overrides) {
    const { start, end } = tokenRange(tokens, range);
    if (start >= end) continue;
    const isSpelled = type !== null && tagsOfSpan(type, end - start, scheme) !== undefined;
    if (source === 'document') favour(bias, { start, end, type: type! }, HINT_WEIGHT, scheme);
    // A type that the model lacks is outside all of its own, or at least apart from its neighbours.
    else if (isSpelled || scheme.outside !== undefined)
      constraints.push({ start, end, type: isSpelled ? type : null });
    else for (const edge of [start, end]) cutBefore(bias, edge, scheme);
  }
  constrain(bias, constraints, scheme);
  return bias;
}
