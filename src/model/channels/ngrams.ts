import type { Ids } from '../ids.ts';
import { PairTable } from './pair-table.ts';
import type { ChannelReader } from './reader.ts';

export const tokenReader: ChannelReader = (placed, positions) => {
  const ids = new Uint32Array(positions);
  for (const { tokens, first, before, after } of placed) {
    ids.set(before, first - before.length);
    ids.set(tokens.ids, first);
    ids.set(after, first + tokens.ids.length);
  }
  return { ids };
};

export function bigramReader(pairs: Ids /* [bigrams, 2] */): ChannelReader {
  const rows = new PairTable(pairs.length / 2);
  for (let k = 0; 2 * k < pairs.length; k++) rows.add(pairs[2 * k]!, pairs[2 * k + 1]!, k + 1);

  return (placed, positions) => {
    const ids = new Uint32Array(positions);
    for (const { tokens, first } of placed) {
      for (let t = 0; t + 1 < tokens.ids.length; t++)
        ids[first + t] = rows.get(tokens.ids[t]!, tokens.ids[t + 1]!);
    }
    return { ids };
  };
}
