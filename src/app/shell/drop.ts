import { isBackup, restoreBackups } from '../backup/index.ts';
import { importFiles, isImportWaiting } from '../import/index.ts';
import { adoptModel } from '../models/store.ts';
import { openFiles } from '../open/index.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { useMessages } from './messages.ts';

/** Where a dropped or picked file belongs. */
export type Destination = 'model' | 'import' | 'open';

const CHECKPOINT =
  /\.(safetensors|pt|pth|bin|model|pkl|pickle|ckpt|h5|hdf5|keras|npz|npy|onnx|pb|pdparams|index|meta|zip|tar|dic|py|data-\d+-of-\d+)$/i;
const VOCABULARY =
  /^([\w.-]*vocab[\w.-]*|[a-z]+(2|_to_)(ids?|idx|ix|index)|idx?(2|_to_)[a-z]+|tags|tag_?list|label_?list)\.(txt|json)$/i;
/** How a pickle, an HDF5 file and a NumPy array begin, in hex. */
const MAGIC = /^(800[2-5]|89484446|934e554d)/;
const DOCUMENT = /\.(md|markdown|docx?|wps|pdf|rtf)$/i;

/** The name is not enough: notes on vocabulary are text, and a tags.txt may hold a text's labels. */
async function isVocabulary(file: File): Promise<boolean> {
  if (!VOCABULARY.test(file.name)) return false;
  const start = await file.slice(0, 2000).text();
  const lines = start.split('\n').filter((line) => line.trim());
  const isTokens = lines.filter((line) => /^\s*\S{1,24}(\s+\S+)?\s*$/.test(line) && !/.[，。]/.test(line));
  return /^\s*[{[]/.test(start) || isTokens.length > lines.length / 2;
}

async function isCheckpointPart(file: File): Promise<boolean> {
  if (CHECKPOINT.test(file.name) || (await isVocabulary(file))) return true;
  const start = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  return MAGIC.test(Array.from(start, (byte) => byte.toString(16).padStart(2, '0')).join(''));
}

/** Whether a .safetensors file carries our description. The model reader explains a damaged one. */
async function isOurModel(file: File): Promise<boolean> {
  if (!/\.safetensors$/i.test(file.name)) return false;
  if (file.size < 8) return true;
  const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
  return 8 + length > file.size || /"zhuanming"\s*:/.test(await file.slice(8, 8 + length).text());
}

/** All that comes with a checkpoint belongs to its import, and so does plain text while an import waits. */
export async function sortFiles(
  files: readonly File[],
  importing: boolean,
): Promise<Record<Destination, File[]>> {
  const ours = await Promise.all(files.map(isOurModel));
  const others = files.filter((_, index) => !ours[index]);
  const withCheckpoint = (await Promise.all(others.map(isCheckpointPart))).includes(true);
  const imports = ({ name }: File): boolean => withCheckpoint || (importing && !DOCUMENT.test(name));
  return {
    model: files.filter((_, index) => ours[index]),
    import: others.filter(imports),
    open: others.filter((file) => !imports(file)),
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
  const backups = await Promise.all(files.map(isBackup));
  await restoreBackups(files.filter((_, index) => backups[index]));
  const sorted = await sortFiles(
    files.filter((_, index) => !backups[index]),
    isImportWaiting(),
  );
  await adoptModels(sorted.model);
  await importFiles(sorted.import).catch(reportError);
  await openFiles(sorted.open).catch(reportError);
}
