import type { Model, WordList } from '../../model/model.ts';
import { countBelow } from '../../text/sorted.ts';
import type { Random } from '../random.ts';

/** Writes one sentence. */
export type SentenceMaker = (random: Random) => string;

const TOKENS = { fewest: 12, most: 48 };
/** The chance, after each token of the walk, that a listed word comes next. */
const LISTED_WORD_CHANCE = 0.12;
/** A bigram table lists its pairs commonest first, and the pair of rank r is about as frequent as 1 / (r + this). */
const RANK_OFFSET = 30;

/**
 * Text from a model's own tables: a walk over its bigrams, with listed words put in. It means nothing, but it
 * shows the model the characters, pairs and names that it knows. Undefined for a model without a bigram table.
 */
export function madeUpText({ inputs, vocabulary, text }: Model): SentenceMaker | undefined {
  const spellings = new Map([...vocabulary].reverse().map(([token, id]) => [id, token]));
  spellings.delete(text.unknownId);
  if (text.numberId !== undefined) spellings.set(text.numberId, '1');
  if (text.latinId !== undefined) spellings.set(text.latinId, 'a');

  const pairs = inputs.find((channel) => channel.kind === 'bigram')?.pairs; // [bigrams, 2]
  if (!pairs?.length) return undefined;
  const anyToken = new WeightedChoice();
  const successors = new Map<number, WeightedChoice>();
  for (let rank = 0; 2 * rank < pairs.length; rank++) {
    const [first, second, weight] = [pairs[2 * rank]!, pairs[2 * rank + 1]!, 1 / (rank + RANK_OFFSET)];
    anyToken.add(first, weight);
    if (!successors.has(first)) successors.set(first, new WeightedChoice());
    successors.get(first)!.add(second, weight);
  }
  const list = inputs.find((channel) => channel.kind === 'wordList');
  const listedWord = list?.lengths.length ? wordChooser(list) : undefined;

  return (random) => {
    const length = TOKENS.fewest + random() * (TOKENS.most - TOKENS.fewest);
    const ids: number[] = [];
    while (ids.length < length) {
      if (listedWord && random() < LISTED_WORD_CHANCE) ids.push(...listedWord(random));
      ids.push((successors.get(ids.at(-1) ?? -1) ?? anyToken).choose(random));
    }
    const tokens = ids.map((id) => spellings.get(id) ?? '');
    return [...tokens, '。'].join(text.token === 'word' ? ' ' : '');
  };
}

/** Each group counts as the square root of its size, so that small groups, such as the provinces, come up too. */
function wordChooser({ words, lengths, groups }: WordList): (random: Random) => WordList['words'] {
  const sizes: number[] = [];
  for (const group of groups) sizes[group] = (sizes[group] ?? 0) + 1;
  const choice = new WeightedChoice();
  const starts = new Uint32Array(lengths.length + 1); // [words + 1]
  lengths.forEach((length, word) => {
    starts[word + 1] = starts[word]! + length;
    choice.add(word, sizes[groups[word]!]! ** -0.5);
  });
  return (random) => {
    const word = choice.choose(random);
    return words.subarray(starts[word], starts[word + 1]);
  };
}

class WeightedChoice {
  private readonly values: number[] = [];
  private readonly runningTotals: number[] = [];

  add(value: number, weight: number): void {
    this.values.push(value);
    this.runningTotals.push((this.runningTotals.at(-1) ?? 0) + weight);
  }

  choose(random: Random): number {
    return this.values[countBelow(this.runningTotals, random() * this.runningTotals.at(-1)!)]!;
  }
}
