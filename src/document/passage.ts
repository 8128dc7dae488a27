import type { Span } from '../crf/spans.ts';
import type { Review } from './pieces.ts';

/** Where a stretch of text came from, so that an export can point back into its source. */
export interface Origin {
  file: string;
  /** Its line, paragraph, row or record, from 1. */
  line: number;
  page?: number;
  sheet?: string;
  column?: string;
  /** The other cells of its row, by header. */
  cells?: Record<string, string>;
}

/** In code points from the start of its passage. A null type rejects a name. */
export type Label = Omit<Span, 'type'> & {
  type: string | null;
  /** Who gave it, where the file says: `user`, `model`… */
  source?: string;
};

/** What a reader yields, and what a document is made of: a line, a paragraph, a cell or a labelled record. */
export interface Passage extends Review {
  /** A cell or a record may hold line breaks. */
  text: string;
  /** The line end that follows it, as found. Empty at the end of a file, and where an over-long line goes on. */
  lineEnd: string;
  /** Set on every part of an over-long line but its last. */
  continues?: true;
  origin: Origin;
  /** Whether it is a document of its own, as a row, a record or a line of standard input is. */
  standalone: boolean;
  /** A labelled file's spans, by position. They may overlap. */
  labels?: Label[];
}
