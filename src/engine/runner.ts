import type {
  Backend,
  BackendName,
  Batch,
  DecodeOptions,
  Emissions,
  Network,
  Output,
  Outputs,
  Undisturbed,
} from '../backends/backend.ts';
import { runNetwork } from '../backends/probe.ts';
import { problems as backendProblems } from '../backends/problems.ts';
import {
  type BackendChoice,
  type BackendReason,
  type BackendStatus,
  createBackend,
  createDeviceRetry,
  type GpuSource,
  resolveBackend,
  WebGpuUnavailableError,
} from '../backends/select.ts';
import { type Problem, problemOf } from '../errors.ts';
import type { Model } from '../model/model.ts';
import { problems } from './problems.ts';
import { measureTuning, recallTuning, type Tuning, tuningKey, type TuningStore } from './tuning.ts';

export interface RunnerOptions {
  backend?: BackendChoice;
  gpu: GpuSource;
  /** Whether a `webgpu` that was asked for by name may also give way to the CPU when it cannot start. */
  lenient?: boolean;
  /** Called when the work leaves the GPU for the CPU: after a fault, or because the CPU measured faster. */
  onFallback?: (status: BackendStatus) => void;
  /** Without it, each runner measures its GPU anew. */
  tunings?: TuningStore;
}

interface Loaded {
  backend: Backend;
  network: Network;
  status: BackendStatus;
  /** Absent while a GPU is still to be measured. */
  tuned?: Promise<void>;
  /** Set once something else is being loaded in its place. */
  replaced?: Promise<void>;
}

/** Measuring waits for this long after the first result, which leaves a short job alone. */
const TUNING_DELAY_MS = 1000;

/** Keeps a model running: on the chosen backend, on a new device after a lost one, and on the CPU if the GPU fails. */
export class Runner {
  private readonly mayRetry = createDeviceRetry();
  private readonly running = new Set<Promise<unknown>>();
  private measuring: Promise<unknown> | undefined;
  private tuningTimer: ReturnType<typeof setTimeout> | undefined;
  private kept: { batch: Batch; emissions: Emissions } | undefined;
  private disposed = false;

  private constructor(
    private readonly model: Model,
    private readonly options: RunnerOptions,
    private loaded: Loaded,
  ) {}

  static async open(model: Model, options: RunnerOptions): Promise<Runner> {
    const { name, reason } = await resolveBackend(options.backend ?? 'auto', options.gpu);
    const loaded = await load(model, name, reason, options).catch((error: unknown) => {
      if (name !== 'webgpu' || (reason === 'chosen' && !options.lenient)) throw error;
      return loadAfterFault(model, error, options);
    });
    return new Runner(model, options, loaded);
  }

  get status(): BackendStatus {
    return this.loaded.status;
  }

  get batchPositions(): number {
    return this.loaded.network.batchPositions;
  }

  /** With `keep`, the batch's emissions stay on the device, and running it again only decodes. */
  async run<Wanted extends Output>(
    batch: Batch,
    wanted: readonly Wanted[],
    options: DecodeOptions & { keep?: boolean } = {},
  ): Promise<Pick<Outputs, Wanted>> {
    while (this.measuring ?? this.loaded.replaced) await (this.measuring ?? this.loaded.replaced);
    this.checkOpen();
    const { loaded } = this;
    const running = this.emitAndDecode(batch, wanted, options);
    this.running.add(running);
    try {
      const outputs = await running.finally(() => this.running.delete(running));
      if (!loaded.tuned) this.tuneSoon();
      return outputs;
    } catch (error) {
      this.checkOpen();
      if (loaded.status.name !== 'webgpu') throw error;
      await (loaded.replaced ??= this.recover(error));
      return this.run(batch, wanted, options);
    }
  }

  /** Measures a GPU now, unless that has been done. Batches go on running between its samples. */
  tune(): Promise<void> {
    // The default shapes work, and if it was the device that failed, the next batch finds out.
    return (this.loaded.tuned ??= this.measureAndSwitch(this.loaded).catch(() => {}));
  }

  dispose(): void {
    if (!this.disposed) this.unload();
    this.disposed = true;
  }

  private async emitAndDecode<Wanted extends Output>(
    batch: Batch,
    wanted: readonly Wanted[],
    options: DecodeOptions & { keep?: boolean },
  ): Promise<Pick<Outputs, Wanted>> {
    const { network } = this.loaded;
    if (options.keep) return network.decode(this.keptEmissions(batch), wanted, options);
    return runNetwork(network, batch, wanted, options);
  }

  private keptEmissions(batch: Batch): Emissions {
    if (this.kept?.batch !== batch) {
      const emissions = this.loaded.network.emit(batch);
      this.kept?.emissions.dispose();
      this.kept = { batch, emissions };
    }
    return this.kept.emissions;
  }

  private async recover(fault: unknown): Promise<void> {
    const { model, options } = this;
    const onCpu = (): Promise<Loaded> => loadAfterFault(model, fault, options);
    const { reason } = this.status;
    this.replace(
      await (this.mayRetry(fault) ? load(model, 'webgpu', reason, options).catch(onCpu) : onCpu()),
    );
  }

  private tuneSoon(): void {
    this.tuningTimer ??= setTimeout(() => void this.tune(), TUNING_DELAY_MS);
    (this.tuningTimer as { unref?(): void }).unref?.(); // Node need not stay for it
  }

  private async measureAndSwitch(loaded: Loaded): Promise<void> {
    const { model, options } = this;
    const undisturbed: Undisturbed = (measure) => this.undisturbed(loaded, measure);
    const { tuning, network } = await measureTuning(loaded.backend, model, undisturbed);
    await options.tunings?.set(tuningKey(loaded.backend.device, model), tuning).catch(() => {});
    const onCpu = await loadIfFaster(model, tuning, loaded.status.reason, options);
    await undisturbed(async () => {
      if (onCpu) return this.replace(onCpu);
      this.dropNetwork();
      loaded.network = network;
    });
  }

  /** Lets the batches that are running finish, and holds new ones back. */
  private async undisturbed<Result>(loaded: Loaded, measure: () => Promise<Result>): Promise<Result> {
    await new Promise((resolve) => setTimeout(resolve)); // lets in those that the last sample held back
    const measuring = Promise.allSettled(this.running).then(() => {
      if (this.disposed || loaded.replaced) throw new Error('The device is no longer in use.');
      return measure();
    });
    this.measuring = Promise.allSettled([measuring]).then(() => (this.measuring = undefined));
    return measuring;
  }

  private replace(replacement: Loaded): void {
    if (!this.disposed) this.unload();
    this.loaded = replacement;
    if (this.disposed) this.unload();
    else if (replacement.status.name !== 'webgpu') this.options.onFallback?.(replacement.status);
  }

  private dropNetwork(): void {
    this.kept?.emissions.dispose();
    this.kept = undefined;
    this.loaded.network.dispose();
  }

  private unload(): void {
    clearTimeout(this.tuningTimer);
    this.tuningTimer = undefined;
    this.dropNetwork();
    this.loaded.backend.dispose();
  }

  private checkOpen(): void {
    if (this.disposed) throw problems.error('disposed');
  }
}

async function load(
  model: Model,
  name: BackendName,
  reason: BackendReason,
  options: RunnerOptions,
): Promise<Loaded> {
  const backend = await createBackend(name, options.gpu);
  const status = { name, device: backend.device, reason };
  const tuned = Promise.resolve();
  try {
    if (!backend.tune) return { backend, status, tuned, network: await backend.load(model) };
    const tuning = await recallTuning(options.tunings, tuningKey(backend.device, model));
    const onCpu = tuning && (await loadIfFaster(model, tuning, reason, options));
    if (onCpu) {
      backend.dispose();
      return onCpu;
    }
    // A new driver may get wrong a shape that the old one won with.
    const network = tuning && (await backend.load(model, tuning.tiling).catch(() => undefined));
    return network
      ? { backend, status, tuned, network }
      : { backend, status, network: await backend.load(model) };
  } catch (error) {
    backend.dispose();
    throw error;
  }
}

/** The CPU, if it measured faster and the GPU was not asked for by name. */
async function loadIfFaster(
  model: Model,
  { speeds }: Tuning,
  reason: BackendReason,
  options: RunnerOptions,
): Promise<Loaded | undefined> {
  if (reason === 'chosen' || !(speeds.gpu < speeds.cpu)) return;
  return because(
    backendProblems.notice('slowerThanCpu', speeds),
    await load(model, 'wasm', 'slower', options),
  );
}

async function loadAfterFault(model: Model, cause: unknown, options: RunnerOptions): Promise<Loaded> {
  if (cause instanceof WebGpuUnavailableError) return load(model, 'wasm', cause.reason, options);
  return because(problemOf(cause), await load(model, 'wasm', 'fault', options));
}

function because(problem: Problem, loaded: Loaded): Loaded {
  return { ...loaded, status: { ...loaded.status, problem, fault: problem.message } };
}
