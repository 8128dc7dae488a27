import { SaxesParser } from 'saxes';
import { createDecoder } from './decode.ts';
import { checkRecordLength } from './limits.ts';
import { damagedPackage, type Zip } from './zip.ts';

export type Attributes = Record<string, string>;

/** Names come without their namespace's prefix. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_DEPTH = 1000;

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Shows a part of a package to a visitor, and pauses after each chunk so that the caller can take its results. */
export async function* streamXml(zip: Zip, path: string, visitor: XmlVisitor): AsyncGenerator<void> {
  const parser = new SaxesParser();
  let depth = 0;
  let bytesSinceTag = 0;
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new Error(`${path} nests more than ${MAX_DEPTH} elements`);
    bytesSinceTag = 0;
    const local: Attributes = {};
    for (const key in attributes) local[localName(key)] = attributes[key]!;
    visitor.open?.(localName(name), local);
  });
  parser.on('text', (text) => visitor.text?.(text));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('closetag', ({ name }) => (depth--, visitor.close?.(localName(name))));
  try {
    let decode: ReturnType<typeof createDecoder> | undefined;
    for await (const chunk of zip.chunks(path)) {
      checkRecordLength((bytesSinceTag += chunk.length), { file: zip.file });
      decode ??= createDecoder(chunk, zip.file, 'utf-8');
      parser.write(decode(chunk));
      yield;
    }
    parser.close();
  } catch (error) {
    throw damagedPackage(zip.file, error);
  }
}

export async function walkXml(zip: Zip, path: string, visitor: XmlVisitor): Promise<void> {
  const steps = streamXml(zip, path, visitor);
  while (!(await steps.next()).done);
}
