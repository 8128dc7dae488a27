import builds from 'virtual:kernels/inference';
import type { Model } from '../../model/model.ts';
import type { Backend, Emissions, Network } from '../backend.ts';
import { Chain } from './chain.ts';
import { decode, type Emitted } from './decoder.ts';
import { createEmitter } from './emitter.ts';
import { compile, type Program } from './kernels.ts';
import { disposable, Machine } from './machine.ts';
import { widestVector } from './padding.ts';

/** Enough for full tiles at any sentence length, and few enough to keep a worker responsive. */
const BATCH_POSITIONS = 4096;

export async function createWasmBackend(): Promise<Backend> {
  const program = await compile(builds);
  return {
    name: 'wasm',
    device: program.device,
    load: (model) => loadNetwork(program, model),
    train: async (model, state) => (await import('./training/index.ts')).createWasmTrainer(model, state),
    dispose() {},
  };
}

async function upload(program: Program, model: Model) {
  const machine = await Machine.start(program, widestVector(model));
  const chain = new Chain(machine, model.tags.length).setWeights(model.crf);
  return { machine, chain, emit: createEmitter(machine, model) };
}

async function loadNetwork(program: Program, model: Model): Promise<Network> {
  const { use, dispose } = disposable('network', await upload(program, model));
  const emitted = new WeakMap<Emissions, Emitted>();
  return {
    batchPositions: BATCH_POSITIONS,
    emit(batch) {
      const emissions: Emissions = { dispose: () => void emitted.delete(emissions) };
      emitted.set(emissions, { values: use().emit(batch), ranges: batch.ranges.slice() });
      return emissions;
    },
    async decode(emissions, wanted, { bias, crf } = {}) {
      const { machine, chain } = use();
      const source = emitted.get(emissions);
      if (!source) throw new Error('These emissions have been disposed, or belong to another network.');
      return machine.borrow(() =>
        decode(machine, crf ? new Chain(machine, chain.tags).setWeights(crf) : chain, source, wanted, bias),
      );
    },
    dispose,
  };
}
