import * as v from 'valibot';
import { type Description, FORMAT_VERSION, METADATA_KEY, parseDescription } from './description.ts';
import { type Ids, largestOf } from './ids.ts';
import { zeros } from './matrix.ts';
import { type Cell, type Channel, type Direction, LIMITS, type Model } from './model.ts';
import { modelProblems } from './problems.ts';
import {
  readSafetensors,
  type Safetensors,
  safetensorsParts,
  type StoredTensor,
  storedTensor,
  writeSafetensors,
} from './safetensors.ts';
import { storedWeights } from './quantise.ts';
import { TensorReader } from './tensor-reader.ts';
import { validateModel } from './validate.ts';
import { DIRECTION_NAMES, weightsOf } from './weights.ts';

/** Reads and validates a model file, as docs/model-file.md specifies it. Large f32 tensors share the bytes' memory. */
export function readModel(bytes: Uint8Array): Model {
  if (bytes.length > LIMITS.fileBytes) throw modelProblems.error('overLimit');
  const { tensors, metadata } = readSafetensors(bytes);
  const { name, card, text, inputs, recurrent, dense, tags } = parseDescription(metadata);
  const file = new TensorReader(tensors);
  const tagCount = Math.min(tags.length, LIMITS.tags); // validation names a count past the limit

  const model: Model = {
    name,
    card,
    tags,
    text: { ...text, folding: readFolding(file) },
    vocabulary: readVocabulary(file),
    inputs: inputs.map(({ kind }, i) => readChannel(file, kind, `inputs.${i}`)),
    recurrent: recurrent.map((layer, l) => ({
      ...layer,
      directions: DIRECTION_NAMES.map((direction) => `recurrent.${l}.${direction}`)
        .filter((prefix, d) => d === 0 || file.has(`${prefix}.input`) || file.has(`${prefix}.hidden`))
        .map((prefix) => readDirection(file, layer.cell, prefix)),
    })),
    dense: dense.map((layer, k) => ({
      ...layer,
      weight: file.matrix(`dense.${k}.weight`),
      bias: file.vector(`dense.${k}.bias`),
    })),
    crf: {
      transitions: file.has('crf.transitions') ? file.matrix('crf.transitions') : zeros(tagCount, tagCount),
      start: file.has('crf.start') ? file.vector('crf.start') : new Float32Array(tagCount),
      end: file.has('crf.end') ? file.vector('crf.end') : new Float32Array(tagCount),
    },
  };
  file.finish();
  validateModel(model);
  return model;
}

/** Reading the file gives the same model back, unless its large matrices are rounded to `int8`. */
export function writeModel(model: Model, { int8 = false } = {}): Uint8Array<ArrayBuffer> {
  return writeSafetensors(contentsOf(model, int8));
}

/** The same file in pieces that share the model's memory, for a Blob or a stream. */
export function modelParts(model: Model): Uint8Array[] {
  return safetensorsParts(contentsOf(model));
}

function contentsOf(model: Model, int8 = false): Safetensors {
  validateModel(model);
  const { folding, ...text } = model.text;
  const description: Description = {
    version: FORMAT_VERSION,
    name: model.name,
    card: model.card,
    text,
    inputs: model.inputs.map(({ kind }) => ({ kind })),
    recurrent: model.recurrent.map(({ cell, gateActivation }) => ({ cell, gateActivation })),
    dense: model.dense.map(({ activation }) => ({ activation })),
    tags: model.tags,
  };

  const tensors = new Map<string, StoredTensor>();
  const addIds = (name: string, ids: Ids, shape = [ids.length]): void => {
    const largest = largestOf(ids);
    if (largest <= 0xff) tensors.set(name, storedTensor('U8', shape, new Uint8Array(ids)));
    else if (largest <= 0xffff) tensors.set(name, storedTensor('U16', shape, new Uint16Array(ids)));
    else tensors.set(name, storedTensor('U32', shape, new Uint32Array(ids)));
  };
  const vocabulary = new TextEncoder().encode(JSON.stringify(Object.fromEntries(model.vocabulary)));
  tensors.set('vocabulary', storedTensor('U8', [vocabulary.length], vocabulary));
  if (folding.size > 0) addIds('folding', new Uint32Array([...folding].flat()), [folding.size, 2]);
  model.inputs.forEach((channel, i) => {
    if (channel.kind === 'bigram') addIds(`inputs.${i}.pairs`, channel.pairs, [channel.pairs.length / 2, 2]);
    if (channel.kind !== 'wordList') return;
    for (const table of ['words', 'lengths', 'groups'] as const)
      addIds(`inputs.${i}.${table}`, channel[table]);
  });
  for (const [name, tensor] of weightsOf(model).flatMap((weight) => storedWeights(weight, int8)))
    tensors.set(name, tensor);
  return { tensors, metadata: { [METADATA_KEY]: JSON.stringify(description) } };
}

function readFolding(file: TensorReader): Map<number, number> {
  const pairs = file.has('folding') ? file.ids('folding', 2) : new Uint32Array(); // [n, 2]
  if (pairs.some((code) => code > 0x10ffff))
    throw modelProblems.error('damaged', { detail: '"folding" holds a number that is no code point' });
  const folding = new Map<number, number>();
  for (let i = 0; i < pairs.length; i += 2) folding.set(pairs[i]!, pairs[i + 1]!);
  return folding;
}

function readVocabulary(file: TensorReader): Map<string, number> {
  // Not v.record, which drops tokens such as "constructor".
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson()), file.text('vocabulary'));
  const entries = success && output instanceof Object && !Array.isArray(output) && Object.entries(output);
  if (entries && entries.every(([, id]) => typeof id === 'number')) return new Map(entries);
  throw modelProblems.error('damaged', { detail: '"vocabulary" is not a JSON object from token to id' });
}

function readChannel(file: TensorReader, kind: Channel['kind'], prefix: string): Channel {
  const embedding = file.matrix(`${prefix}.embedding`);
  const ids = (table: string): Ids => file.ids(`${prefix}.${table}`);
  if (kind === 'bigram') return { kind, embedding, pairs: file.ids(`${prefix}.pairs`, 2) };
  if (kind === 'wordList')
    return { kind, embedding, words: ids('words'), lengths: ids('lengths'), groups: ids('groups') };
  return { kind, embedding };
}

function readDirection(file: TensorReader, cell: Cell, prefix: string): Direction {
  return {
    input: file.matrix(`${prefix}.input`),
    hidden: file.matrix(`${prefix}.hidden`),
    bias: file.vector(`${prefix}.bias`),
    ...(cell === 'gru' && { candidateBias: file.vector(`${prefix}.candidateBias`) }),
    ...(cell === 'coupledLstm' && { peephole: file.matrix(`${prefix}.peephole`) }),
  };
}
