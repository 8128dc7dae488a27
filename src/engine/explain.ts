import type { ShiftedScores } from '../backends/backend.ts';
import { applyBias, pinCell } from '../crf/bias.ts';
import { bestPaths } from '../crf/nbest.ts';
import { enforceScheme } from '../crf/scheme.ts';
import { pathScore } from '../crf/score.ts';
import { crfWeightsOf } from '../model/crf-weights.ts';
import type { EncodedBatch } from '../model/encoder.ts';
import { type Tokens, tokenText } from '../text/tokens.ts';
import type { Context } from './context.ts';
import { entitiesOf, foundSpans } from './entities.ts';
import { overrideFinder } from './overrides.ts';
import { resolvePins } from './pins.ts';
import { problems } from './problems.ts';
import { biasOf, tokensOf } from './sentence.ts';
import { checkScore, isImpossible, unfloor } from './tag.ts';
import type { ExplainOptions, Lattice, LatticeToken, Sentence } from './types.ts';
import { answer } from './why/answer.ts';
import { traceLstm } from './why/lstm.ts';

const MAX_EXPLAINED_TOKENS = 4096;
export const MAX_NBEST = 1000;

const TABLES = [
  'score',
  'logZ',
  'emissions',
  'viterbi',
  'backPointers',
  'forward',
  'backward',
  'marginals',
] as const;

/** One sentence as a batch of its own. */
export interface EncodedSentence extends Pick<Sentence, 'text' | 'before' | 'after'> {
  tokens: Tokens;
  batch: EncodedBatch;
}

export function encodeSentence(context: Context, { text, before, after }: Sentence): EncodedSentence {
  const tokens = tokensOf(context, { text, before, after });
  const count = tokens.ids.length;
  if (count > MAX_EXPLAINED_TOKENS)
    throw problems.error('tooLongToExplain', { count, limit: MAX_EXPLAINED_TOKENS });
  return { text, before, after, tokens, batch: context.encoder.batchOf(count > 0 ? [tokens] : []) };
}

export async function explain(
  context: Context,
  sentence: EncodedSentence,
  options: ExplainOptions = {},
): Promise<Lattice> {
  const lattice = await latticeOf(context, sentence, options);
  if (options.why) lattice.why = await answer(context, sentence, lattice, options.why);
  if (options.lstm) lattice.lstm = traceLstm(context.model, sentence.batch);
  return lattice;
}

async function latticeOf(
  context: Context,
  sentence: EncodedSentence,
  options: ExplainOptions,
): Promise<Lattice> {
  const { model, scheme, runner } = context;
  const { pins = [], nbest = 1 } = options;
  if (!Number.isInteger(nbest) || nbest < 1 || nbest > MAX_NBEST) {
    throw problems.error('nbest', { got: String(nbest), limit: MAX_NBEST });
  }
  const { text, tokens, batch } = sentence;
  const [first = 0, length = 0] = batch.ranges;
  const tagCount = model.tags.length;
  const scores = options.enforceScheme ? enforceScheme(context.crf, scheme) : context.crf;
  const crf = {
    transitions: scores.transitions.map((row) => Array.from(row, unfloor)),
    start: Array.from(scores.start, unfloor),
    end: Array.from(scores.end, unfloor),
  };
  const pinned = resolvePins(pins, length, model.tags, crf);
  const overridesOf = await overrideFinder(options, scheme);
  const overrides = overridesOf({ ...options, text }, tokens);
  const frame = { text, tokens: latticeTokens(context, sentence), tags: [...model.tags], overrides, ...crf };
  if (length === 0) {
    return {
      ...frame,
      emissions: [],
      bias: [],
      viterbi: [],
      backPointers: [],
      forward: [],
      backward: [],
      marginals: [],
      logZ: 0,
      pinCost: 0,
      paths: [],
    };
  }

  const decoding = { keep: true, crf: options.enforceScheme ? crfWeightsOf(crf) : undefined };
  const bias = new Float32Array(batch.offsets[1]! * tagCount); // [positions, tags]
  bias.set(biasOf(context, sentence, tokens, overrides) ?? [], batch.firstTokens[0]! * tagCount);
  const decode = async () => {
    const pinnedBias = bias.slice();
    for (const [position, tag] of pinned) {
      const cell = (first + position) * tagCount + tag;
      pinCell(pinnedBias, tagCount, first + position, tag);
      pinnedBias[cell] = bias[cell]!;
    }
    const [decoded, unpinned] = await Promise.all([
      runner.run(batch, TABLES, { ...decoding, bias: pinnedBias }),
      pinned.size > 0 ? runner.run(batch, ['score', 'logZ'], { ...decoding, bias }) : undefined,
    ]);
    return { decoded, free: unpinned ?? decoded };
  };
  let { decoded, free } = await decode();
  if (isImpossible(free.score[0]!)) {
    // As in tagging, overrides that the model forbids leave the decoding free, and still win afterwards.
    bias.fill(0);
    ({ decoded, free } = await decode());
  }
  checkScore(free.score[0]!);
  if (isImpossible(decoded.score[0]!)) throw problems.error('pinAgainstOverride');

  const table = (values: ArrayLike<number>, shifts?: Float64Array): number[][] =>
    Array.from({ length }, (_, t) =>
      model.tags.map((_, tag) => unfloor(values[(first + t) * tagCount + tag]! + (shifts?.[first + t] ?? 0))),
    );
  const unshift = ({ values, shifts }: ShiftedScores): number[][] => table(values, shifts);
  const emissions = table(decoded.emissions);
  const biased = applyBias(emissions, bias.subarray(first * tagCount));
  const viterbi = unshift(decoded.viterbi);
  const backPointers = table(decoded.backPointers).map((row, t) =>
    row.map((from, tag) => (t === 0 || viterbi[t]![tag] === -Infinity ? -1 : from)),
  );

  // Entities are read from the sentence's own tokens, without any padding around them.
  const own = [batch.firstTokens[0]!, batch.firstTokens[0]! + tokens.ids.length] as const;
  const posterior = {
    forward: decoded.forward.values.subarray(own[0] * tagCount, own[1] * tagCount),
    marginals: decoded.marginals.subarray(own[0] * tagCount, own[1] * tagCount),
  };
  const logZ = free.logZ[0]!;
  const paths = bestPaths({ scores: viterbi, backPointers }, crf, nbest).map(({ path }) => {
    const score = pathScore(biased, crf, path);
    return {
      tags: path.map((tag) => model.tags[tag]!),
      score,
      probability: Math.min(1, Math.exp(score - logZ)),
      entities: entitiesOf(
        tokens,
        foundSpans(path.slice(own[0] - first, own[1] - first), posterior, crf, scheme),
        overrides,
      ),
    };
  });

  return {
    ...frame,
    emissions,
    bias: table(bias),
    viterbi,
    backPointers,
    forward: unshift(decoded.forward),
    backward: unshift(decoded.backward),
    marginals: table(decoded.marginals),
    logZ,
    pinCost: Math.max(0, free.score[0]! - decoded.score[0]!),
    paths: paths.sort((a, b) => b.score - a.score),
  };
}

function latticeTokens({ model }: Context, { tokens, batch }: EncodedSentence): LatticeToken[] {
  const [first = 0, length = 0] = batch.ranges;
  const count = tokens.ids.length;
  const unknown = new Set(tokens.unknown);
  const { wrap } = model.text;
  return Array.from({ length }, (_, position): LatticeToken => {
    const t = first + position - batch.firstTokens[0]!;
    if (t >= 0 && t < count) {
      return {
        text: tokenText(tokens, t),
        start: tokens.starts[t]!,
        end: tokens.ends[t]!,
        unknown: unknown.has(t),
      };
    }
    const offset = t < 0 ? tokens.starts[0]! : tokens.ends[count - 1]!;
    const begins = t === -1 && wrap?.beginId !== undefined;
    const ends = t === count && wrap?.endId !== undefined;
    return {
      text: '',
      start: offset,
      end: offset,
      unknown: false,
      added: begins ? 'begin' : ends ? 'end' : 'padding',
    };
  });
}
