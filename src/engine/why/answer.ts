import { pathScoreParts } from '../../crf/score.ts';
import { overlaps, type Span, spansOf } from '../../crf/spans.ts';
import { type Range, shifted } from '../../text/ranges.ts';
import { tokenRange, type Tokens } from '../../text/tokens.ts';
import type { Context } from '../context.ts';
import { problems } from '../problems.ts';
import { biasOf } from '../sentence.ts';
import type { Lattice, Override, Sentence } from '../types.ts';
import { inputEffects } from './effects.ts';
import {
  bestPathsOf,
  logOddsOf,
  probabilityOf,
  type ReadingTest,
  readingTest,
  testOfName,
} from './reading.ts';
import { type Decoding, scoreCopies, type ScoredCopy } from './run.ts';
import type { Question, Reading, Why } from './types.ts';

const LONGEST_QUESTION = 100; // tokens

/**
 * Names the knowledge that touches the question's text. Where there is some, the reading is weighed by the model
 * alone, since a correction next door would still rule out every rival that is longer.
 */
export async function answer(
  context: Context,
  sentence: Sentence & { tokens: Tokens },
  { overrides, bias: applied, transitions, start, end }: Lattice,
  question: Question,
): Promise<Why> {
  const { tokens } = sentence;
  const { type } = question;
  const touching = overrides.filter((override) => overlaps(override, question));
  const types = [...context.scheme.tagsOfType.keys()];
  if (type !== null && !types.includes(type) && !touching.some((override) => override.type === type))
    throw problems.error('unknownType', { type: String(type), types });

  // The lattice has no bias if the model forbids what the overrides ask for.
  const isBiased = applied.some((row) => row.some((score) => score !== 0));
  const decodingUnder = (known: Override[]): Decoding => ({
    crf: { transitions, start, end },
    bias:
      biasOf(context, sentence, tokens, isBiased ? known : []) ??
      new Float32Array(tokens.ids.length * start.length),
  });

  const why: Why = {
    ...(await weigh(context, tokens, question, decodingUnder(touching.length > 0 ? [] : overrides))),
    decidedBy: touching.map(({ start, end, type, source }) => ({
      start,
      end,
      text: tokens.slice(start, end),
      type,
      source,
    })),
  };
  if (touching.length > 0 && touching.every(({ source }) => source === 'document')) {
    const hinted = decodingUnder(overrides);
    const { scores, test } = await scoreQuestion(context, tokens, question, hinted);
    why.hintedProbability = probabilityOf(logOddsOf(test, scores, hinted.crf));
  }
  return why;
}

/** The sentence's scores, with the question's positions among them and the test of its reading. */
async function scoreQuestion(
  context: Context,
  tokens: Tokens,
  question: Question,
  decoding: Decoding,
): Promise<{ scores: ScoredCopy; stretch: Range; test: ReadingTest }> {
  const asked = tokensAsked(tokens, question);
  const scores = (await scoreCopies(context, context.encoder.batchOf([tokens]), decoding))[0]!;
  const stretch = shifted(asked, scores.own.start);
  return {
    scores,
    stretch,
    test: testOfName({ ...stretch, type: question.type }, scores.own, context.scheme),
  };
}

/** What the model makes of one reading: its probability, its best rival, and the inputs behind it. */
async function weigh(
  context: Context,
  tokens: Tokens,
  question: Question,
  decoding: Decoding,
): Promise<Omit<Why, 'decidedBy'>> {
  const { model, scheme } = context;
  const { crf } = decoding;
  const { type } = question;
  const { scores, stretch, test } = await scoreQuestion(context, tokens, question, decoding);
  const { own } = scores;
  const emissions = Array.from({ length: scores.positions }, (_, position) => scores.emissions(position));

  const textOf = ({ start, end }: Range): Range & { text: string } => {
    const range = { start: tokens.starts[start - own.start]!, end: tokens.ends[end - 1 - own.start]! };
    return { ...range, text: tokens.slice(range.start, range.end) };
  };
  const readingOf = (stretch: Range, spans: Span[], path?: number[]): Reading => ({
    ...textOf(stretch),
    names: spans.map((span) => ({ ...textOf(span), type: span.type })),
    probability: probabilityOf(logOddsOf(readingTest(stretch, spans, own, scheme), scores, crf)),
    tags: path?.map((tag) => model.tags[tag]!),
  });

  const { holding, broken } = bestPathsOf(test, emissions, crf);
  const asked = readingOf(stretch, type === null ? [] : [{ ...stretch, type }], holding);
  const logOdds = logOddsOf(test, scores, crf);
  if (!broken) return { asked, logOdds, inputs: [] };

  const rivalSpans = spansOf(broken.slice(own.start, own.end), scheme)
    .map((span) => shifted(span, own.start))
    .filter((span) => overlaps(span, stretch));
  const rivalStretch = {
    start: Math.min(stretch.start, rivalSpans[0]?.start ?? Infinity),
    end: Math.max(stretch.end, rivalSpans.at(-1)?.end ?? 0),
  };
  const rival = readingOf(rivalStretch, rivalSpans, broken);
  if (!holding) return { asked, logOdds, rival, inputs: [] };

  const [ours, theirs] = [pathScoreParts(emissions, crf, holding), pathScoreParts(emissions, crf, broken)];
  return {
    asked,
    logOdds,
    rival,
    gap: { emissions: ours.emission - theirs.emission, transitions: ours.transition - theirs.transition },
    inputs: await inputEffects(context, tokens, { ...shifted(stretch, -own.start), type }, decoding),
  };
}

function tokensAsked(tokens: Tokens, { start, end }: Question): Range {
  const range =
    Number.isInteger(start) && Number.isInteger(end) && start < end && tokenRange(tokens, { start, end });
  if (!range || range.start >= range.end) throw problems.error('nothingAsked', { start, end });
  if (range.end - range.start > LONGEST_QUESTION)
    throw problems.error('questionTooLong', { limit: LONGEST_QUESTION });
  return range;
}
