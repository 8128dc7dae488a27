// How a sentence reaches the model: as tokens, and a bias on their emissions.
import { constrain, type Constraint, cutBefore, favour, joinBefore } from '../crf/bias.ts';
import { tagsOfSpan } from '../crf/spans.ts';
import { isImported } from '../model/info.ts';
import { byGraphemes } from '../text/graphemes.ts';
import { codePointLength } from '../text/offsets.ts';
import { findPlainWords } from '../text/plain-words.ts';
import { touching } from '../text/ranges.ts';
import { tokenRange, type Tokens } from '../text/tokens.ts';
import type { Context } from './context.ts';
import { findInSentence } from './overrides.ts';
import type { Override, Sentence } from './types.ts';

/** What a hint adds to the emissions of its first and last tags. Chosen on the everyday dev set. */
const HINT_WEIGHT = 2;

const hasTokenRules = (model: Context['model']): boolean =>
  !isImported(model) && model.text.token === 'character';

/** The tokens of a sentence and its margins. Offsets count from the start of its own text. */
export function tokensOf({ model, encoder }: Context, { text, before = '', after = '' }: Sentence): Tokens {
  const whole = before + text + after;
  const tokens = hasTokenRules(model) ? byGraphemes(encoder.tokenize(whole), whole) : encoder.tokenize(whole);
  const lead = codePointLength(before);
  if (lead === 0) return tokens;
  return {
    ...tokens,
    starts: tokens.starts.map((start) => start - lead),
    ends: tokens.ends.map((end) => end - lead),
    slice: (start, end) => tokens.slice(start + lead, end + lead),
  };
}

/** The bias [tokens, tags] that makes the decoder honour the overrides and a segmenter's plain words, if it needs one. */
export function biasOf(
  { model, scheme }: Context,
  sentence: Sentence,
  tokens: Tokens,
  overrides: readonly Override[],
): Float32Array | undefined {
  const isSegmenter = scheme.outside === undefined && hasTokenRules(model);
  const words = isSegmenter ? findInSentence(sentence, findPlainWords) : [];
  if (overrides.length + words.length === 0) return undefined;
  const bias = new Float32Array(tokens.ids.length * scheme.roles.length);
  for (const word of words) {
    if (touching(overrides, word).length > 0) continue;
    const { start, end } = tokenRange(tokens, word);
    for (let t = start + 1; t < end; t++) joinBefore(bias, t, scheme);
    if (word.isApart) for (const edge of [start, end]) cutBefore(bias, edge, scheme);
  }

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
