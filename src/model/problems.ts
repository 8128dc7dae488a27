import { defineProblems, type Wordings } from '../errors.ts';

const COUNTED = {
  channels: 'input channels',
  recurrent: 'recurrent layers',
  dense: 'dense layers',
  tags: 'tags',
  padding: 'padded positions',
  directions: 'directions',
  units: 'units',
};
export type Counted = keyof typeof COUNTED;

const bytes = (count: number): string => count.toLocaleString('en');

export const modelWordings = {
  empty: () => 'The file is empty. Copy or download it again.',
  download: ({ url, cause }: { url: string; status?: number; cause: string }) =>
    `The model could not be downloaded from ${url}: ${cause}.`,
  overLimit: () => 'The file is over the limit of 1 GiB.',
  lfsPointer: () => 'It is a Git LFS pointer, not the file itself. Fetch the file with "git lfs pull".',
  webPage: () =>
    "It is a web page, not the file itself. Download the file again, from the page's download link.",
  notSafetensors: () =>
    'This is not a safetensors file. A checkpoint of another kind must be imported first.',
  truncated: ({ expected, actual }: { expected: number; actual: number }) =>
    `The file is truncated: it has ${bytes(actual)} of at least ${bytes(expected)} bytes. Copy or download it again.`,
  damaged: ({ detail }: { detail: string }) => `The file is damaged: ${detail}.`,
  checksum: () => 'The file is damaged: its contents do not match their checksum. Copy or download it again.',
  noDescription: () =>
    'This safetensors file has no "zhuanming" description. Import it with its vocabulary and tags.',
  newerVersion: ({ version, known }: { version: number; known: number }) =>
    `The model file is version ${version}, but this release reads up to version ${known}. Update Zhuanming.`,
  unknownFeature: ({ key }: { key: string }) => `"${key}" is not a feature that this release knows.`,
  badDescription: ({ detail }: { key?: string; detail: string }) =>
    `The model's description cannot be read: ${detail}.`,
  count: ({ what, count, most }: { what: Counted; count: number; most: number }) =>
    `Expected 1 to ${most} ${COUNTED[what]}, got ${count}.`,
  repeatedTag: ({ tag }: { tag: string }) => `The tag "${tag}" is listed twice.`,
  missingTensor: ({ name }: { name: string }) => `Tensor "${name}" is missing.`,
  strayTensor: ({ name }: { name: string }) => `Tensor "${name}" is not part of the described model.`,
  emptyTensor: ({ name }: { name: string }) => `Tensor "${name}" is empty.`,
  tensorType: ({ name, dtype }: { name: string; dtype: string }) =>
    `Tensor "${name}" cannot have the type ${dtype}.`,
  tensorShape: ({
    name,
    expected,
    shape,
  }: {
    name: string;
    expected: (number | string)[];
    shape: number[];
  }) => `Tensor "${name}": expected shape [${expected.join(', ')}], got [${shape.join(', ')}].`,
  tensorValue: ({ name, value, index }: { name: string; value: number; index: number }) =>
    `Tensor "${name}" holds ${value} at index ${index}: the file is damaged, or training diverged.`,
  missingRow: ({ name, rows, row, key }: { name: string; rows: number; row: number; key: string }) =>
    `Tensor "${name}" has ${rows} rows, but "${key}" needs row ${row}.`,
} satisfies Wordings;

export const modelProblems = defineProblems('model', modelWordings);
