import { damaged, truncated, unreadable } from '../problems.ts';
import { type Dtype, sizeOf, type Tensor, tensorOf } from '../tensor.ts';
import { Cursor, hasMagic, textOf } from './cursor.ts';

/** Each float dataset under its path, and the text attributes of each group. */
export interface Hdf5 {
  datasets: Tensor[];
  attributes: Map<string, Map<string, string[]>>;
}

const MESSAGE = {
  dataspace: 1,
  linkInfo: 2,
  datatype: 3,
  layout: 8,
  attribute: 12,
  continuation: 16,
  symbolTable: 17,
};
const CLASS = { float: 1, string: 3, variableLength: 9 };
const FLOATS: Record<number, Dtype> = { 2: 'F16', 4: 'F32', 8: 'F64' };
const MAX_DEPTH = 32;

/**
 * The part of HDF5 that h5py writes by default, and so Keras: version 1 object headers, groups as symbol
 * tables, and unchunked datasets. No structure is visited twice, so a damaged file cannot loop.
 */
export function readHdf5(bytes: Uint8Array): Hdf5 {
  const at = (address: number): Cursor => new Cursor(bytes, address);
  const file: Hdf5 = { datasets: [], attributes: new Map() };
  const visited = new Set<number>();
  const heaps = new Map<number, Map<number, Uint8Array>>();

  function enter(address: number, signature = ''): Cursor {
    if (visited.has(address)) throw damaged('its HDF5 structure loops');
    if (!hasMagic(bytes, signature, address)) throw damaged(`an HDF5 ${signature} node is absent`);
    visited.add(address);
    return at(address + signature.length);
  }

  function messagesOf(address: number): { type: number; body: Cursor }[] {
    const header = enter(address);
    if (header.uint(1) !== 1) throw unreadable('newerHdf5');
    const size = header.skip(7).uint(4);
    const messages = [];
    const blocks = [new Cursor(header.skip(4).take(size))];
    for (const block of blocks) {
      while (!block.done) {
        const [type, length] = [block.uint(2), block.uint(2)];
        const body = new Cursor(block.skip(4).take(length));
        if (type === MESSAGE.continuation) blocks.push(new Cursor(enter(body.uint(8)).take(body.uint(8))));
        else messages.push({ type, body });
      }
    }
    return messages;
  }

  /** The (name, object header) pairs under a B-tree node. */
  function childrenOf(address: number, names: number): [string, number][] {
    const node = enter(address, 'TREE');
    const [level, count] = [node.skip(1).uint(1), node.uint(2)];
    node.skip(16); // siblings
    return Array.from({ length: count }, () => node.skip(8).uint(8)).flatMap((child) => {
      if (level > 0) return childrenOf(child, names);
      const symbols = enter(child, 'SNOD');
      return Array.from({ length: symbols.skip(2).uint(2) }, (): [string, number] => {
        const entry = new Cursor(symbols.take(40));
        return [textOf(at(names + entry.uint(8)).until(0)), entry.uint(8)];
      });
    });
  }

  function heapObject(address: number, index: number): Uint8Array {
    if (!heaps.has(address)) {
      const objects = new Map<number, Uint8Array>();
      const heap = new Cursor(at(address).take(enter(address, 'GCOL').skip(4).uint(8)), 16);
      for (let id; heap.at + 16 <= heap.bytes.length && (id = heap.uint(2)); heap.at = padded(heap.at)) {
        objects.set(id, heap.take(heap.skip(6).uint(8)));
      }
      heaps.set(address, objects);
    }
    return heaps.get(address)!.get(index) ?? new Uint8Array();
  }

  function readAttribute(body: Cursor): [string, string[]] {
    const version = body.uint(1);
    const sizes = [body.skip(1).uint(2), body.uint(2), body.uint(2)];
    body.skip(version === 3 ? 1 : 0);
    const [name, type, space] = sizes.map(
      (size) => new Cursor(body.take(version === 1 ? padded(size) : size)),
    );
    const { kind, width } = datatypeOf(type!);
    const count =
      (kind === CLASS.string || kind === CLASS.variableLength) && width ? sizeOf(shapeOf(space!)) : 0;
    const texts: string[] = [];
    while (texts.length < count) {
      const element = new Cursor(body.take(width));
      const text =
        kind === CLASS.string
          ? element.bytes
          : element.uint(4)
            ? heapObject(element.uint(8), element.uint(4))
            : undefined;
      texts.push(text ? textOf(text).split('\0')[0]! : '');
    }
    return [textOf(name!.until(0)), texts];
  }

  function visit(address: number, path: string[]): void {
    if (path.length > MAX_DEPTH) throw damaged('its groups nest too deeply');
    const messages = messagesOf(address);
    const find = (type: number): Cursor | undefined =>
      messages.find((message) => message.type === type)?.body;
    const [table, layout, type, space] = [
      MESSAGE.symbolTable,
      MESSAGE.layout,
      MESSAGE.datatype,
      MESSAGE.dataspace,
    ].map(find);
    if (find(MESSAGE.linkInfo)) throw unreadable('newerHdf5');

    if (table) {
      const attributes = messages.filter((message) => message.type === MESSAGE.attribute);
      file.attributes.set(path.join('/'), new Map(attributes.map(({ body }) => readAttribute(body))));
      const [tree, names] = [table.uint(8), enter(table.uint(8), 'HEAP').skip(20).uint(8)];
      for (const [name, child] of childrenOf(tree, names)) visit(child, [...path, name]);
    } else if (layout && type && space) {
      const { kind, width } = datatypeOf(type);
      const shape = shapeOf(space);
      if (kind !== CLASS.float || !FLOATS[width] || sizeOf(shape) === 0) return;
      const [version, storage] = [layout.uint(1), layout.uint(1)];
      if (version !== 3 || storage > 1) throw unreadable('compressedHdf5');
      const data = storage === 0 ? layout.take(layout.uint(2)) : at(layout.uint(8)).take(layout.uint(8));
      file.datasets.push(tensorOf(path.join('/'), FLOATS[width], shape, data));
    }
  }

  const version = at(8).uint(1);
  if (version > 1 || at(13).uint(2) !== 0x0808) throw unreadable('newerHdf5');
  const superblock = at(40 + 4 * version);
  if (superblock.uint(8) > bytes.length) throw truncated();
  visit(superblock.skip(16).uint(8), []);
  return file;
}

function datatypeOf(message: Cursor): { kind: number; width: number } {
  return { kind: message.uint(4) & 15, width: message.uint(4) };
}

function shapeOf(message: Cursor): number[] {
  const [version, rank] = [message.uint(1), message.uint(1)];
  message.skip(version === 1 ? 6 : 2);
  return Array.from({ length: rank }, () => message.uint(8));
}

function padded(size: number): number {
  return Math.ceil(size / 8) * 8;
}
