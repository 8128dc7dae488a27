import { damaged, unreadable } from '../problems.ts';
import { type Dtype, type Tensor, tensorOf, WIDTHS } from '../tensor.ts';
import type { Contents } from './contents.ts';
import { alignInPlace, Cursor, textOf } from './cursor.ts';
import { unpack } from './objects.ts';
import { readPickle } from './pickle.ts';
import { Instance } from './python.ts';
import type { ZipEntry } from './zip.ts';

const DTYPES = new Map<string, Dtype>([
  ['DoubleStorage', 'F64'],
  ['FloatStorage', 'F32'],
  ['HalfStorage', 'F16'],
  ['BFloat16Storage', 'BF16'],
  ['LongStorage', 'I64'],
  ['IntStorage', 'I32'],
  ['ShortStorage', 'I16'],
  ['CharStorage', 'I8'],
  ['ByteStorage', 'U8'],
  ['UntypedStorage', 'U8'],
  ['BoolStorage', 'BOOL'],
]);

/** The bytes of the storage with this key. */
type Storages = (key: unknown) => Uint8Array | undefined;

/** `<top>/data.pkl`, with each storage in `<top>/data/<key>`. */
export function readTorchZip(entries: ZipEntry[], pickle: ZipEntry): Contents {
  const byName = new Map(entries.map((entry) => [entry.name.slice(pickle.name.indexOf('/') + 1), entry]));
  if (textOf(byName.get('byteorder')?.read() ?? new Uint8Array()) === 'big') throw unreadable('bigEndian');
  const root = readPickle(new Cursor(pickle.read()));
  return contentsOf('PyTorch', root, (key) =>
    typeof key === 'string' ? byName.get(`data/${key}`)?.read() : undefined,
  );
}

export function readTorchLegacy(bytes: Uint8Array): Contents {
  const { root, storages } = readLegacyStream(bytes);
  return contentsOf('PyTorch (legacy)', root, storages);
}

/** Pickles in a row: vocabularies, Paddle's arrays, or a model given to `pickle.dump`. */
export function readPickles(bytes: Uint8Array): Contents {
  const cursor = new Cursor(bytes);
  const roots = [readPickle(cursor)];
  while (!cursor.done && bytes[cursor.at]! > 32) roots.push(readPickle(cursor));
  const [first] = roots;
  const contents = contentsOf('pickle', roots.length > 1 ? roots : first, () => undefined);
  const paddle = first instanceof Map && first.has('StructuredToParameterName@@');
  return paddle ? { ...contents, format: 'Paddle', framework: 'paddle' } : contents;
}

/** Five pickles (magic, version, system, object, storage keys), then each storage's count and bytes. */
function readLegacyStream(bytes: Uint8Array): { root: unknown; storages: Storages } {
  const cursor = new Cursor(bytes);
  const dtypes = new Map<unknown, Dtype>();
  const [, , , root, keys] = Array.from({ length: 5 }, () =>
    readPickle(cursor, (id) => dtypes.set(id.args[2], dtypeOf(id))),
  );
  if (!Array.isArray(keys)) throw damaged('it does not list its storages');
  const storages = new Map<unknown, Uint8Array>();
  for (const key of keys) {
    storages.set(key, alignInPlace(cursor.take(cursor.uint(8) * WIDTHS[dtypes.get(key) ?? 'U8'])));
  }
  return { root, storages: (key) => storages.get(key) };
}

function contentsOf(format: string, root: unknown, storages: Storages): Contents {
  const nested = new Map<unknown, ReturnType<typeof readLegacyStream>>();

  function storageOf(value: unknown): { dtype: Dtype; bytes: Uint8Array } {
    let [id, lookUp] = [value, storages];
    if (id instanceof Instance && id.name === '_load_from_bytes' && id.args[0] instanceof Uint8Array) {
      const stream = nested.get(id.args[0]) ?? readLegacyStream(id.args[0]);
      nested.set(id.args[0], stream);
      [id, lookUp] = [stream.root, stream.storages];
    }
    const bytes = id instanceof Instance && lookUp(id.args[2]);
    if (!(id instanceof Instance) || !bytes) throw damaged("a tensor's storage is absent");
    const dtype = dtypeOf(id);
    const view = id.args[5]; // before PyTorch 0.4, (key, offset, size) into the storage
    return { dtype, bytes: Array.isArray(view) ? bytes.subarray(view[1] * WIDTHS[dtype]) : bytes };
  }

  function torchTensor(instance: Instance, name: string): Tensor | undefined {
    if (instance.type.startsWith('torch.') && instance.name === '_rebuild_qtensor')
      throw unreadable('quantised');
    const wrapped = /^torch\..*(_rebuild_parameter\w*|\.Parameter)$/.test(instance.type) && instance.args[0];
    const { type, args } = wrapped instanceof Instance ? wrapped : instance;
    if (!/^torch\._utils\._rebuild_tensor(_v2)?$/.test(type)) return undefined;
    const [storage, offset, shape, strides] = args;
    if (typeof offset !== 'number' || offset < 0 || !Array.isArray(shape) || !Array.isArray(strides)) {
      throw damaged(`"${name}" has no shape`);
    }
    const { dtype, bytes } = storageOf(storage);
    return tensorOf(name, dtype, shape, bytes.subarray(offset * WIDTHS[dtype]), strides);
  }

  return { format, framework: 'pytorch', ...unpack(root, torchTensor) };
}

function dtypeOf(id: Instance): Dtype {
  const type = id.args[1] instanceof Instance ? id.args[1].name : '';
  const dtype = DTYPES.get(type);
  if (!dtype) throw /^Q/.test(type) ? unreadable('quantised') : damaged(`"${type}" is no kind of storage`);
  return dtype;
}
