import { proxy } from 'comlink';
import { create } from 'zustand';
import { type Problem, problemOf } from '../../errors.ts';
import type { LabelledText, Trial } from '../../import/trials.ts';
import type { Progress } from '../../import/session.ts';
import type { Settings } from '../../import/settings.ts';
import { Connection } from '../engine/connection.ts';
import { adoptModel } from '../models/store.ts';
import { openPanel } from '../ui/panel.ts';
import type { Built, ImportApi } from './import.worker.ts';
import workerUrl from './import.worker.ts?worker&url';

interface ImportState extends Partial<Built> {
  settings: Settings;
  /** Its place among the user's models, which each change of a setting takes over. */
  modelId?: string;
  /** How many steps are waiting or under way. */
  pending: number;
  progress?: { file?: string; loaded: number; total: number };
  /** The settings that were tried, each as a change to `base`. */
  ranking?: { base: Settings; trials?: Trial[]; error?: Problem };
  error?: Problem;
}

export const useImport = create<ImportState>(() => ({ settings: {}, pending: 0 }));

let worker: Connection<ImportApi> | undefined;
let turn: Promise<void> = Promise.resolve();

/** One step at a time. The worker holds the files, so if it dies the import starts over. */
function inTurn(step: (worker: Connection<ImportApi>) => Promise<void>): Promise<void> {
  useImport.setState(({ pending }) => ({ pending: pending + 1 }));
  return (turn = turn.then(async () => {
    useImport.setState({ error: undefined });
    try {
      await step((worker ??= new Connection(workerUrl)));
    } catch (error) {
      const wasCleared = !worker;
      if (worker?.ended) clearImport();
      if (!wasCleared) useImport.setState({ error: problemOf(error) });
    }
    useImport.setState(({ pending }) => ({ pending: pending - 1, progress: undefined }));
  }));
}

/** Builds the model under the present settings, and tags with it. */
async function rebuild(worker: Connection<ImportApi>): Promise<void> {
  const { settings, modelId } = useImport.getState();
  const { report, model } = await worker.call((remote) => remote.build(settings));
  useImport.setState({ report, model });
  if (model) useImport.setState({ modelId: await adoptModel(model.file, model.name, modelId) });
}

/** These two settings name a file, and a ranking is of the files as they were. */
function forgetFiles(): void {
  useImport.setState(({ settings }) => ({
    settings: { ...settings, checkpoint: undefined, vocabulary: undefined },
    ranking: undefined,
  }));
}

export function addFiles(files: readonly File[]): Promise<void> {
  openPanel('import');
  const dropped = files.map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  const onProgress = (progress: Progress): void => useImport.setState({ progress });
  return inTurn(async (worker) => {
    const restarted = await worker.call((remote) => remote.add(dropped, proxy(onProgress)));
    // New files may belong to the next checkpoint, so their model never takes the place of a finished one.
    useImport.setState({ modelId: undefined, ...(restarted && { settings: {} }) });
    forgetFiles();
    await rebuild(worker);
  });
}

export function removeFile(name: string): Promise<void> {
  return inTurn(async (worker) => {
    await worker.call((remote) => remote.remove(name));
    forgetFiles();
    await rebuild(worker);
  });
}

export function setSettings(settings: Settings): Promise<void> {
  useImport.setState({ settings });
  return inTurn(async (worker) => {
    if (useImport.getState().settings === settings) await rebuild(worker);
  });
}

export function rank(labelled: File | LabelledText[]): Promise<void> {
  const source = labelled instanceof File ? { name: labelled.name, file: labelled } : labelled;
  const onTrial = (loaded: number, total: number): void =>
    useImport.setState({ progress: { loaded, total } });
  return inTurn(async (worker) => {
    const base = useImport.getState().settings;
    try {
      const trials = await worker.call((remote) => remote.rank(base, source, proxy(onTrial)));
      useImport.setState({ ranking: { base, trials } });
    } catch (error) {
      if (worker.ended) throw error;
      useImport.setState({ ranking: { base, error: problemOf(error) } });
    }
  });
}

/** Lets go of the files, also while they are being read. A model that was made from them stays. */
export function clearImport(): void {
  worker?.end();
  worker = undefined;
  useImport.setState(({ pending }) => ({ settings: {}, pending }), true);
}
