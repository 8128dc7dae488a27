import { isBackup, restoreBackups } from '../backup/index.ts';
import { filesForImport, importFiles } from '../import/index.ts';
import { maskDroppedFiles } from '../mask/index.ts';
import { adoptModel } from '../models/store.ts';
import { openFiles } from '../open/index.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { usePanel } from '../ui/panel.ts';
import { useMessages } from './messages.ts';

/** Where a dropped or picked file belongs. */
type Destination = 'model' | 'import' | 'open';

/** Whether a .safetensors file carries our description. The model reader explains a damaged one. */
async function isOurModel(file: File): Promise<boolean> {
  if (!/\.safetensors$/i.test(file.name)) return false;
  if (file.size < 8) return true;
  const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
  return 8 + length > file.size || /"zhuanming"\s*:/.test(await file.slice(8, 8 + length).text());
}

async function sortFiles(files: readonly File[]): Promise<Record<Destination, File[]>> {
  const ours = await Promise.all(files.map(isOurModel));
  const others = files.filter((_, index) => !ours[index]);
  const imported = await filesForImport(others);
  return {
    model: files.filter((_, index) => ours[index]),
    import: imported,
    open: others.filter((file) => !imported.includes(file)),
  };
}

async function adoptModels(files: File[]): Promise<void> {
  for (const file of files) {
    await adoptModel(file, file.name).then(
      () => notify(useMessages.current().loaded(file.name)),
      (error: unknown) => reportError(error, file.name),
    );
  }
}

/** Sends each dropped or picked file where it belongs. */
export async function sendFiles(files: readonly File[]): Promise<void> {
  if (usePanel.getState().open === 'mask') return maskDroppedFiles(files);
  const backups = await Promise.all(files.map(isBackup));
  await restoreBackups(files.filter((_, index) => backups[index]));
  const sorted = await sortFiles(files.filter((_, index) => !backups[index]));
  await adoptModels(sorted.model);
  await importFiles(sorted.import).catch(reportError);
  await openFiles(sorted.open).catch(reportError);
}
