import { usePanel } from '../ui/panel.ts';

let store: typeof import('./store.ts') | undefined;

const CHECKPOINT =
  /\.(safetensors|pt|pth|bin|model|pkl|pickle|ckpt|h5|hdf5|keras|npz|npy|onnx|pb|pdparams|params|tflite|index|meta|zip|tar|dic|py|data-\d+-of-\d+)$/i;
/** As a program names it, which is without spaces. */
const TABLE =
  /^([\w.-]*vocab[\w.-]*|[a-z]+(2|_to_)(ids?|idx|ix|index)|idx?(2|_to_)[a-z]+|tags|tag_?list|label_?list)\.(txt|json)$/i;
/** How a pickle, an HDF5 file, a NumPy array and a Paddle 1 variable begin, in hex. */
const MAGIC = /^(800[2-5]|89484446|934e554d|0{32}..0{6}08)/;
const DOCUMENT = /\.(md|markdown|docx?|wps|pdf|rtf|xlsx?|html?|srt|vtt)$/i;
/** A run of Chinese that ends a clause, outside JSON. Lists of tokens and columns of tags have none. */
const PROSE = /^(?!\s*[{["]).*\p{Script=Han}{2}[。，！？]/mu;

/** A sentence's tags in a row, which belong with a file of text. */
const TAG_ROW = /^((O|[BIMES]([-_]\S+)?) ){2}/m;

const startOf = (file: File): Promise<string> => file.slice(0, 4096).text();
const isProse = async (file: File): Promise<boolean> =>
  DOCUMENT.test(file.name) || PROSE.test(await startOf(file));

async function isCheckpointPart(file: File): Promise<boolean> {
  if (CHECKPOINT.test(file.name)) return true;
  if (TABLE.test(file.name) && !(await isProse(file)) && !TAG_ROW.test(await startOf(file))) return true;
  const start = new Uint8Array(await file.slice(0, 24).arrayBuffer());
  return MAGIC.test(Array.from(start, (byte) => byte.toString(16).padStart(2, '0')).join(''));
}

/** The files of a drop that are for the import: all that come with a checkpoint, or the tables that it asks for. */
export async function filesForImport(files: readonly File[]): Promise<File[]> {
  if ((await Promise.all(files.map(isCheckpointPart))).includes(true)) return [...files];
  if (usePanel.getState().open !== 'import' || store?.useImport.getState().model) return [];
  const prose = await Promise.all(files.map(isProse));
  return files.filter((_, index) => !prose[index]);
}

/** Adds files to the import, and shows its panel. */
export async function importFiles(files: readonly File[]): Promise<void> {
  if (files.length > 0) await (store ??= await import('./store.ts')).addFiles(files);
}
