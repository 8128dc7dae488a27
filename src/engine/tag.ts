import { IMPOSSIBLE } from '../backends/backend.ts';
import { codePointLength } from '../text/offsets.ts';
import { touching } from '../text/ranges.ts';
import type { Tokens } from '../text/tokens.ts';
import type { Context } from './context.ts';
import { entitiesOf, type FoundSpan, foundSpans, typeProbabilities } from './entities.ts';
import { overrideFinder } from './overrides.ts';
import { problems } from './problems.ts';
import { biasOf, tokensOf } from './sentence.ts';
import type { Override, Sentence, SentenceOptions, TaggedSentence, TypeProbability } from './types.ts';

/** What cannot cross to a worker, and so is no part of the options. */
export interface Control {
  signal?: AbortSignal;
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** A sentence on its way through the decoder. */
interface Decoding {
  sentence: Sentence;
  tokens: Tokens;
  overrides: Override[];
  spans: FoundSpan[];
  probabilities: TypeProbability[];
}

const BATCHES_IN_FLIGHT = 2; // the next is prepared while the last one runs
const YIELD_EVERY_MS = 50;

/** Progress counts tokens. */
export async function tagSentences(
  context: Context,
  sentences: readonly Sentence[],
  options: SentenceOptions = {},
  { signal, onProgress }: Control = {},
): Promise<TaggedSentence[]> {
  const overridesOf = await overrideFinder(options, context.scheme);
  const decodings = sentences.map((sentence): Decoding => {
    const tokens = tokensOf(context, sentence);
    const overrides = overridesOf(sentence, tokens);
    return { sentence, tokens, overrides, spans: [], probabilities: [] };
  });

  const batches = batchesOf(context, decodings);
  const total = tokenCount(decodings);
  let done = 0;
  let yieldedAt = performance.now();
  async function drain(): Promise<void> {
    for (const batch of batches) {
      signal?.throwIfAborted();
      await decode(context, batch, options);
      done += tokenCount(batch);
      onProgress?.({ done, total });
      // A CPU backend never leaves the thread by itself, so timers and an abort would wait.
      if (done < total && performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        yieldedAt = performance.now();
      }
    }
  }
  await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, drain));
  signal?.throwIfAborted();
  return decodings.map((decoding) => resultOf(decoding, options));
}

function tokenCount(decodings: readonly Decoding[]): number {
  return decodings.reduce((count, { tokens }) => count + tokens.ids.length, 0);
}

/** Batches of similar lengths, so that no sentence waits for a much longer one. */
function* batchesOf({ encoder, runner }: Context, decodings: readonly Decoding[]): Generator<Decoding[]> {
  let batch: Decoding[] = [];
  let positions = 0;
  for (const decoding of decodings.toSorted((a, b) => b.tokens.ids.length - a.tokens.ids.length)) {
    if (decoding.tokens.ids.length === 0) break;
    const size = encoder.positionsOf(decoding.tokens.ids.length);
    if (batch.length > 0 && positions + size > runner.batchPositions) {
      yield batch;
      [batch, positions] = [[], 0];
    }
    batch.push(decoding);
    positions += size;
  }
  if (batch.length > 0) yield batch;
}

/** Fills in each sentence's spans and probabilities. */
async function decode(
  context: Context,
  decodings: readonly Decoding[],
  options: SentenceOptions,
  biased = true,
): Promise<void> {
  const { model, crf, scheme, encoder, runner } = context;
  const batch = encoder.batchOf(decodings.map(({ tokens }) => tokens));
  const tagCount = model.tags.length;
  let bias: Float32Array | undefined; // [positions, tags]
  decodings.forEach(({ sentence, tokens, overrides }, i) => {
    const rows = biased && biasOf(context, sentence, tokens, overrides);
    if (!rows) return;
    bias ??= new Float32Array(batch.offsets.at(-1)! * tagCount);
    bias.set(rows, batch.firstTokens[i]! * tagCount);
  });
  const { path, score, forward, marginals } = await runner.run(
    batch,
    ['path', 'score', 'forward', 'marginals'],
    { bias },
  );

  const blocked: Decoding[] = [];
  decodings.forEach((decoding, i) => {
    if (bias && isImpossible(score[i]!)) return void blocked.push(decoding);
    checkScore(score[i]!);
    const { tokens } = decoding;
    const [first, end] = [batch.firstTokens[i]!, batch.firstTokens[i]! + tokens.ids.length];
    const posterior = {
      forward: forward.values.subarray(first * tagCount, end * tagCount),
      marginals: marginals.subarray(first * tagCount, end * tagCount),
    };
    decoding.spans = foundSpans(path.subarray(first, end), posterior, crf, scheme);
    if (options.probabilityFloor !== undefined)
      decoding.probabilities = typeProbabilities(
        tokens,
        posterior.marginals,
        options.probabilityFloor,
        scheme,
      );
  });

  // The model forbids every path through these overrides. It decodes freely, and they still win afterwards.
  if (blocked.length > 0) await decode(context, blocked, options, false);
}

/** Leaves out what lies wholly in a margin. */
function resultOf(
  { sentence, tokens, overrides, spans, probabilities }: Decoding,
  { probabilityFloor }: SentenceOptions,
): TaggedSentence {
  const own = { start: 0, end: codePointLength(sentence.text) };
  const isOwn = (start: number): boolean => start >= 0 && start < own.end;
  return {
    entities: touching(entitiesOf(tokens, spans, overrides), own),
    tokenCount: tokens.starts.reduce((count, start) => count + Number(isOwn(start)), 0),
    unknown: tokens.unknown
      .filter((t) => isOwn(tokens.starts[t]!))
      .map((t) => [tokens.starts[t]!, tokens.ends[t]!]),
    dictionaryHits: overrides.flatMap(({ entry, start }) =>
      entry !== undefined && isOwn(start) ? { entry, start } : [],
    ),
    ...(probabilityFloor !== undefined && {
      probabilities: probabilities.filter(({ start }) => isOwn(start)),
    }),
  };
}

export function isImpossible(score: number): boolean {
  return score <= IMPOSSIBLE / 2;
}

/** Throws if the best path's score shows that the model itself gives no answer. */
export function checkScore(score: number): void {
  if (!Number.isFinite(score)) throw problems.error('overflow', { score });
  if (isImpossible(score)) throw problems.error('noPath');
}

/** A backend's floor as −∞. */
export function unfloor(score: number): number {
  return isImpossible(score) ? -Infinity : score;
}
