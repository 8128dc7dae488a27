import { openZip } from '../../formats/read/zip.ts';
import type { NameIndex } from '../../text/names.ts';
import { codePointSlicer } from '../../text/offsets.ts';
import { problems } from '../problems.ts';
import type { Section } from '../section.ts';
import type { CopyOptions } from './format.ts';
import { HEADER_CODE, isMachinery } from './office/fields.ts';
import { readParts, xmlParts } from './office/package.ts';
import { walk } from './office/xml.ts';
import { type OpenFile, openOriginal } from './open.ts';

export interface Search {
  names: NameIndex<unknown>;
  /** Blanks the placeholders out of a text. */
  withoutPlaceholders(text: string): string;
}

/** Reads a copy back, and throws if it holds one of the names. `file` is its original. */
export async function checkCopy(
  bytes: Uint8Array,
  file: string,
  { isTextCopy }: OpenFile,
  options: CopyOptions,
  { names, withoutPlaceholders }: Search,
): Promise<void> {
  function search(text: string, where: string, isTelling: (name: string) => boolean = () => true): void {
    const rest = withoutPlaceholders(text);
    const found = names.find(rest).map(({ start, end }) => codePointSlicer(rest)(start, end));
    const name = found.find(isTelling);
    if (name !== undefined) throw problems.error('survivor', { name, where }, { file });
  }
  if (names.size === 0) return;
  if (isTextCopy) return search(new TextDecoder().decode(bytes), '');

  let hasKeptCells = false;
  const copy = await openOriginal({ name: file, bytes }, options);
  await copy.rewrite(({ text, scrutiny }: Section) => {
    if (scrutiny === 'none') hasKeptCells = true;
    else search(text, '');
    return [];
  });
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b || bytes[2] !== 3) return;

  // That reading shares the writer's blind spots, so a package is also searched string by string. Markup is full of
  // short English words and numbers, and a run may end inside a word, so here those do not count.
  const isTelling = (name: string): boolean =>
    /^[^\0-\x7f].*[^\0-\x7f]$|@|\d{11}|^[A-Z][a-z]+ [A-Z][a-z]+$/s.test(name);
  const parts = await readParts(await openZip(bytes, file));
  for (const path of parts.keys()) search(path, path, isTelling);
  for (const [path, root] of xmlParts(parts)) {
    walk(root, (element, parent) => {
      if (hasKeptCells && (element.local === 'sheetData' || element.local === 'sst')) return false;
      for (const [attribute, value] of Object.entries(element.attributes))
        if (!isMachinery(element, parent, attribute)) search(value, path, isTelling);
      for (const child of element.children)
        if (typeof child === 'string' && !/^-?\d*\.\d+$/.test(child))
          search(
            /(Header|Footer)$/.test(element.local) ? child.replace(new RegExp(HEADER_CODE, 'g'), ' ') : child,
            path,
            isTelling,
          );
    });
  }
}
