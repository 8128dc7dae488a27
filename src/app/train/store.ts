import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../errors.ts';
import { useSelection } from '../document/selection.ts';
import { activeDocument } from '../document/store.ts';
import { Connection } from '../engine/connection.ts';
import { useEngine } from '../engine/store.ts';
import { notify } from '../ui/alerts.ts';
import { openPanel, usePanel } from '../ui/panel.ts';
import { newId } from '../storage/ids.ts';
import { synchronise, useStorage } from '../storage/keeper.ts';
import { keepRecord } from '../storage/records.ts';
import { useMessages } from './messages.ts';
import type { Command, End, Job, Update } from './protocol.ts';
import { sampleOf } from './sources.ts';
import { latestRun, type RunKey } from './stored.ts';
import type { TrainingApi } from './train.worker.ts';
import workerUrl from './train.worker.ts?worker&url';

export interface TrainingState extends Update {
  /** The run's record in storage. Absent while there is no run. */
  key?: RunKey;
  /** What the worker is doing, if there is one. */
  activity?: Command | 'pause';
  /** How the run stands when nothing works on it. */
  end?: End;
  error?: string;
}

export const useTraining = create<TrainingState>(() => ({}));

let active: { worker: Connection<TrainingApi>; done: Promise<void> } | undefined;

function save(): Promise<void> {
  const { key, checkpoint, end = 'paused' } = useTraining.getState();
  if (key && checkpoint) keepRecord(key, { checkpoint, end, saved: Date.now() });
  return synchronise();
}

function sample(): string[] {
  const document = activeDocument();
  const { place } = useSelection.getState();
  return document ? sampleOf(document, place?.documentId === document.id ? place.start : 0) : [];
}

/** Gives the run to a new worker. Whatever goes wrong there, the last checkpoint stays. */
function work(from: Job | Blob, command: Command): Promise<void> {
  if (active) return active.done;
  const worker = new Connection<TrainingApi>(workerUrl);
  async function report(update: Update): Promise<void> {
    useTraining.setState(update);
    if (update.checkpoint && command !== 'show') await save();
  }
  async function run(): Promise<void> {
    const context = { choice: useEngine.getState().choice, sample: sample() };
    try {
      const end = await worker.call((remote) => remote.work(from, command, context, proxy(report)));
      if (end) useTraining.setState({ end });
      if (end && end !== 'paused') await save();
    } catch (error) {
      const { checkpoint } = useTraining.getState();
      useTraining.setState({ error: messageOf(error) });
      if (!checkpoint) useTraining.setState({ error: messageOf(error) }, true);
    }
    worker.end();
    removeEventListener('beforeunload', warnOfLoss);
    active = undefined;
    useTraining.setState({ activity: undefined, secondsLeft: undefined });
  }
  useTraining.setState({ activity: command, error: undefined });
  addEventListener('beforeunload', warnOfLoss);
  active = { worker, done: run() };
  return active.done;
}

async function trainFrom(from: Job | Blob): Promise<void> {
  await work(from, 'train');
  const { end, error } = useTraining.getState();
  if (usePanel.getState().open === 'train' || (end === 'paused' && !error)) return;
  const t = useMessages.current();
  notify(end === 'finished' ? t.finished : t.interrupted, { label: t.show, run: () => openPanel('train') });
}

export function startTraining(job: Job): Promise<void> {
  useTraining.setState({ key: `training:${newId()}`, end: 'paused' }, true);
  return trainFrom(job);
}

export const resumeTraining = (): Promise<void> => trainFrom(useTraining.getState().checkpoint!);

export async function pauseTraining(): Promise<void> {
  if (!active) return;
  useTraining.setState({ activity: 'pause' });
  active.worker.call((remote) => remote.pause()).catch(() => {}); // `done` reports a crash
  await active.done;
}

/** Ends the run. The weights so far compete for best with those of the finished epochs. */
export async function stopTraining(): Promise<void> {
  await pauseTraining();
  const { checkpoint, end } = useTraining.getState();
  if (checkpoint && end === 'paused') await work(checkpoint, 'finish');
}

export async function discardRun(): Promise<void> {
  await pauseTraining();
  const { key } = useTraining.getState();
  useTraining.setState({}, true);
  if (key) keepRecord(key);
}

/** Takes up the latest stored run, if there is one. */
export function restoreRun(): void {
  const stored = latestRun();
  if (!stored) return;
  const { key, checkpoint, end } = stored;
  useTraining.setState({ key, checkpoint, end }, true);
  void work(checkpoint, 'show');
}

function warnOfLoss(event: BeforeUnloadEvent): void {
  const { keep, state } = useStorage.getState();
  if (!keep || state === 'failed') event.preventDefault();
}
