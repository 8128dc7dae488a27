import { reportError } from '../ui/alerts.ts';

/** A backup begins by saying so, whatever its file is called. */
export const isBackup = async (file: File): Promise<boolean> =>
  /^\s*\{\s*"zhuanmingBackup"/.test(await file.slice(0, 100).text());

export async function restoreBackups(files: readonly File[]): Promise<void> {
  for (const file of files)
    await (
      await import('./file.ts')
    )
      .restoreBackup(file)
      .catch((error: unknown) => reportError(error, file.name));
}

export const downloadBackup = async (): Promise<void> => (await import('./file.ts')).downloadBackup();
