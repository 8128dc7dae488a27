import { messageOf } from '../../../errors.ts';
import { damagedPackage, type Zip } from '../../../formats/read/zip.ts';
import { writeZip } from '../../../formats/write/zip.ts';
import { problems } from '../../problems.ts';
import { percentDecoded } from '../escapes.ts';
import { childrenOf, formatXml, parseXml, type XmlElement } from './xml.ts';

/** A Word or Excel file's parts by path: the root element of each one in XML, and the bytes of the others. */
export type Parts = Map<string, XmlElement | Uint8Array>;

/** Parsed, it takes many times as much memory. */
const MAX_XML_BYTES = 25e6;

export const CONTENT_TYPES = '[Content_Types].xml';

export interface Relationship {
  element: XmlElement;
  /** The last word of its type, such as `image`. */
  type: string;
  /** The path of the part that it leads to; absent if it leads out of the package. */
  target?: string;
}

export async function readParts(zip: Zip): Promise<Parts> {
  const isXml = (path: string): boolean =>
    /\.(xml|rels|vml|psmdcp)$/i.test(path) && !/^customXml\/item/i.test(path);
  const parts: Parts = new Map();
  let xmlBytes = 0;
  for (const path of zip.paths) {
    const content = await zip.bytes(path);
    parts.set(path, content);
    if (!isXml(path)) continue;
    if ((xmlBytes += content.length) > MAX_XML_BYTES)
      throw problems.error('packageTooLarge', { megabytes: MAX_XML_BYTES / 1e6 }, { file: zip.file });
    try {
      // Excel leaves the line breaks in a form control's text unclosed.
      const xml = new TextDecoder().decode(content);
      parts.set(path, parseXml(path.endsWith('.vml') ? xml.replaceAll('<br>', '<br/>') : xml));
    } catch (error) {
      throw damagedPackage(zip.file, `${path}: ${messageOf(error)}`);
    }
  }
  return parts;
}

/** The same parts give the same bytes: the time of masking is not recorded. */
export function zipParts(parts: Parts): Promise<Uint8Array> {
  const bytesOf = (part: XmlElement | Uint8Array) =>
    part instanceof Uint8Array ? part : new TextEncoder().encode(formatXml(part));
  return writeZip(Array.from(parts, ([path, part]) => [path, bytesOf(part)]));
}

export function* xmlParts(parts: Parts): Generator<[path: string, root: XmlElement]> {
  for (const [path, part] of parts) if (!(part instanceof Uint8Array)) yield [path, part];
}

export function rootOf(parts: Parts, path: string | undefined): XmlElement | undefined {
  const part = parts.get(path ?? '');
  return part instanceof Uint8Array ? undefined : part;
}

/** The package's own relationships are those of the part ''. */
export const relationshipsPathOf = (path: string): string => path.replace(/[^/]*$/, '_rels/$&.rels');

export function relationshipsOf(parts: Parts, path: string): Relationship[] {
  const root = rootOf(parts, relationshipsPathOf(path));
  return (root ? childrenOf(root) : []).map((element) => {
    const { Type = '', Target = '', TargetMode } = element.attributes;
    const type = Type.slice(Type.lastIndexOf('/') + 1);
    if (TargetMode === 'External' || Target.startsWith('#')) return { element, type };
    const written = new URL(Target.replaceAll('\\', '/'), `package:/${path}`).pathname.slice(1);
    const spellings = [written, percentDecoded(written)];
    // Part names are compared without regard to case.
    const target =
      spellings.find((spelling) => parts.has(spelling)) ??
      [...parts.keys()].find((known) => known.toLowerCase() === spellings[1]!.toLowerCase());
    return { element, type, target: target ?? written };
  });
}

/** The document of a Word file, or the workbook of an Excel file. */
export function mainPathOf(parts: Parts): string | undefined {
  return relationshipsOf(parts, '').find(({ type }) => type === 'officeDocument')?.target;
}
