import { exposeApi } from '../../workers.ts';
import type { BackendName } from '../../backends/backend.ts';
import { browserGpu, createBackend } from '../../backends/select.ts';
import { survey, type Survey } from '../../benchmark/survey.ts';
import { readModel } from '../../model/file.ts';

const api = {
  async survey(name: BackendName, file: Uint8Array, report: (found: Partial<Survey>) => void): Promise<void> {
    const backend = await createBackend(name, browserGpu);
    await survey(backend, readModel(file), report).finally(() => backend.dispose());
  },
};

export type BenchmarkApi = typeof api;

exposeApi(api);
