import { create } from 'zustand';

/** The files that were last opened on the page. Only with them can a copy keep its file's format. */
export const useOpenedFiles = create<{ files: readonly File[] }>(() => ({ files: [] }));

export function noteOpenedFiles(files: readonly File[]): void {
  if (files.length > 0) useOpenedFiles.setState({ files });
}

export async function maskDroppedFiles(files: readonly File[]): Promise<void> {
  await (await import('./store.ts')).addFiles(files);
}
