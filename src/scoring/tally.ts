import type { Span } from '../crf/spans.ts';
import { Scorer, type Scores } from './score.ts';
import { mapTypes, type TypeMap } from './type-map.ts';

type TypesAtPlace = [gold: string[], predicted: string[]];

/**
 * Counts how often each gold type meets each predicted one. The map of types depends on all of a file's types, and
 * this lets it be chosen after a stream has ended.
 */
export class Tally {
  readonly goldTypes = new Set<string>();
  readonly predictedTypes = new Set<string>();
  private readonly counts = new Map<string, number>(); // by TypesAtPlace, as JSON

  add(gold: readonly Span[], predicted: readonly Span[]): void {
    const places = new Map<string, TypesAtPlace>();
    [gold, predicted].forEach((spans, side) => {
      for (const { start, end, type } of spans) {
        const place = `${start} ${end}`;
        if (!places.has(place)) places.set(place, [[], []]);
        places.get(place)![side]!.push(type);
        (side === 0 ? this.goldTypes : this.predictedTypes).add(type);
      }
    });
    for (const types of places.values()) {
      const key = JSON.stringify(types);
      this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    }
  }

  scores(map: TypeMap | undefined): Scores {
    const scorer = new Scorer();
    const spansOf = (types: string[]) =>
      mapTypes(
        types.map((type) => ({ start: 0, end: 1, type })),
        map,
      );
    for (const [key, times] of this.counts) {
      const [gold, predicted] = JSON.parse(key) as TypesAtPlace;
      scorer.add(spansOf(gold), spansOf(predicted), times);
    }
    return scorer.scores();
  }
}
