import type { Backend } from '../backends/backend.ts';
import type { Model } from '../model/model.ts';
import { isBlank } from '../text/tokens.ts';
import { Labeller } from './data/examples.ts';
import { LONGEST_SENTENCE } from './data/sentences.ts';
import { predict } from './evaluate.ts';
import { seededRandom, shuffled } from './random.ts';

export interface QueueRequest {
  /** The sentences that could be offered. */
  candidates: readonly string[];
  /** Those that were checked or skipped, whose likes teach less. */
  seen: readonly string[];
  /** Known names of a type that the model may lack. Sentences with one come early. */
  seeds?: readonly string[];
  count: number;
}

/** The model reads at most this many, so that a long text does not hold up the queue. */
const MOST_CANDIDATES = 4000;
const SENTENCES_A_SEED = 100;
/** A sentence that the model is sure of may still hold a type that it has never met. */
const LEAST_DOUBT = 0.2;
/** A sentence is checked as a whole, so past this many tokens a longer one is worth less and not more. */
const COMFORTABLE_LENGTH = 64;
/** What a pair of characters is still worth, each time that it has been shown. */
const WORTH_WHEN_SHOWN = 0.4;
/** A sentence with a seed that has not been shown is worth this many of its like, less one. */
const SEED_BONUS = 30;

interface Candidate {
  index: number;
  /** Its distinct pairs of characters. */
  pairs: string[];
  seeds: string[];
  /** How unsure the model is, against the effort of reading it. */
  weight: number;
  /** Never below its present worth, which only falls as others are chosen. */
  bound: number;
}

/**
 * The indices of the candidates that teach most, best first. A sentence is worth more if the model is unsure of
 * it, if it holds wording that is common in the candidates and has not been shown, and if it holds a seed.
 * Of sentences that differ only in spaces, punctuation and digits, one is offered at most.
 */
export async function rankSentences(
  backend: Backend,
  model: Model,
  request: QueueRequest,
): Promise<number[]> {
  const { candidates: texts, seen, seeds = [], count } = request;
  const indices = sampleOf(request);
  const labeller = await Labeller.create(model, []);
  const examples = indices.map((index) =>
    labeller.exampleOf({ text: texts[index]!, spans: [], partial: true }),
  );
  const predictions = await predict(backend, model, labeller, examples);
  const seedsIn = (text: string) => seeds.filter((seed) => text.includes(seed));
  const candidates = indices.map((index, i): Candidate => {
    const { doubt, example } = predictions[i]!;
    const { length } = example.tokens.ids;
    const effort = Math.sqrt(length) * Math.max(1, length / COMFORTABLE_LENGTH);
    const weight = (LEAST_DOUBT + 1 - Math.exp(-doubt)) / effort;
    return { index, pairs: pairsOf(texts[index]!), seeds: seedsIn(texts[index]!), weight, bound: Infinity };
  });

  const frequencies = new Map<string, number>();
  for (const { pairs } of candidates)
    for (const pair of pairs) frequencies.set(pair, (frequencies.get(pair) ?? 0) + 1);
  const pairWorth = new Map([...frequencies].map(([pair, frequency]) => [pair, Math.log(1 + frequency)]));
  const seedWorth = new Map(seeds.map((seed) => [seed, SEED_BONUS]));
  function show(shown: Pick<Candidate, 'pairs' | 'seeds'>): void {
    for (const pair of shown.pairs) pairWorth.set(pair, (pairWorth.get(pair) ?? 0) * WORTH_WHEN_SHOWN);
    for (const seed of shown.seeds) seedWorth.set(seed, seedWorth.get(seed)! * WORTH_WHEN_SHOWN);
  }
  const worthOf = (candidate: Candidate): number =>
    candidate.weight *
    candidate.pairs.reduce((sum, pair) => sum + pairWorth.get(pair)!, 0) *
    candidate.seeds.reduce((sum, seed) => sum + seedWorth.get(seed)!, 1);
  for (const text of seen) show({ pairs: pairsOf(text), seeds: seedsIn(text) });

  const ranked: number[] = [];
  while (ranked.length < count && candidates.length > 0) {
    let best = 0;
    candidates.forEach((candidate, i) => {
      if (i > 0 && candidate.bound <= candidates[best]!.bound) return;
      candidate.bound = worthOf(candidate);
      if (candidate.bound > candidates[best]!.bound) best = i;
    });
    const [chosen] = candidates.splice(best, 1);
    show(chosen!);
    ranked.push(chosen!.index);
  }
  return ranked;
}

/** Distinct sentences of a length that can be trained on: those with seeds, and others at random. */
function sampleOf({ candidates, seen, seeds = [] }: QueueRequest): number[] {
  const taken = new Set(seen.map(wordingOf));
  const distinct = [...candidates.keys()].filter((index) => {
    const text = candidates[index]!;
    const wording = wordingOf(text);
    return (
      !isBlank(wording) && text.length <= 2 * LONGEST_SENTENCE && !taken.has(wording) && taken.add(wording)
    );
  });
  const mixed = shuffled(distinct, seededRandom(seen.length));
  const seeded = seeds.flatMap((seed) =>
    mixed.filter((index) => candidates[index]!.includes(seed)).slice(0, SENTENCES_A_SEED),
  );
  return [...new Set([...seeded, ...mixed])].slice(0, MOST_CANDIDATES).sort((a, b) => a - b);
}

function wordingOf(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '');
}

function pairsOf(text: string): string[] {
  const characters = [...wordingOf(text)];
  return [...new Set(characters.map((character, i) => character + (characters[i + 1] ?? '')))];
}
