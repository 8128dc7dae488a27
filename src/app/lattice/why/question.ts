import type { Scheme } from '../../../crf/scheme.ts';
import { overlaps, type Span } from '../../../crf/spans.ts';
import type { Lattice } from '../../../engine/types.ts';
import type { Question } from '../../../engine/why/types.ts';
import { type Range, sameRange } from '../../../text/ranges.ts';
import { positionsIn } from '../scene.ts';

/** A longer name takes too long to explain when nobody has asked. */
const LONGEST_UNASKED = 20; // characters

/**
 * What the user most likely wants to know. Of the text in focus: why it is not what a labelled file says,
 * why it has its type, or why it lacks the type that it comes nearest. With no focus, the first
 * mistake against a labelled file, or else the least certain name.
 */
export function likelyQuestion(
  lattice: Lattice,
  scheme: Scheme,
  focus: Range | undefined,
  gold?: readonly Span[],
): Question | undefined {
  const { entities } = lattice.paths[0]!;
  const labelled = gold?.filter(({ type }) => scheme.tagsOfType.has(type)) ?? [];
  const unasked = [
    ...labelled.filter((span) => !holds(entities, span)),
    ...entities.filter((entity) => gold && !holds(gold, entity)),
    ...entities.toSorted((a, b) => a.confidence - b.confidence),
  ];
  const range = focus ?? unasked.find(({ start, end }) => end - start <= LONGEST_UNASKED);
  const positions = range ? positionsIn(lattice, range) : [];
  if (!range || positions.length === 0) return undefined;

  const totalOf = (table: number[][], type: string): number =>
    positions.reduce(
      (sum, position) => sum + Math.max(...scheme.tagsOfType.get(type)!.map((tag) => table[position]![tag]!)),
      0,
    );
  // Where a correction rules every type out, the emissions still tell which came nearest.
  const byNearness = (a: string, b: string): number =>
    totalOf(lattice.marginals, b) - totalOf(lattice.marginals, a) ||
    totalOf(lattice.emissions, b) - totalOf(lattice.emissions, a);
  const named = [...labelled, ...entities];
  const type =
    named.find((span) => sameRange(span, range))?.type ?? [...scheme.tagsOfType.keys()].sort(byNearness)[0];
  return { start: range.start, end: range.end, type: type ?? null };
}

/** Whether these entities read the question's text as it asks. */
export function holds(entities: readonly Span[], question: Question): boolean {
  return question.type === null
    ? !entities.some((entity) => overlaps(entity, question))
    : entities.some((entity) => sameRange(entity, question) && entity.type === question.type);
}
