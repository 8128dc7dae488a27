import { METADATA_KEY } from '../../model/description.ts';
import { readSafetensors } from '../../model/safetensors.ts';
import { importProblems } from '../problems.ts';
import { type Dtype, tensorOf } from '../tensor.ts';
import type { Contents } from './contents.ts';

/** A state dict saved as safetensors. */
export function readPlainSafetensors(bytes: Uint8Array): Contents {
  const { tensors, metadata } = readSafetensors(bytes);
  if (METADATA_KEY in metadata) throw importProblems.error('alreadyOurs');
  return {
    format: 'safetensors',
    framework: 'arrays',
    tensors: [...tensors].map(([name, { dtype, shape, bytes }]) =>
      tensorOf(name, dtype as Dtype, shape, bytes),
    ),
  };
}
