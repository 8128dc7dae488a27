import type { Bags } from '../batch.ts';
import type { WordList } from '../model.ts';
import { PairTable } from './pair-table.ts';
import type { ChannelReader } from './reader.ts';

const [BEGINS, CONTINUES, ENDS, WHOLE] = [0, 1, 2, 3];
export const ROLES_PER_GROUP = 4;

/** Marks each position with the group and role of every listed word that covers it. */
export function wordListReader(list: WordList): ChannelReader {
  const { children, childBits, firstGroups, groups } = trieOf(list);
  const bags = new BagBuilder(ROLES_PER_GROUP * (groups.reduce((a, b) => Math.max(a, b), 0) + 1));

  function addMatches(ids: readonly number[], first: number): void {
    for (let start = 0; start < ids.length; start++) {
      for (let last = start, node = 0; last < ids.length; last++) {
        if ((childBits[node]! & bitOf(ids[last]!)) === 0) break;
        node = children.get(node, ids[last]!);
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
  const { children, firstGroups, groups } = trieOf(list);
  const words: ListedWord[] = [];
  for (let start = 0; start < ids.length; start++) {
    for (let last = start, node = 0; last < ids.length && (node = children.get(node, ids[last]!)); last++) {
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

/** A trie over token ids, rooted at node 0. It is kept compact, since matching waits mostly on memory. */
interface Trie {
  children: PairTable;
  /** The union of `bitOf` its children's ids, which saves most look-ups that would find nothing. */
  childBits: Int32Array; // [nodes]
  firstGroups: Uint32Array; // [nodes + 1] where each node's run of `groups` starts
  groups: Uint32Array; // [words]
}

const bitOf = (id: number): number => 1 << (id & 31);

const tries = new WeakMap<WordList, Trie>();

function trieOf(list: WordList): Trie {
  if (!tries.has(list)) tries.set(list, buildTrie(list));
  return tries.get(list)!;
}

function buildTrie({ words, lengths, groups }: WordList): Trie {
  // A word adds no node for the start that it shares with the word before it.
  let mostNodes = 1 + words.length;
  for (let word = 1, at = 0; word < lengths.length; at += lengths[word++ - 1]!) {
    const [before, length] = [lengths[word - 1]!, lengths[word]!];
    for (let i = 0; i < Math.min(before, length) && words[at + i] === words[at + before + i]; i++)
      mostNodes--;
  }

  const children = new PairTable(mostNodes);
  const childBits = new Int32Array(mostNodes);
  const firstGroups = new Uint32Array(mostNodes + 1);
  let [at, nodeCount] = [0, 1];
  const nodes = lengths.map((length) => {
    let node = 0;
    for (const end = at + length; at < end; at++) {
      childBits[node]! |= bitOf(words[at]!);
      node = children.add(node, words[at]!, nodeCount);
      if (node === nodeCount) nodeCount++;
    }
    firstGroups[node]!++;
    return node;
  }); // [words]

  // A counting sort of the groups by node.
  for (let node = 1; node <= mostNodes; node++) firstGroups[node]! += firstGroups[node - 1]!;
  const sorted = new Uint32Array(groups.length);
  nodes.forEach((node, word) => (sorted[--firstGroups[node]!] = groups[word]!));
  return { children, childBits, firstGroups, groups: sorted };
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
