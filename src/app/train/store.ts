import { proxy } from 'comlink';
import { create } from 'zustand';
import type { End } from '../../train/loop.ts';
import { useSelection } from '../document/selection.ts';
import { activeDocument, type TextDocument, useDocuments } from '../document/store.ts';
import { Connection } from '../engine/connection.ts';
import { useEngine } from '../engine/store.ts';
import { adoptModel } from '../models/store.ts';
import { newId } from '../storage/ids.ts';
import { synchronise, useStorage } from '../storage/keeper.ts';
import { followRecords, keepRecord } from '../storage/records.ts';
import { notify } from '../ui/alerts.ts';
import { openPanel, usePanel } from '../ui/panel.ts';
import { useForm } from './form.ts';
import { useMessages } from './messages.ts';
import type { Command, Job, Update } from './protocol.ts';
import { sampleOf } from './sources.ts';
import { isRunLocked, type RunKey, type StoredRun, storedRuns, withRunLock } from './stored.ts';
import type { Surroundings, TrainingApi } from './train.worker.ts';
import workerUrl from './train.worker.ts?worker&url';

export interface TrainingState extends Update {
  /** The run's record in storage. Absent while there is no run. */
  key?: RunKey;
  /** What the worker is doing, if there is one. */
  activity?: Command | 'pause';
  /** How the run stands when nothing works on it. */
  end?: End;
  /** Set while another tab works on the run. */
  isElsewhere?: boolean;
  /** The documents that the report is of, as they stood. */
  documents?: readonly TextDocument[];
  /** The id of the run's model, once it is listed. */
  modelId?: string;
  error?: unknown;
}

export const useTraining = create<TrainingState>(() => ({}));

let active: { worker: Connection<TrainingApi>; done: Promise<void> } | undefined;
/** When the record that this tab shows was saved. */
let shownSaved: number | undefined;

function save(): Promise<void> {
  const { key, checkpoint, end = 'paused' } = useTraining.getState();
  if (key && checkpoint) keepRecord(key, { checkpoint, end, saved: (shownSaved = Date.now()) });
  return synchronise();
}

/** The document on show comes first, since a report reads only so much. */
function surroundings(): { documents: TextDocument[]; forWorker: Surroundings } {
  const shown = activeDocument()!;
  const { place } = useSelection.getState();
  const documents = [...new Set([shown, ...useDocuments.getState().documents])];
  const forWorker = {
    choice: useEngine.getState().choice,
    sample: sampleOf(shown, place?.documentId === shown.id ? place.start : 0),
    documents: documents.map(({ text }) => text),
    hasEnded: useTraining.getState().end !== 'paused',
  };
  return { documents, forWorker };
}

/** Gives the run to a new worker. Whatever goes wrong there, the last checkpoint stays. */
function work(from: Job | Blob, command: Command): Promise<void> {
  if (active) return active.done;
  const worker = new Connection<TrainingApi>(workerUrl);
  const { documents, forWorker } = surroundings();
  async function report(update: Update): Promise<void> {
    useTraining.setState(update);
    if (update.checkpoint) await save();
  }
  async function callWorker(): Promise<void> {
    const end = await worker.call((remote) => remote.work(from, command, forWorker, proxy(report)));
    if (end) useTraining.setState({ end });
    if (end && end !== 'paused') await save();
  }
  async function run(): Promise<void> {
    const work = command === 'show' ? callWorker() : withRunLock(useTraining.getState().key!, callWorker);
    await work.catch((error: unknown) => useTraining.setState({ error }));
    worker.end();
    removeEventListener('beforeunload', warnOfLoss);
    active = undefined;
    const { checkpoint, error, question } = useTraining.getState();
    if (checkpoint) useTraining.setState({ activity: undefined, secondsLeft: undefined });
    else useTraining.setState({ error, question }, true);
  }
  useTraining.setState({ activity: command, documents, error: undefined });
  if (command !== 'show') addEventListener('beforeunload', warnOfLoss);
  active = { worker, done: run() };
  return active.done;
}

function warnOfLoss(event: BeforeUnloadEvent): void {
  const { keep, state } = useStorage.getState();
  if (!keep || state === 'failed') event.preventDefault();
}

async function trainFrom(from: Job | Blob): Promise<void> {
  await work(from, 'train');
  const { end, error } = useTraining.getState();
  const { open } = usePanel.getState();
  if (open === 'train' || open === 'label' || (end === 'paused' && !error)) return;
  const t = useMessages.current();
  notify(end === 'finished' ? t.finished : t.interrupted, { label: t.show, run: () => openPanel('train') });
}

/** Resolves when the run ends or pauses. The run before it stays in storage. */
export async function startTraining(job: Omit<Job, 'renames'>): Promise<void> {
  await active?.done;
  useTraining.setState({ key: `training:${newId()}`, end: 'paused' }, true);
  return trainFrom({ ...job, renames: job.base ? useForm.getState().renames : {} });
}

/** Whether this tab may go on with the run that it shows. If another has taken it up, that is shown instead. */
async function isOurs(): Promise<boolean> {
  await followStoredRun();
  return !useTraining.getState().isElsewhere && useTraining.getState().end === 'paused';
}

export async function resumeTraining(): Promise<void> {
  if (await isOurs()) await trainFrom(useTraining.getState().checkpoint!);
}

export async function pauseTraining(): Promise<void> {
  if (!active) return;
  useTraining.setState({ activity: 'pause' });
  active.worker.call((remote) => remote.pause()).catch(() => {}); // `done` reports a crash
  await active.done;
}

/** Ends the run. The weights so far compete for best with those of the finished epochs. */
export async function stopTraining(): Promise<void> {
  await pauseTraining();
  if (await isOurs()) await work(useTraining.getState().checkpoint!, 'finish');
}

export async function discardRun(): Promise<void> {
  await pauseTraining();
  const { key } = useTraining.getState();
  useTraining.setState({}, true);
  if (key) keepRecord(key);
}

/** Lists the run's model and tags with it. Gives its id. */
export async function adoptTrained(): Promise<string> {
  const { trained, outline } = useTraining.getState();
  const modelId = await adoptModel(trained!.file, outline!.name);
  useTraining.setState({ modelId });
  return modelId;
}

/** The record of the run on show or, without one, the latest. */
function storedRun(): StoredRun | undefined {
  const { key } = useTraining.getState();
  return storedRuns().find((run) => run.key === (key ?? run.key));
}

/** Brings what this tab shows into step with storage, and with the tab that is training, if there is one. */
async function followStoredRun(): Promise<void> {
  const { key } = storedRun() ?? {};
  const isLocked = key !== undefined && (await isRunLocked(key));
  if (active || useTraining.getState().isElsewhere) return;
  const stored = storedRun();
  if (!stored) return useTraining.setState(({ error, question }) => ({ error, question }), true);
  if (isLocked) {
    useTraining.setState({ key, isElsewhere: true }, true);
    return void withRunLock(key, synchronise).then(() => {
      if (useTraining.getState().key !== key) return;
      useTraining.setState({ isElsewhere: false });
      return followStoredRun();
    });
  }
  if (stored.saved === shownSaved && useTraining.getState().checkpoint) return;
  shownSaved = stored.saved;
  useTraining.setState({ key: stored.key, checkpoint: stored.checkpoint, end: stored.end }, true);
  await work(stored.checkpoint, 'show');
}

let isFollowing = false;

/** Takes up the latest stored run, and from then on what other tabs do with it. */
export function followRuns(): void {
  if (!isFollowing) followRecords('training', () => void followStoredRun());
  isFollowing = true;
}
