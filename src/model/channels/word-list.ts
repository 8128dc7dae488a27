import type { Bags } from '../batch.ts';
import { largestOf } from '../ids.ts';
import type { WordList } from '../model.ts';
import type { ChannelReader } from './reader.ts';
import { Trie } from './trie.ts';

const [BEGINS, CONTINUES, ENDS, WHOLE] = [0, 1, 2, 3];
export const ROLES_PER_GROUP = 4;

/** Marks each position with the group and role of every listed word that covers it. */
export function wordListReader(list: WordList): ChannelReader {
  const trie = trieOf(list);
  const { firstGroups, groups } = trie;
  const bags = new BagBuilder(ROLES_PER_GROUP * (largestOf(groups) + 1));

  function addMatches(ids: readonly number[], first: number): void {
    for (let start = 0; start < ids.length; start++) {
      for (let last = start, node = 0; last < ids.length; last++) {
        node = trie.child(node, ids[last]!);
        if (node === 0) break;
        for (let at = firstGroups[node]!; at < firstGroups[node + 1]!; at++) {
          const row = ROLES_PER_GROUP * groups[at]!;
          bags.add(first + start, row + (last === start ? WHOLE : BEGINS));
          for (let t = start + 1; t <= last; t++) bags.add(first + t, row + (t === last ? ENDS : CONTINUES));
        }
      }
    }
  }

  return (placed, positions) => {
    bags.start(positions);
    for (const { tokens, first } of placed) addMatches(tokens.ids, first);
    return bags.finish();
  };
}

/** One place where a sentence holds a listed word: its tokens, end exclusive, and the groups that list it. */
export interface ListedWord {
  start: number;
  end: number;
  groups: number[];
}

/** The matches that the reader sums up, one by one. */
export function listedWords(list: WordList, ids: readonly number[]): ListedWord[] {
  const trie = trieOf(list);
  const { firstGroups, groups } = trie;
  const words: ListedWord[] = [];
  for (let start = 0; start < ids.length; start++) {
    for (let last = start, node = 0; last < ids.length && (node = trie.child(node, ids[last]!)); last++) {
      const own = groups.subarray(firstGroups[node], firstGroups[node + 1]);
      if (own.length > 0) words.push({ start, end: last + 1, groups: [...own] });
    }
  }
  return words;
}

/** The bag that these words give a token. */
export function rowsAt(token: number, words: readonly ListedWord[]): number[] {
  const rows = words.flatMap(({ start, end, groups }) => {
    if (token < start || token >= end) return [];
    const role = end - start === 1 ? WHOLE : token === start ? BEGINS : token === end - 1 ? ENDS : CONTINUES;
    return groups.map((group) => ROLES_PER_GROUP * group + role);
  });
  return [...new Set(rows)];
}

const tries = new WeakMap<WordList, Trie>();

function trieOf(list: WordList): Trie {
  if (!tries.has(list)) tries.set(list, new Trie(list));
  return tries.get(list)!;
}

/** A set of rows at each position, kept as linked lists in memory that every batch reuses. */
class BagBuilder {
  private heads = new Int32Array(); // [positions]
  private entries = new Int32Array(1024); // [capacity, 2] a row, and the position's entry before it
  private used = 0;
  /** The last position whose bag took each row. */
  private readonly takenAt: Int32Array; // [rows]

  constructor(rows: number) {
    this.takenAt = new Int32Array(rows);
  }

  start(positions: number): void {
    this.heads = new Int32Array(positions).fill(-1);
    this.used = 0;
  }

  add(position: number, row: number): void {
    if (this.used === this.entries.length) {
      const full = this.entries;
      this.entries = new Int32Array(2 * full.length);
      this.entries.set(full);
    }
    this.entries[this.used] = row;
    this.entries[this.used + 1] = this.heads[position]!;
    this.heads[position] = this.used;
    this.used += 2;
  }

  finish(): Bags {
    const { heads, entries } = this;
    const takenAt = this.takenAt.fill(-1);
    const ids = new Uint32Array(this.used / 2);
    const offsets = new Uint32Array(heads.length + 1);
    let count = 0;
    for (let position = 0; position < heads.length; position++) {
      for (let at = heads[position]!; at >= 0; at = entries[at + 1]!) {
        const row = entries[at]!;
        if (takenAt[row] !== position) ids[count++] = row;
        takenAt[row] = position;
      }
      offsets[position + 1] = count;
    }
    return { ids: ids.subarray(0, count), offsets };
  }
}
