import { usePanel } from '../ui/panel.ts';

let store: typeof import('./store.ts') | undefined;

/** Adds files to the import, and shows its panel. */
export async function importFiles(files: readonly File[]): Promise<void> {
  if (files.length > 0) await (store ??= await import('./store.ts')).addFiles(files);
}

/** Whether the import's panel is open and asks for more files. */
export function isImportWaiting(): boolean {
  return usePanel.getState().open === 'import' && !store?.useImport.getState().model;
}
