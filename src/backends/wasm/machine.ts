import type { Matrix } from '../../model/matrix.ts';
import { problems } from '../problems.ts';
import type { Kernels, Program } from './kernels.ts';

const PAGE_BYTES = 65_536;
const CACHE_LINE_BYTES = 64;

/** Rows of f32 in a machine's memory. A stride of 0 repeats one row. */
export interface Block {
  address: number;
  stride: number; // bytes
}

/** The part of a block that starts at the given row and column. */
export function from({ address, stride }: Block, row: number, column = 0): Block {
  return { address: address + row * stride + column * 4, stride };
}

/** Kernels work on eight values at a time, so widths are padded with zeros. */
export function padded(width: number): number {
  return Math.ceil(width / 8) * 8;
}

/**
 * An instance of the kernels with its own memory, which goes when the machine does. The memory is a stack:
 * weights lie at the bottom, and each call borrows what it needs above them.
 */
export class Machine<K extends Kernels = Kernels> {
  readonly kernels: K;
  /** Rows of zeros, as wide as the widest layer's gates. */
  readonly zeros: Block;
  private readonly memory: WebAssembly.Memory;
  private top: number;

  static async start<K extends Kernels>(program: Program, widest: number): Promise<Machine<K>> {
    return new Machine<K>(await WebAssembly.instantiate(program.module), widest);
  }

  private constructor({ exports }: WebAssembly.Instance, widest: number) {
    this.kernels = exports as unknown as K;
    this.memory = exports.memory as WebAssembly.Memory;
    this.top = this.kernels.heapBase();
    this.zeros = { address: this.zeroed(1, widest).address, stride: 0 };
  }

  /** The address of uninitialised memory. Growing it detaches earlier views. */
  allocate(bytes: number): number {
    const address = Math.ceil(this.top / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    const missing = address + bytes - this.memory.buffer.byteLength;
    if (missing > 0) {
      try {
        this.memory.grow(Math.ceil(missing / PAGE_BYTES));
      } catch {
        throw problems.error('wasmOutOfMemory', { megabytes: Math.ceil((address + bytes) / 2 ** 20) });
      }
    }
    this.top = address + bytes;
    return address;
  }

  /** Runs `work`, then frees what it allocated. */
  borrow<Result>(work: () => Result): Result {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  block(rows: number, width: number): Block {
    return { address: this.allocate(rows * width * 4), stride: width * 4 };
  }

  zeroed(rows: number, width: number): Block {
    const block = this.block(rows, width);
    this.floats(block.address, rows * width).fill(0);
    return block;
  }

  /** Copies an array in, and gives its address. */
  upload(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength);
    this.bytes(address, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
    return address;
  }

  uploadMatrix({ cols, data }: Matrix): Block {
    return { address: this.upload(data), stride: cols * 4 };
  }

  copy(out: Block, source: Block, rows: number, width: number): void {
    this.kernels.copyRows(out.address, out.stride, source.address, source.stride, rows, width);
  }

  /** A new block with each row of `source` at the place that `indices`, u32 [rows], gives it. */
  reordered(source: Block, indices: number, rows: number, width: number): Block {
    const out = this.block(rows, width);
    this.kernels.scatterRows(out.address, out.stride, indices, source.address, source.stride, rows, width);
    return out;
  }

  /** A copy of the first `width` values of each row. */
  download(source: Block, rows: number, width: number): Float32Array {
    return this.borrow(() => {
      const dense = this.block(rows, width);
      this.copy(dense, source, rows, width);
      return this.floats(dense.address, rows * width).slice();
    });
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address, length);
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }

  doubles(address: number, length: number): Float64Array {
    return new Float64Array(this.memory.buffer, address, length);
  }
}

/** Holds the only reference to what owns a machine, so that disposing frees the memory even if the handle is kept. */
export function disposable<Owner>(name: string, owner: Owner | undefined): { use(): Owner; dispose(): void } {
  return {
    use() {
      if (!owner) throw new Error(`This ${name} has been disposed.`);
      return owner;
    },
    dispose() {
      owner = undefined;
    },
  };
}
