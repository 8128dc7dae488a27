import { flatWeights } from '../backends/training/parameters.ts';
import { readModel, writeModel } from '../model/file.ts';
import { readSafetensors, storedTensor, valuesOf, writeSafetensors } from '../model/safetensors.ts';
import { problems } from './problems.ts';
import { currentModel, type Run, type Sentences } from './run.ts';

const METADATA_KEY = 'zhuanming.checkpoint';
const VERSION = 2;

/** What version 1 lacks. It has no starting model either, so its runs end as they began, without a hold. */
const VERSION_1_DEFAULTS = {
  plan: { passes: 1, droppedTypes: [], lookalikes: [] },
  sentences: { unlabelled: [] },
};

/** A run's sentences and starting model never change, so they are encoded once. */
const constantParts = new WeakMap<Sentences, Record<string, Uint8Array>>();

/** One safetensors file that holds a whole run, its sentences too. docs/training.md lists the parts. */
export function writeCheckpoint(run: Run): Uint8Array<ArrayBuffer> {
  const { plan, progress, sentences, base, state, bestWeights } = run;
  if (!constantParts.has(sentences)) {
    constantParts.set(sentences, {
      sentences: new TextEncoder().encode(JSON.stringify(sentences)),
      ...(base && { base: writeModel(base) }),
    });
  }
  const parts = {
    model: writeModel(currentModel(run)),
    ...constantParts.get(sentences),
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

type Description = Pick<Run, 'plan' | 'progress'> & { version: unknown };

function parsePart<Part extends object>(part: string, json: string, keys: (keyof Part)[]): Part {
  try {
    const parsed = JSON.parse(json) as Part;
    if (keys.every((key) => key in parsed)) return parsed;
  } catch {
    // Refused below.
  }
  throw problems.error('damagedCheckpoint', { part });
}

export function readCheckpoint(bytes: Uint8Array): Run {
  const { tensors, metadata } = readSafetensors(bytes);
  const description = metadata[METADATA_KEY];
  if (!description) throw problems.error('notCheckpoint');
  const { version, plan, progress } = parsePart<Description>(METADATA_KEY, description, ['version']);
  if (version !== 1 && version !== VERSION)
    throw problems.error('newerCheckpoint', { version, newest: VERSION });
  if (!plan?.settings || !progress?.epochs) throw problems.error('damagedCheckpoint', { part: METADATA_KEY });
  const part = (name: string) => {
    if (!tensors.has(name)) throw problems.error('damagedCheckpoint', { part: name });
    return tensors.get(name)!;
  };
  const model = readModel(part('model').bytes);
  const weights = flatWeights(model);
  const vector = (name: string): Float32Array => {
    const values = new Float32Array(valuesOf(part(name)));
    if (values.length === weights.length && values.every(Number.isFinite)) return values;
    throw problems.error('damagedCheckpoint', { part: name });
  };
  const sentences = parsePart<Sentences>('sentences', new TextDecoder().decode(part('sentences').bytes), [
    'train',
    'dev',
  ]);
  return {
    plan: { ...VERSION_1_DEFAULTS.plan, ...plan },
    progress,
    model,
    base: tensors.has('base') ? readModel(part('base').bytes) : undefined,
    sentences: { ...VERSION_1_DEFAULTS.sentences, ...sentences },
    state: { weights, firstMoments: vector('firstMoments'), secondMoments: vector('secondMoments') },
    bestWeights: progress.bestEpoch === undefined ? undefined : vector('bestWeights'),
  };
}
