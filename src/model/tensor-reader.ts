import type { Ids } from './ids.ts';
import type { Matrix } from './matrix.ts';
import { modelProblems } from './problems.ts';
import { type StoredTensor, valuesOf } from './safetensors.ts';

/** A smaller tensor is copied, or a few biases would keep the whole of an int8 file in memory. */
const LEAST_SHARED_BYTES = 1 << 20;

/** Takes a model file's tensors by name, each once, checking its rank and type. */
export class TensorReader {
  private readonly unread: Map<string, StoredTensor>;

  constructor(tensors: ReadonlyMap<string, StoredTensor>) {
    this.unread = new Map(tensors);
  }

  has(name: string): boolean {
    return this.unread.has(name);
  }

  matrix(name: string): Matrix {
    const tensor = this.take(name, 2);
    return { rows: tensor.shape[0]!, cols: tensor.shape[1]!, data: this.weights(name, tensor) };
  }

  vector(name: string): Float32Array {
    return this.weights(name, this.take(name, 1));
  }

  ids(name: string, rank: 1 | 2 = 1): Ids {
    const tensor = this.take(name, rank);
    if (!/^[IU]/.test(tensor.dtype)) throw modelProblems.error('tensorType', { name, dtype: tensor.dtype });
    if (rank === 2 && tensor.shape[1] !== 2)
      throw modelProblems.error('tensorShape', { name, expected: ['n', 2], shape: tensor.shape });
    return new (/^.(8|16)$/.test(tensor.dtype) ? Uint16Array : Uint32Array)(valuesOf(tensor));
  }

  text(name: string): string {
    return new TextDecoder().decode(this.take(name, 1).bytes);
  }

  /** A tensor that nothing took would silently change what the model means. */
  finish(): void {
    for (const name of this.unread.keys()) throw modelProblems.error('strayTensor', { name });
  }

  private take(name: string, rank: 1 | 2): StoredTensor {
    const tensor = this.unread.get(name);
    if (!tensor) throw modelProblems.error('missingTensor', { name });
    if (tensor.shape.length !== rank) {
      const expected = rank === 1 ? ['n'] : ['m', 'n'];
      throw modelProblems.error('tensorShape', { name, expected, shape: tensor.shape });
    }
    this.unread.delete(name);
    return tensor;
  }

  private weights(name: string, tensor: StoredTensor): Float32Array {
    if (!/F|^I8$/.test(tensor.dtype)) throw modelProblems.error('tensorType', { name, dtype: tensor.dtype });
    const { buffer, byteOffset, length } = tensor.bytes;
    if (tensor.dtype === 'F32' && byteOffset % 4 === 0 && length >= LEAST_SHARED_BYTES)
      return new Float32Array(buffer, byteOffset, length / 4);
    const values = valuesOf(tensor);
    const data = values instanceof Float32Array ? values : new Float32Array(values);
    if (tensor.dtype !== 'I8') return data;

    const [rows = 0, cols = 1] = tensor.shape;
    const scale = this.vector(`${name}.scale`); // [rows]
    if (scale.length !== rows)
      throw modelProblems.error('tensorShape', {
        name: `${name}.scale`,
        expected: [rows],
        shape: [scale.length],
      });
    for (let row = 0, at = 0; row < rows; row++) {
      for (const end = at + cols; at < end; at++) data[at]! *= scale[row]!;
    }
    return data;
  }
}
