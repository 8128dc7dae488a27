// `zhuanming/import`: a framework's checkpoint as a model file, as `zhuanming convert` makes it.
import { CodedError } from '../errors.ts';
import type { InputFile } from '../import/files.ts';
import type { Report } from '../import/report.ts';
import { ImportSession } from '../import/session.ts';
import { SETTINGS, type Settings } from '../import/settings.ts';
import { writeModel } from '../model/file.ts';
import { arrayOf, check, checkOptions, isObject, STRING } from './arguments.ts';

export type { Report as ImportReport, Settings as ImportSettings };

export type CheckpointFile = File | { name: string; bytes: Uint8Array };

const FILES = arrayOf(
  (file) =>
    isObject(file) &&
    typeof file.name === 'string' &&
    (file instanceof Blob || ArrayBuffer.isView(file.bytes)),
  'File or { name, bytes }',
);

/** The bytes of a model file, and all that was read, inferred or assumed. Rejects with what is wrong or missing. */
export async function importCheckpoint(
  files: readonly CheckpointFile[],
  settings: Settings = {},
): Promise<{ model: Uint8Array; report: Report }> {
  check('the files', files, FILES);
  checkOptions(
    'importCheckpoint',
    settings,
    Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, STRING])),
  );
  const session = new ImportSession();
  await session.add(files.map(inputOf));
  const { model, report } = await session.build(settings);
  if (model) return { model: writeModel(model), report };
  throw new CodedError(report.problem ?? report.missing[0]!.problem);
}

function inputOf(file: CheckpointFile): InputFile {
  // The import moves its bytes about, so it gets a copy.
  const blob = file instanceof Blob ? file : new Blob([file.bytes as Uint8Array<ArrayBuffer>]);
  return { name: file.name, size: blob.size, read: async () => new Uint8Array(await blob.arrayBuffer()) };
}
