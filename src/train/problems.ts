import { defineProblems, type Wordings } from '../errors.ts';

export const count = (n: number, noun: string): string =>
  `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

const WORD2VEC =
  'Expected the word2vec text format in UTF-8: a token and its numbers on each line, between spaces.';

export const TRAIN_PROBLEMS = {
  nothingToLearn: () => 'The training text has no labelled spans, so there is nothing to learn.',
  emptyDev: () => 'The dev set has no sentences.',
  correctionsNeedModel: () =>
    'Corrections say nothing of the text around them, so they cannot train a model from scratch.',
  noTypesLeft: () => 'The labels name no type, so dropping the other types would leave none.',
  cannotDropTypes: ({ model }: { model: string }) =>
    `${model} tags every word, so none of its types can be dropped.`,
  notLstm: ({ model, cell }: { model: string; cell: string }) =>
    `Only LSTM models can be fine-tuned, and ${model} has a "${cell}" layer. Fine-tune another model, or train one from scratch.`,
  allForbidden: ({ model }: { model: string }) => `${model} forbids the tags that these labels need.`,
  tooManyTags: ({ types, tags, limit }: { types: number; tags: number; limit: number }) =>
    `The ${types} types in the labels need ${tags} tags, and a model has at most ${limit}. Merge some types.`,
  outOfRange: ({
    option,
    value,
    min,
    max,
    whole,
  }: {
    option: string;
    value: number;
    min: number;
    max: number;
    whole: boolean;
  }) =>
    `Cannot train with ${option} ${value}. Expected a ${whole ? 'whole ' : ''}number from ${min} to ${max}.`,
  embeddingWidth: ({ expected, actual }: { expected: number; actual: number }) =>
    `Expected embeddings of width ${expected}, but the file's are ${actual} wide.`,
  vectorNotNumbers: ({ token }: { token: string }) =>
    `the vector of "${token}" is not all numbers. ${WORD2VEC}`,
  vectorLength: ({ token, expected, actual }: { token: string; expected: number; actual: number }) =>
    `expected ${expected} numbers for "${token}", got ${actual}.`,
  noVectors: () => `it has no vector for a single Chinese character. ${WORD2VEC}`,
  notCheckpoint: () => 'This is not a training checkpoint.',
  newerCheckpoint: ({ version, newest }: { version: unknown; newest: number }) =>
    `The checkpoint has version ${version}, and this release reads up to version ${newest}.`,
  damagedCheckpoint: ({ part }: { part: string }) =>
    `The checkpoint is damaged: its "${part}" is missing or unusable.`,
  diverged: (_: { lowerRate: number }) => 'The loss diverged, so training stopped.',

  spansLeftOut: ({ spans }: { spans: number }) =>
    `Left out: ${count(spans, 'span')}, for overlapping another or being too long.`,
  sentencesLeftOut: ({ sentences, model }: { sentences: number; model: string }) =>
    `Left out: ${count(sentences, 'sentence')}, for needing a step that ${model} forbids.`,
  lookalike: ({
    type,
    oldType,
    model,
    matches,
    spans,
  }: {
    type: string;
    oldType: string;
    model: string;
    matches: number;
    spans: number;
  }) =>
    `${type} looks like ${oldType}: ${model} finds ${matches} of ${count(spans, 'such name')} as ${oldType}. The two would be learnt as rivals.`,
  noOtherText: ({ model }: { model: string }) =>
    `${model} has no bigram table to make text from, and there is no unlabelled text, so it is held to its old answers only in the labelled sentences.`,
  gpuFailed: ({ cause }: { cause: string }) => `Going on from the last checkpoint, on the CPU. ${cause}`,
} satisfies Wordings;

export const problems = defineProblems('train', TRAIN_PROBLEMS);
