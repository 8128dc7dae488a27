import { readModel, writeModel } from '../model/file.ts';
import { readSafetensors, storedTensor, valuesOf, writeSafetensors } from '../model/safetensors.ts';
import { flatWeights } from '../backends/training/parameters.ts';
import { currentModel, type Run, type Sentences } from './run.ts';

const METADATA_KEY = 'zhuanming.checkpoint';
const VERSION = 1;

/** A run's sentences never change, so they are encoded once. */
const encoded = new WeakMap<Sentences, Uint8Array>();

/** One safetensors file that holds a whole run, its sentences too. docs/training.md lists the parts. */
export function writeCheckpoint(run: Run): Uint8Array<ArrayBuffer> {
  const { plan, progress, sentences, state, bestWeights } = run;
  if (!encoded.has(sentences)) encoded.set(sentences, new TextEncoder().encode(JSON.stringify(sentences)));
  const parts = {
    model: writeModel(currentModel(run)),
    sentences: encoded.get(sentences)!,
    firstMoments: state.firstMoments,
    secondMoments: state.secondMoments,
    ...(bestWeights && { bestWeights }),
  };
  const tensors = new Map(
    Object.entries(parts).map(([name, data]) => [
      name,
      storedTensor(data instanceof Float32Array ? 'F32' : 'U8', [data.length], data),
    ]),
  );
  const metadata = { [METADATA_KEY]: JSON.stringify({ version: VERSION, plan, progress }) };
  return writeSafetensors({ tensors, metadata });
}

export function readCheckpoint(bytes: Uint8Array): Run {
  const { tensors, metadata } = readSafetensors(bytes);
  const description = metadata[METADATA_KEY];
  if (!description) throw new Error('This is not a training checkpoint.');
  const { version, plan, progress } = JSON.parse(description) as Pick<Run, 'plan' | 'progress'> & {
    version: unknown;
  };
  if (version !== VERSION) {
    throw new Error(`The checkpoint has version ${version}, and this release reads version ${VERSION}.`);
  }
  const part = (name: string) => {
    if (!tensors.has(name)) throw new Error(`The checkpoint is damaged: it has no "${name}".`);
    return tensors.get(name)!;
  };
  const model = readModel(part('model').bytes);
  const weights = flatWeights(model);
  const vector = (name: string): Float32Array => {
    const values = new Float32Array(valuesOf(part(name)));
    if (values.length === weights.length && values.every(Number.isFinite)) return values;
    throw new Error(`The checkpoint is damaged: expected ${weights.length} finite numbers in "${name}".`);
  };
  return {
    plan,
    progress,
    model,
    sentences: JSON.parse(new TextDecoder().decode(part('sentences').bytes)) as Sentences,
    state: { weights, firstMoments: vector('firstMoments'), secondMoments: vector('secondMoments') },
    bestWeights: progress.bestEpoch === undefined ? undefined : vector('bestWeights'),
  };
}
