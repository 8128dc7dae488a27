import { crc32c } from '../../crc.ts';
import { damaged, importProblems, truncated, unreadable } from '../problems.ts';
import { type Dtype, type Tensor, tensorOf } from '../tensor.ts';
import type { Companion, Contents } from './contents.ts';
import { Cursor, hasMagic, textOf } from './cursor.ts';
import { joinBytes, Message } from './protobuf.ts';

const DTYPES: Record<number, Dtype> = { 1: 'F32', 2: 'F64', 14: 'BF16', 19: 'F16' };
const FOOTER_BYTES = 48;
const MAX_KEY_BYTES = 4096;
const OBJECT_GRAPH = '_CHECKPOINTABLE_OBJECT_GRAPH';
const VALUE_SUFFIX = '/.ATTRIBUTES/VARIABLE_VALUE';

/** A tensor bundle: `index` is a table from name to {1 dtype, 2 shape, 3 shard, 4 offset, 5 size, 6 CRC}. */
export async function readBundle(index: Uint8Array, prefix: string, companion: Companion): Promise<Contents> {
  const entries = readTable(index);
  const shardCount = entries.get('')?.integer(1) ?? 0;
  if (shardCount < 1) throw damaged('its index has no header');
  const shards: Uint8Array[] = [];
  const digits = (n: number): string => String(n).padStart(5, '0');
  const shardName = (shard: number): string => `${prefix}.data-${digits(shard)}-of-${digits(shardCount)}`;
  while (shards.length < shardCount) shards.push(await companion(shardName(shards.length)));

  function bytesOf(entry: Message): Uint8Array {
    const [shard, from, to] = [entry.integer(3), entry.integer(4), entry.integer(4) + entry.integer(5)];
    if (!shards[shard] || from < 0 || to < from) throw damaged('a tensor lies outside its data');
    if (to <= shards[shard].length) return shards[shard].subarray(from, to);
    throw importProblems.error('shortShard', { name: shardName(shard) });
  }

  const graph = entries.get(OBJECT_GRAPH);
  const variableNames = graph ? namesInGraph(bytesOf(graph)) : new Map<string, string>();
  const tensors: Tensor[] = [];
  const mismatched: Tensor[] = [];
  let unchecked = shards.reduce((total, shard) => total + shard.length, 0);
  for (const [key, entry] of entries) {
    const dtype = DTYPES[entry.integer(1)];
    if (!key || !dtype) continue;
    if (entry.has(7)) throw unreadable('partitioned');
    const bytes = bytesOf(entry);
    if ((unchecked -= bytes.length) < 0) throw damaged('its tensors overlap');

    // A SavedModel numbers some variables, whose own names are in the object graph.
    const name =
      (/variables\/\d+\/\.ATTR/.test(key) && variableNames.get(key)) || key.replace(VALUE_SUFFIX, '');
    const shape = entry
      .message(2)
      .messages(2)
      .map((dimension) => dimension.integer(1));
    const tensor = tensorOf(name, dtype, shape, bytes);
    tensors.push(tensor);
    if (!matchesChecksum(bytes, entry)) mismatched.push(tensor);
  }

  // Another save of the same graph differs in every matrix, and still runs. Damage spares some, or leaves zeros.
  const matrices = tensors.filter(({ shape }) => shape.length === 2);
  const isAnotherSave = (): boolean =>
    matrices.every((matrix) => mismatched.includes(matrix) && !hasHole(matrix));
  if (mismatched[0] && !isAnotherSave()) throw importProblems.error('checksum', { name: mismatched[0].name });
  const warnings = mismatched[0] ? [importProblems.notice('otherSave', { name: shardName(0) })] : [];
  return { format: 'TensorFlow', framework: 'tensorflow', tensors, warnings };
}

/** Whether most of its weights are zero, as trained ones never are. */
function hasHole(matrix: Tensor): boolean {
  const values = matrix.values();
  return 2 * values.reduce((zeros, value) => zeros + Number(value === 0), 0) > values.length;
}

/** A LevelDB table: the footer points at an index block, whose values point at the data blocks. */
function readTable(bytes: Uint8Array): Map<string, Message> {
  if (!hasMagic(bytes, '\x57\xfb\x80\x8b\x24\x75\x47\xdb', bytes.length - 8)) throw truncated();
  const footer = new Cursor(bytes, bytes.length - FOOTER_BYTES);
  footer.varint(); // the meta-index's offset
  footer.varint(); // and size
  let unread = bytes.length;

  function* block(handle: Cursor): Generator<[string, Uint8Array]> {
    const cursor = new Cursor(bytes, handle.varint());
    const contents = cursor.take(handle.varint());
    if (cursor.uint(1) !== 0) throw unreadable('compressedIndex');
    if ((unread -= contents.length) < 0) throw damaged('its index blocks overlap');
    const restarts = new Cursor(contents, contents.length - 4).uint(4);
    const records = new Cursor(new Cursor(contents).take(contents.length - 4 * (restarts + 1)));
    for (let key: Uint8Array = new Uint8Array(); !records.done;) {
      const [shared, fresh, valueLength] = [records.varint(), records.varint(), records.varint()];
      key = joinBytes([key.subarray(0, shared), records.take(fresh)]);
      if (key.length > MAX_KEY_BYTES) throw damaged('a tensor name does not end');
      yield [textOf(key), records.take(valueLength)];
    }
  }

  const entries = new Map<string, Message>();
  for (const [, handle] of block(footer)) {
    for (const [key, value] of block(new Cursor(handle))) entries.set(key, new Message(value));
  }
  return entries;
}

function matchesChecksum(bytes: Uint8Array, entry: Message): boolean {
  const crc = crc32c(bytes);
  const masked = (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
  return !entry.has(6) || masked === new Cursor(entry.bytes(6)).uint(4);
}

/** Checkpoint key to variable name, from a scalar string tensor: its length, a checksum, then the graph. */
function namesInGraph(bytes: Uint8Array): Map<string, string> {
  const cursor = new Cursor(bytes);
  const length = cursor.varint();
  const attributes = new Message(cursor.skip(4).take(length)).messages(1).flatMap((node) => node.messages(2));
  return new Map(attributes.map((attribute) => [attribute.text(3), attribute.text(2)]));
}
