import type { Problem } from '../../errors.ts';
import type { Edit } from '../section.ts';
import type { ColumnChoice } from './table.ts';

export interface CopyOptions {
  columns?: readonly ColumnChoice[];
  /** Keeps the pictures, embedded files and pivot tables, which cannot be checked. */
  keepUnchecked?: boolean;
}

/** What one pass over a file gave. */
export interface Rewritten {
  /** The copy, with the edit applied. */
  bytes(): Uint8Array | Promise<Uint8Array>;
  notices: Problem[];
  /** The choices that named one of its columns. */
  columnsMet?: ReadonlySet<ColumnChoice>;
}

/**
 * Passes every text in a file through `edit`. The same pass reads a file, writes its copy and reads that back, so
 * nothing can be written that was not read.
 */
export type Rewrite = (edit: Edit) => Promise<Rewritten>;
