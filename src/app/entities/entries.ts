import type { Entity } from '../../engine/types.ts';
import type { Analysis } from '../../document/editing/analysis.ts';
import type { Piece } from '../../document/pieces.ts';
import { nameKey } from '../../text/names.ts';

export interface Occurrence {
  analysis: Analysis;
  piece: Piece;
  /** Counts from the piece's start. */
  entity: Entity;
}

/** One name with one type, wherever it was found. */
export interface IndexEntry {
  key: string;
  text: string;
  type: string;
  /** Its least certain occurrence's. */
  confidence: number;
  occurrences: Occurrence[];
}

export type Order = 'frequency' | 'appearance' | 'review';

export interface Query {
  search: string;
  type?: string;
  /** From, and up to but not including. */
  confidence: readonly [number, number];
  order: Order;
}

/** The distinct entities tagged so far, in order of appearance. `pause` is awaited between small steps. */
export async function buildIndex(
  analyses: readonly Analysis[],
  pause: () => Promise<void> | undefined,
): Promise<IndexEntry[]> {
  const entries = new Map<string, IndexEntry>();
  for (const analysis of analyses) {
    for (const [n, piece] of analysis.pieces.entries()) {
      for (const entity of piece.entities ?? []) {
        const key = `${entity.type} ${nameKey(entity.value ?? entity.text)}`;
        const text = entity.text.replace(/(?<=\p{sc=Han})\s+(?=\p{sc=Han})/gu, '');
        const entry = entries.get(key) ?? { key, text, type: entity.type, confidence: 1, occurrences: [] };
        entries.set(key, entry);
        entry.confidence = Math.min(entry.confidence, entity.confidence);
        entry.occurrences.push({ analysis, piece, entity });
      }
      if (n % 32 === 0) await pause();
    }
  }
  return [...entries.values()];
}

export function queryIndex(
  entries: readonly IndexEntry[],
  { search, type, confidence: [low, high], order }: Query,
): IndexEntry[] {
  const needle = nameKey(search);
  const found = entries.filter(
    (entry) =>
      (type === undefined || entry.type === type) &&
      entry.confidence >= low &&
      entry.confidence < high &&
      (!needle || nameKey(entry.text).includes(needle)),
  );
  if (order === 'frequency') found.sort((a, b) => b.occurrences.length - a.occurrences.length);
  if (order === 'review') found.sort((a, b) => a.confidence - b.confidence);
  return found;
}

export const orderedOccurrences = ({ occurrences }: IndexEntry, order: Order): Occurrence[] =>
  order === 'review'
    ? occurrences.toSorted((a, b) => a.entity.confidence - b.entity.confidence)
    : occurrences;
