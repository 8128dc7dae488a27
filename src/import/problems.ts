import { type CodedError, defineProblems, type Wordings } from '../errors.ts';

/** What a network may hold that no backend runs. */
const UNSUPPORTED = {
  transformer: 'a BERT or Transformer encoder',
  attention: 'attention',
  layerNorm: 'LayerNorm',
  normalisation: 'a normalisation layer',
  convolution: 'a convolution',
  highway: 'a highway layer',
  peepholes: 'an LSTM with diagonal peepholes',
  projection: 'an LSTM with a projection',
  coupledCell: "TensorFlow's own coupled-gate cell",
  packedWeights: "cuDNN's packed weights",
  initialState: 'an initial state other than zero',
  computedWeights: 'a recurrent cell with computed weights',
  otherCell: 'a recurrent cell other than an LSTM or a GRU',
  mixedCells: 'recurrent layers with different kinds of gate',
  branching: 'a recurrent layer outside one simple stack',
  onlyBackward: 'a layer that only runs backward',
  sentenceOutput: 'one output for a whole sentence',
  otherInput: 'an input other than tokens and word boundaries',
  earlyDense: 'a dense layer ahead of a recurrent one',
  earlySoftmax: 'a softmax ahead of another layer',
  strayActivation: 'an activation with no dense layer of its own',
};
export type Unsupported = keyof typeof UNSUPPORTED;

/** What a container may use that its reader does not know. */
const UNREADABLE = {
  newerHdf5: 'a newer HDF5 format',
  compressedHdf5: 'chunked or compressed HDF5 datasets',
  bigEndian: 'big-endian numbers',
  pickleBuffers: 'out-of-band pickle buffers',
  quantised: 'quantised tensors',
  partitioned: 'partitioned variables',
  compressedIndex: 'a compressed index',
  zipEncryption: 'zip encryption',
  zipCompression: 'a zip compression method other than deflate',
};
export type Unreadable = keyof typeof UNREADABLE;

type Named = { name: string };

export const importWordings = {
  // Files
  empty: () => 'It is empty.',
  overLimit: () => 'It holds more than the limit of 1 GiB.',
  truncated: () => 'The file is truncated: it ends before its contents do. Copy or download it again.',
  damaged: ({ detail }: { detail: string }) => `The file is damaged: ${detail}.`,
  checksum: ({ name }: Named) =>
    `The file is damaged: "${name}" does not match its checksum. Copy or download it again.`,
  unreadable: ({ feature }: { feature: Unreadable }) =>
    `The file uses ${UNREADABLE[feature]}, which cannot be read.`,
  missingFile: ({ name }: Named) => `Its weights are in ${name}, which is missing.`,
  shortShard: ({ name }: Named) =>
    `${name} is truncated, or comes from another save: it is shorter than the index says.`,
  otherSave: ({ name }: Named) => `${name} comes from another save than its index.`,
  notText: ({ encoding }: { encoding: string }) =>
    `It is neither a known kind of checkpoint nor ${encoding} text. If it is text, set its encoding.`,
  alreadyOurs: () => 'It is a Zhuanming model already, and needs no import.',
  frozenGraph: () =>
    'It is a frozen TensorFlow graph, which is not read. Use the checkpoint that it was frozen from (.index with .data), or save its constants by name as .npz.',
  paddleVariable: () =>
    'It holds Paddle 1 variables, which are not read. Load them with paddle.static.load_program_state, and save the result with paddle.save as .pdparams.',
  mxnet: () =>
    'It holds MXNet parameters, which are not read. Load them with mxnet.nd.load, and save them by name as .npz.',
  deployed: ({ format }: { format: string }) =>
    `It is a ${format} model, which is not read. Use the checkpoint that it was converted from.`,
  archive: ({ format }: { format: string }) =>
    `It is a ${format} archive. Unpack it first, or pack its files as a zip.`,

  // The network
  noCheckpoint: () =>
    'The checkpoint is missing: no file holds weights from MindSpore, TensorFlow, PyTorch, Keras, Paddle, ONNX, NumPy or safetensors.',
  noIndex: ({ name }: Named) => `${name} is missing: it says where each tensor lies.`,
  noSuchCheckpoint: ({ name }: Named) => `There is no checkpoint "${name}" in the files.`,
  notRecurrent: () => 'It has no recurrent layer (LSTM or GRU), so it is not a tagger that Zhuanming runs.',
  tooManyTensors: () => 'It has too many tensors for a tagger.',
  unsupported: ({ name, feature }: Named & { feature: Unsupported }) =>
    `"${name}" implies ${UNSUPPORTED[feature]}, which Zhuanming does not run.`,
  unsupportedOption: ({ name, option }: Named & { option: string }) =>
    `"${name}" uses ${option}, which Zhuanming does not run.`,
  unknownLayer: ({ name, kind }: Named & { kind: string }) =>
    `The layer "${name}" (${kind}) is unknown. If it does not change the scores, import the weights alone, from save_weights.`,
  shape: ({ name, expected, actual }: Named & { expected: string; actual: string }) =>
    `"${name}": expected shape ${expected}, got ${actual}.`,
  noPartner: ({ name, partner }: Named & { partner: string }) => `"${name}" has no "${partner}" beside it.`,
  noEmbedding: ({ name, width }: Named & { width: number }) =>
    `"${name}" reads ${width} numbers a token, but no embedding has that width. If the embedding was saved apart, add its file.`,
  noDense: ({ width }: { width: number }) =>
    `No dense layers lead from the ${width} recurrent outputs to the tags.`,
  noCrf: () =>
    'The checkpoint has no CRF, so each token takes its own best tag. If the CRF was saved apart, add its file.',
  unusedTensor: ({ name, shape }: Named & { shape: number[] }) =>
    `The tensor "${name}" [${shape.join(', ')}] is not used.`,
  transitionsByShape: ({ name }: Named) => `"${name}" is taken as the transition matrix, by its shape alone.`,
  directionsByOrder: ({ first, second }: { first: string; second: string }) =>
    `"${first}" is taken to run forward and "${second}" backward.`,
  decoderLeftOut: ({ name }: Named) =>
    `The graph from "${name}" on is taken to be a decoder, and is left out.`,

  // Vocabulary, tags and settings
  noVocabulary: ({ rows, misfit }: { rows: number; misfit?: { name: string; ids: number } }) =>
    `The vocabulary is missing: the embedding has ${rows} rows${misfit ? `, which the ${misfit.ids} ids of ${misfit.name} do not fit` : ''}. Add it as a pickle, JSON or text, or add the training corpus.`,
  shortVocabulary: ({ name, ids, rows }: Named & { ids: number; rows: number }) =>
    `${name} has ${ids} ids for the embedding's ${rows} rows, so it may come from another run. Add the vocabulary that was saved with these weights.`,
  tokensPastRows: ({ count }: { count: number }) =>
    `${count} tokens lie past the embedding's last row, and count as unknown.`,
  noSuchTable: ({ name }: Named) => `There is no table "${name}" in the files.`,
  noSuchToken: ({ example }: { example: string }) => `The vocabulary has no token such as ${example}.`,
  noTags: ({ count, misfit }: { count: number; misfit?: { name: string; ids: number } }) =>
    `The tags are missing: the model scores ${count}${misfit ? `, but ${misfit.name} lists ${misfit.ids}` : ''}. Give their names in order, or add the file that holds them.`,
  repeatedTag: () => 'A tag is listed twice.',
  tagCount: ({ expected, actual }: { expected: number; actual: number }) =>
    `Expected ${expected} tags, got ${actual}.`,
  foreignCorpus: ({ name, f1 }: Named & { f1: number }) =>
    `With tables rebuilt from ${name}, in every usual order, the model tags that corpus with an F1 of ${f1} at best. Add the vocabulary and tags that were saved with these weights.`,
  activationCount: ({ expected, actual }: { expected: number; actual: number }) =>
    `Expected ${expected} dense activations, got ${actual}.`,
  badSetting: ({
    label,
    syntax,
    value,
  }: {
    label: { en: string; zh: string };
    syntax: string;
    value: string;
  }) => `${label.en}: expected ${syntax}, got "${value}".`,
  noLabels: () => 'It has no labelled spans.',
} satisfies Wordings;

export const importProblems = defineProblems('import', importWordings);

export const truncated = (): CodedError => importProblems.error('truncated');

export const damaged = (detail: string): CodedError => importProblems.error('damaged', { detail });

export const unreadable = (feature: Unreadable): CodedError =>
  importProblems.error('unreadable', { feature });

export const unsupported = (name: string, feature: Unsupported): CodedError =>
  importProblems.error('unsupported', { name, feature });
