import { exposeApi } from '../../workers.ts';
import type { LabelledText } from '../../import/trials.ts';
import type { InputFile } from '../../import/files.ts';
import type { Trial } from '../../import/trials.ts';
import type { Report } from '../../import/report.ts';
import { ImportSession, type Progress } from '../../import/session.ts';
import type { Settings } from '../../import/settings.ts';
import { modelParts } from '../../model/file.ts';

export interface DroppedFile {
  /** With its folders, if it came in one. */
  name: string;
  file: Blob;
}

export interface Built {
  report: Report;
  model?: { name: string; file: Blob };
}

const CHUNK_BYTES = 4 << 20;

const session = new ImportSession();

function inputOf({ name, file }: DroppedFile): InputFile {
  async function read(onBytes?: (loaded: number) => void): Promise<Uint8Array> {
    const bytes = new Uint8Array(file.size);
    for (let at = 0; at < file.size; at += CHUNK_BYTES) {
      bytes.set(new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer()), at);
      onBytes?.(Math.min(at + CHUNK_BYTES, file.size));
    }
    return bytes;
  }
  return { name, size: file.size, read };
}

const api = {
  add: (files: DroppedFile[], onProgress: (progress: Progress) => void): Promise<boolean> =>
    session.addOrRestart(files.map(inputOf), onProgress),

  remove: (name: string): void => session.remove([name]),

  async build(settings: Settings): Promise<Built> {
    const { report, model } = await session.build(settings);
    return { report, model: model && { name: model.name, file: new Blob(modelParts(model) as BlobPart[]) } };
  },

  async rank(
    settings: Settings,
    labelled: DroppedFile | LabelledText[],
    onTrial: (done: number, planned: number) => void,
  ): Promise<Trial[]> {
    const { rankSettings, readSentences } = await import('../../import/rank.ts');
    const sentences = Array.isArray(labelled)
      ? labelled
      : await readSentences(
          [{ name: labelled.name, bytes: await inputOf(labelled).read() }],
          (await session.build(settings)).model!,
          settings,
        );
    return rankSettings(session, settings, sentences, onTrial);
  },
};

export type ImportApi = typeof api;

exposeApi(api);
