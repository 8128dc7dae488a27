import { NameIndex } from '../../text/names.ts';
import { overlaps, type Range, sameRange, shifted } from '../../text/ranges.ts';
import type { Analysis } from './analysis.ts';
import { labelsOf } from './labels.ts';

/**
 * Everywhere that `name` stands by itself in a document that is wholly tagged, and how many times it is
 * passed over: inside a longer name, or across another correction.
 */
export function occurrences(analysis: Analysis, name: string): { found: Range[]; skipped: number } {
  const { pieces, document, settings } = analysis;
  const index = new NameIndex<true>();
  index.set(name, true);
  const found: Range[] = [];
  let skipped = 0;
  pieces.forEach((piece, at) => {
    const text = piece.continues ? piece.text + pieces[at + 1]!.text.slice(0, 2 * name.length) : piece.text;
    for (const { start, end } of index.find(text)) {
      const range = shifted({ start, end }, piece.start);
      if (range.start >= piece.end || range.start < (found.at(-1)?.end ?? 0)) continue;
      const isPartOfMore = pieces
        .slice(Math.max(0, at - 1), at + 2)
        .flatMap(({ entities = [], start }) => entities.map((entity) => shifted(entity, start)))
        .some((entity) => overlaps(entity, range) && (entity.start < range.start || entity.end > range.end));
      const crosses = labelsOf(document.state, settings.layer, range).some(
        (other) => !sameRange(other, range),
      );
      if (isPartOfMore || crosses) skipped++;
      else found.push(range);
    }
  });
  return { found, skipped };
}
