import { valuesOf } from '../../model/safetensors.ts';
import { damaged, unreadable } from '../problems.ts';
import { type Dtype, rowMajor, sizeOf, type Tensor, tensorOf, WIDTHS } from '../tensor.ts';
import { Cursor, textOf } from './cursor.ts';
import { Instance } from './python.ts';

/** A NumPy array, as a .npy file or a pickle holds it. */
export class NdArray {
  /** Such as `<f4`. */
  readonly descr: string;
  readonly shape: number[];
  readonly fortran: boolean;
  readonly data: Uint8Array | unknown[];

  constructor(descr: string, shape: number[], fortran: boolean, data: Uint8Array | unknown[]) {
    this.descr = descr;
    this.shape = shape;
    this.fortran = fortran;
    this.data = data;
  }

  /** The array that a pickled `_reconstruct`, `_frombuffer` or `scalar` call would give. */
  static unpickle(instance: Instance): NdArray | undefined {
    if (!instance.type.startsWith('numpy.')) return undefined;
    const [first, second, third, fourth] = instance.args;
    if (instance.name === 'scalar') return fromParts(first, [], false, second);
    if (instance.name === '_frombuffer') return fromParts(second, third, fourth === 'F', first);
    if (instance.name !== '_reconstruct' || !Array.isArray(instance.state)) return undefined;
    const [shape, dtype, fortran, data] = instance.state.slice(-4) as unknown[];
    return fromParts(dtype, shape, Boolean(fortran), data);
  }

  get #dtype(): Dtype | undefined {
    const [, order, kind = '', width] = /^(.)([fiub])(\d)$/.exec(this.descr) ?? [];
    if (order === '>') throw unreadable('bigEndian');
    const dtype = kind === 'b' ? 'BOOL' : `${kind.toUpperCase()}${8 * Number(width)}`;
    return dtype in WIDTHS ? (dtype as Dtype) : undefined;
  }

  /** Undefined unless it holds floats. */
  tensor(name: string): Tensor | undefined {
    const dtype = this.#dtype;
    if (!dtype?.startsWith('F') || Array.isArray(this.data)) return undefined;
    const strides = this.fortran ? rowMajor(this.shape.toReversed()).reverse() : undefined;
    return tensorOf(name, dtype, this.shape, this.data, strides);
  }

  /** The elements of a scalar or a vector: objects, numbers or strings. */
  elements(): unknown[] {
    if (Array.isArray(this.data)) return this.data;
    if (this.shape.length > 1) return [];
    const [dtype, size, cursor] = [this.#dtype, sizeOf(this.shape), new Cursor(this.data)];
    if (dtype) return Array.from(valuesOf({ dtype, shape: [], bytes: cursor.take(size * WIDTHS[dtype]) }));

    const [, kind, length] = /^.([US])([1-9]\d*)$/.exec(this.descr) ?? [];
    const strings: string[] = [];
    while (kind && strings.length < size) {
      const bytes = cursor.take(Number(length) * (kind === 'U' ? 4 : 1));
      strings.push((kind === 'U' ? utf32Text(bytes) : textOf(bytes)).split('\0')[0]!);
    }
    return strings;
  }
}

function fromParts(dtype: unknown, shape: unknown, fortran: boolean, data: unknown): NdArray {
  const contents = typeof data === 'string' ? new TextEncoder().encode(data) : data; // Python 2's bytes
  const holdsData = contents instanceof Uint8Array || Array.isArray(contents);
  if (!(dtype instanceof Instance) || !Array.isArray(shape) || !holdsData)
    throw damaged('an array is incomplete');
  const order: unknown = Array.isArray(dtype.state) ? dtype.state[1] : '<';
  return new NdArray(
    [order, dtype.args[0]].filter((part) => typeof part === 'string').join(''),
    shape,
    fortran,
    contents,
  );
}

function utf32Text(bytes: Uint8Array): string {
  const codes = new Uint32Array(new Uint8Array(bytes).buffer);
  if (codes.some((code) => code > 0x10ffff))
    throw damaged('an array of strings holds something that is not text');
  return Array.from(codes, (code) => String.fromCodePoint(code)).join('');
}
