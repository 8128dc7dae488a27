import { proxy } from 'comlink';
import { create } from 'zustand';
import { type BackendReason, browserGpu, resolveBackend } from '../../backends/select.ts';
import type { Survey } from '../../benchmark/survey.ts';
import { wordProblem } from '../problems/index.ts';
import { Connection } from '../engine/connection.ts';
import { currentModelBytes, useEngine } from '../engine/store.ts';
import type { BenchmarkApi } from './benchmark.worker.ts';
import workerUrl from './benchmark.worker.ts?worker&url';

export interface Column extends Partial<Survey> {
  name: 'wasm' | 'webgpu';
  error?: string;
}

export interface BenchmarkState {
  columns: Column[];
  /** What `auto` makes of this browser's GPU. */
  gpu?: BackendReason;
  modelName?: string;
  /** Present while a measurement runs. */
  worker?: Connection<BenchmarkApi>;
}

export const useBenchmark = create<BenchmarkState>(() => ({ columns: [] }));

/** Measures one backend after the other, in a worker of their own. */
export async function measure(): Promise<void> {
  const worker = new Connection<BenchmarkApi>(workerUrl);
  const update = (change: (state: BenchmarkState) => Partial<BenchmarkState>) =>
    useBenchmark.setState((state) => (state.worker === worker ? change(state) : state));
  useBenchmark.setState({ columns: [], worker }, true);

  const [file, { reason }] = await Promise.all([currentModelBytes(), resolveBackend('auto', browserGpu)]);
  const columns: Column[] = [{ name: 'wasm' }];
  if (reason === 'hardware' || reason === 'software-adapter') columns.push({ name: 'webgpu' });
  update(() => ({ columns, gpu: reason, modelName: useEngine.getState().model?.name }));
  for (const { name } of columns) {
    const report = (found: Partial<Column>) =>
      update((state) => ({
        columns: state.columns.map((column) => (column.name === name ? { ...column, ...found } : column)),
      }));
    await worker
      .call((remote) => remote.survey(name, file, proxy(report)))
      .catch((error: unknown) => report({ error: wordProblem(error) }));
  }
  if (useBenchmark.getState().worker === worker) stop();
}

/** The figures so far stay. */
export function stop(): void {
  useBenchmark.getState().worker?.end();
  useBenchmark.setState({ worker: undefined });
}
