import { crc32 } from '../../crc.ts';
import { importProblems } from '../problems.ts';
import { type Dtype, tensorOf } from '../tensor.ts';
import type { Contents } from './contents.ts';
import { alignInPlace, hasMagic } from './cursor.ts';
import { joinBytes, Message } from './protobuf.ts';

const DTYPES = new Map<string, Dtype>([
  ['Float64', 'F64'],
  ['Float32', 'F32'],
  ['Float16', 'F16'],
  ['BFloat16', 'BF16'],
]);
const TRAILER = 'crc_num';
const TRAILER_BYTES = 17;

/** Repeated field 1, each {1 name, 2 tensor {1 dims, 2 type, 3 bytes}}; then perhaps a checksum. */
export function readMindSpore(file: Uint8Array): Contents {
  const checked = hasMagic(file, TRAILER, file.length - TRAILER_BYTES);
  const body = checked ? file.subarray(0, -TRAILER_BYTES) : file;
  const checksum = file.subarray(-4).reduce((sum, byte) => sum * 256 + byte, 0);
  if (checked && crc32(body) !== checksum) throw importProblems.error('checksum', { name: '.ckpt' });

  const slices = new Map<string, Message[]>(); // a large tensor is split over entries of one name
  for (const entry of new Message(body).messages(1)) {
    const name = entry.text(1);
    if (!slices.has(name)) slices.set(name, []);
    slices.get(name)!.push(entry.message(2));
  }

  const tensors = [...slices].flatMap(([name, parts]) => {
    const dtype = DTYPES.get(parts[0]!.text(2));
    if (!dtype) return [];
    const shape = parts[0]!.integers(1).filter((length) => length !== 0); // a scalar is written as [0]
    return tensorOf(name, dtype, shape, alignInPlace(joinBytes(parts.map((part) => part.bytes(3)))));
  });
  return { format: 'MindSpore', framework: 'mindspore', tensors };
}
