import type { Entity, Hint, TaggedSentence } from '../engine/types.ts';
import { NameIndex, nameKey } from '../text/names.ts';
import { codePointLength } from '../text/offsets.ts';
import { longestFirst, touching, withoutOverlaps } from '../text/ranges.ts';
import { REACH } from './options.ts';

/** Chosen on the everyday dev set. */
const LEAST_CONFIDENCE = 0.8;

/** A piece as it was first tagged, without hints. */
export interface Draft {
  text: string;
  draft: TaggedSentence;
  /** Names reach only the neighbours that share this. */
  document?: unknown;
}

/** The names that a piece offers the others. One character, such as 中, is too often a common word. */
function namesOf({ entities }: TaggedSentence): Entity[] {
  return entities.filter(
    ({ source, confidence, text }) =>
      (source === 'model' || source === 'user') &&
      confidence >= LEAST_CONFIDENCE &&
      codePointLength(nameKey(text)) > 1,
  );
}

/** For each of the drafts from `from` up to `to`, where it holds a name of its neighbours' that it did not tag. */
export function findHints(drafts: readonly Draft[], from: number, to: number): Hint[][] {
  const hints: Hint[][] = [];
  for (let at = from; at < to;) {
    const { document } = drafts[at]!;
    const isInDocument = (i: number): boolean => i in drafts && drafts[i]!.document === document;
    let first = at;
    while (first > at - REACH && isInDocument(first - 1)) first--;
    const nearby = new NearbyNames();
    for (let next = first; at < to && isInDocument(at); at++) {
      for (; next <= at + REACH && isInDocument(next); next++) nearby.count(drafts[next]!, 1);
      for (; first < at - REACH; first++) nearby.count(drafts[first]!, -1);
      hints.push(next - first > 1 ? nearby.hintsFor(drafts[at]!) : []);
    }
  }
  return hints;
}

/** How often a name was found with each type. */
type Votes = Map<string, number>;

class NearbyNames {
  private readonly names = new NameIndex<Votes>();

  count({ draft }: Draft, step: 1 | -1): void {
    for (const { text, type } of namesOf(draft)) {
      let votes = this.names.get(text);
      if (!votes) this.names.set(text, (votes = new Map()));
      const count = (votes.get(type) ?? 0) + step;
      if (count > 0) votes.set(type, count);
      else votes.delete(type);
      if (votes.size === 0) this.names.delete(text);
    }
  }

  hintsFor({ text, draft }: Draft): Hint[] {
    const own = namesOf(draft).map(({ text, type }) => ({ votes: this.names.get(text), type }));
    const occurrences = this.names.find(text).flatMap(({ start, end, value: votes }) => {
      const others = new Map(votes);
      for (const name of own) if (name.votes === votes) others.set(name.type, others.get(name.type)! - 1);
      const [type, count] = [...others].sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1))[0]!;
      return count > 0 ? { start, end, type } : [];
    });
    return withoutOverlaps(longestFirst(occurrences)).filter((hint) => !isTagged(hint, draft.entities));
  }
}

/** As itself, or as part of a longer name: 北京 says nothing against 北京大学. */
function isTagged(hint: Hint, entities: readonly Entity[]): boolean {
  const [entity] = touching(entities, hint);
  if (!entity || entity.start > hint.start || entity.end < hint.end) return false;
  return entity.type === hint.type || entity.end - entity.start > hint.end - hint.start;
}
