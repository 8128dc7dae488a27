import { countBelow } from '../../text/sorted.ts';
import { emptyIds, type Ids, largestOf } from '../ids.ts';
import type { WordList } from '../model.ts';

/**
 * A word list's trie over token ids, rooted at node 0. Nodes are numbered level by level, so a node's children
 * are neighbours and need no pointers. Every worker holds one, and matching waits mostly on memory.
 */
export class Trie {
  /** Where each node's run of `groups` starts. */
  readonly firstGroups: Uint32Array; // [nodes + 1]
  readonly groups: Ids; // [words]
  /** The token that leads to each node. They ascend among siblings. */
  private readonly tokens: Ids; // [nodes]
  private readonly firstChildren: Uint32Array; // [nodes + 1]

  constructor(list: WordList) {
    const { words, lengths, groups } = list;
    const { order, starts, shared } = inOrder(list);
    const levelSizes = [1];
    order.forEach((word, rank) => {
      for (let depth = shared[rank]! + 1; depth <= lengths[word]!; depth++)
        levelSizes[depth] = (levelSizes[depth] ?? 0) + 1;
    });
    let nodes = 0;
    const nextOfLevel = [...levelSizes, 0].map((size) => (nodes += size) - size);

    const tokens = (this.tokens = emptyIds(nodes, largestOf(words)));
    const firstChildren = (this.firstChildren = new Uint32Array(nodes + 1).fill(1, 0, 1).fill(nodes, nodes));
    const firstGroups = (this.firstGroups = new Uint32Array(nodes + 1));
    const lastNodes = order.map((word, rank) => {
      for (let depth = shared[rank]! + 1; depth <= lengths[word]!; depth++) {
        const node = nextOfLevel[depth]!++;
        tokens[node] = words[starts[word]! + depth - 1]!;
        firstChildren[node] = nextOfLevel[depth + 1]!;
      }
      const node = nextOfLevel[lengths[word]!]! - 1;
      firstGroups[node]!++;
      return node;
    }); // [words]

    // A counting sort of the groups by node.
    for (let node = 1; node <= nodes; node++) firstGroups[node]! += firstGroups[node - 1]!;
    this.groups = emptyIds(groups.length, largestOf(groups));
    lastNodes.forEach((node, rank) => (this.groups[--firstGroups[node]!] = groups[order[rank]!]!));
  }

  /** 0 if no word goes on with this token. */
  child(node: number, token: number): number {
    const end = this.firstChildren[node + 1]!;
    const child = countBelow(this.tokens, token, this.firstChildren[node], end);
    return child < end && this.tokens[child] === token ? child : 0;
  }
}

interface Ordering {
  /** The words, by their tokens. */
  order: Uint32Array; // [words]
  /** How many tokens each of those shares with the one before it. */
  shared: Uint32Array; // [words]
  /** Where each of the list's words starts. */
  starts: Uint32Array; // [words]
}

function inOrder({ words, lengths }: WordList): Ordering {
  const [starts, order] = [new Uint32Array(lengths.length), new Uint32Array(lengths.length)];
  for (let word = 1; word < lengths.length; word++) {
    starts[word] = starts[word - 1]! + lengths[word - 1]!;
    order[word] = word;
  }
  const tokenAt = (word: number, at: number): number =>
    at < lengths[word]! ? words[starts[word]! + at]! : -1;
  function sharedBy(a: number, b: number): number {
    let at = 0;
    while (at < lengths[a]! && tokenAt(a, at) === tokenAt(b, at)) at++;
    return at;
  }
  function compare(a: number, b: number): number {
    const at = sharedBy(a, b);
    return tokenAt(a, at) - tokenAt(b, at);
  }
  // The bundled lists are in order already.
  if (order.some((word) => word > 0 && compare(word - 1, word) > 0)) order.sort(compare);
  return { order, starts, shared: order.map((word, rank) => rank && sharedBy(order[rank - 1]!, word)) };
}
