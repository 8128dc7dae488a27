import type { Remote } from 'comlink';
import { Connection } from '../engine/connection.ts';
import type { ReaderApi } from './open.worker.ts';
import workerUrl from './open.worker.ts?worker&url';

export type CallReader = <Result>(job: (reader: Remote<ReaderApi>) => Promise<Result>) => Promise<Result>;

/** Runs a job with a reader in a worker of its own, which ends with the job and takes its memory along. */
export async function withReader<Result>(job: (call: CallReader) => Promise<Result>): Promise<Result> {
  const worker = new Connection<ReaderApi>(workerUrl);
  return job((task) => worker.call(async (reader) => await task(reader))).finally(() => worker.end());
}
