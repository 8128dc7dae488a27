import type { Entity, TaggedSentence } from '../../engine/types.ts';

/** What has been found in a document so far. */
export class Totals {
  readonly byType = new Map<string, number>();
  tokens = 0;
  unknownTokens = 0;

  /** Adds what a piece shows, or takes it away. */
  count(
    { result, entities = [] }: { result?: TaggedSentence; entities?: readonly Entity[] },
    step: 1 | -1,
  ): void {
    if (!result) return;
    this.tokens += step * result.tokenCount;
    this.unknownTokens += step * result.unknown.length;
    for (const { type } of entities) this.byType.set(type, (this.byType.get(type) ?? 0) + step);
  }
}
