import { damaged } from '../problems.ts';
import type { Contents } from './contents.ts';
import { alignInPlace, Cursor } from './cursor.ts';
import { NdArray } from './ndarray.ts';
import { unpack } from './objects.ts';
import { readPickle } from './pickle.ts';
import type { ZipEntry } from './zip.ts';

export function readNpy(name: string, bytes: Uint8Array): Contents {
  return readNpz([{ name, read: () => bytes }]);
}

export function readNpz(entries: Pick<ZipEntry, 'name' | 'read'>[]): Contents {
  const arrays = new Map(entries.map((entry) => [entry.name.replace(/\.npy$/, ''), readArray(entry.read())]));
  return { format: 'NumPy', framework: 'arrays', ...unpack(arrays) };
}

/** Magic, version, a Python dict that describes the array, then its bytes or, for objects, a pickle. */
function readArray(bytes: Uint8Array): unknown {
  const cursor = new Cursor(bytes, 8);
  const header = cursor.text(cursor.uint(bytes[6] === 1 ? 2 : 4));
  const descr = /'descr': *'([^']*)'/.exec(header)?.[1];
  const shape = /'shape': *\(([^)]*)\)/.exec(header)?.[1];
  if (shape === undefined) throw damaged('an array has no shape');
  if (descr?.includes('O')) return readPickle(cursor);
  const lengths = (shape.match(/\d+/g) ?? []).map(Number);
  const data = alignInPlace(bytes.subarray(cursor.at));
  return new NdArray(descr ?? '', lengths, /'fortran_order': *True/.test(header), data);
}
