import type { FileOptions } from '../../formats/read/whole-file.ts';

/** Opens text, documents and labelled files. Each one that cannot be opened is reported, and the rest go ahead. */
export async function openFiles(files: readonly File[], options: FileOptions = {}): Promise<void> {
  if (files.length > 0) await (await import('./store.ts')).open(files.map((file) => ({ file, options })));
}
