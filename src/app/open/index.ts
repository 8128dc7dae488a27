import type { ReadOptions } from '../../formats/read/index.ts';
import { withReader } from './reader.ts';

/** Opens text, documents and labelled files. Each one that cannot be opened is reported, and the rest go ahead. */
export async function openFiles(files: readonly File[], options: ReadOptions = {}): Promise<void> {
  if (files.length === 0) return;
  // The worker starts while the rest loads.
  await withReader(async (call) => (await import('./opening.ts')).openFiles(files, options, call));
}

/** Gives `use` the text of a dictionary or another list, once its encoding is known. */
export async function openListFile(file: File, use: (text: string) => void): Promise<void> {
  await (await import('./opening.ts')).openListFile(file, use);
}
