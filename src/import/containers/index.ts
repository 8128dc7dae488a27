import { isSafetensors } from '../../model/safetensors.ts';
import type { Companion, Contents } from './contents.ts';
import { hasMagic } from './cursor.ts';
import { refuseForeign } from './foreign.ts';
import type { ZipEntry } from './zip.ts';

/**
 * Reads a binary file, taking its format from its bytes since extensions mislead. Each reader loads on
 * first use. Gives the entries of an ordinary zip, and undefined for a file that is no known container.
 */
export async function readContainer(
  name: string,
  bytes: Uint8Array,
  companion: Companion,
): Promise<Contents | ZipEntry[] | undefined> {
  const starts = (magic: string): boolean => hasMagic(bytes, magic);
  if (starts('PK\x03\x04')) return readArchive(bytes);
  if (starts('\x89HDF')) return (await import('./keras.ts')).readKerasH5(bytes);
  if (starts('\x93NUMPY')) return (await import('./numpy.ts')).readNpy(name, bytes);
  if (starts('\x80\x02\x8a\x0a')) return (await import('./torch.ts')).readTorchLegacy(bytes);
  if (isSafetensors(bytes)) return (await import('./safetensors.ts')).readPlainSafetensors(bytes);
  if (isPickle(bytes)) return (await import('./torch.ts')).readPickles(bytes);
  if (hasMagic(bytes, '\x57\xfb\x80\x8b', bytes.length - 8) || (starts('\0\0') && name.endsWith('.index'))) {
    return (await import('./tensorflow.ts')).readBundle(bytes, name.replace(/\.index$/, ''), companion);
  }
  refuseForeign(bytes);
  if (isMindSpore(bytes)) return (await import('./mindspore.ts')).readMindSpore(bytes);
  if (isOnnx(bytes)) return (await import('./onnx.ts')).readOnnx(bytes, companion);
  return undefined;
}

async function readArchive(bytes: Uint8Array): Promise<Contents | ZipEntry[]> {
  const entries = (await import('./zip.ts')).readZip(bytes);
  const find = (pattern: RegExp): ZipEntry | undefined => entries.find(({ name }) => pattern.test(name));
  const pickle = find(/^[^/]+\/(\.data\/)?version$/) && find(/^[^/]+\/data\.pkl$/);
  if (pickle) return (await import('./torch.ts')).readTorchZip(entries, pickle);
  const weights = find(/^metadata\.json$/) && find(/^model\.weights\.h5$/);
  if (weights) return (await import('./keras.ts')).readKerasZip(entries, weights);
  if (entries.every(({ name }) => name.endsWith('.npy')))
    return (await import('./numpy.ts')).readNpz(entries);
  return entries;
}

function opening(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 400));
}

/** Protocols 2 to 5 announce themselves; 0 and 1 open with a dict, a list or a class. */
function isPickle(bytes: Uint8Array): boolean {
  if (bytes[0] === 0x80) return bytes[1]! >= 2 && bytes[1]! <= 5;
  return bytes.at(-1) === 0x2e && /^\(*(\([dl]p\d\r?\n|[}\]]q|c[\w.]+\n\w+\np\d\n)/.test(opening(bytes));
}

/** An entry that opens with its name, followed by a tensor with its type in words. */
function isMindSpore(bytes: Uint8Array): boolean {
  return (
    /^\n.{1,5}\n.*?(Float|U?Int|Bool|str)/s.test(opening(bytes)) && /[^\t-\r -\xff]/.test(opening(bytes))
  );
}

/** A model opens with its IR version, and then its producer, its opset or its graph. */
function isOnnx(bytes: Uint8Array): boolean {
  return (
    bytes[0] === 0x08 && bytes[1]! < 32 && [0x12, 0x1a, 0x22, 0x28, 0x32, 0x3a, 0x42].includes(bytes[2]!)
  );
}
