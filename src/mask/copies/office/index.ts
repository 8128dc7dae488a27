import { kindOfPackage } from '../../../formats/read/documents/office.ts';
import { openWorkbook } from '../../../formats/read/table/xlsx.ts';
import { damagedPackage, openZip } from '../../../formats/read/zip.ts';
import { problems } from '../../problems.ts';
import type { CopyOptions, Rewrite } from '../format.ts';
import type { ColumnChoice } from '../table.ts';
import { editCells } from './excel.ts';
import { fieldEditor } from './fields.ts';
import { mainPathOf, readParts, rootOf, xmlParts, zipParts } from './package.ts';
import { removeUnchecked } from './unchecked.ts';
import { editStory, WORD_STORIES } from './word.ts';
import type { XmlElement } from './xml.ts';

/** A Word or Excel file keeps its parts and their markup. Only their text changes. */
export function officeRewrite(bytes: Uint8Array, file: string, options: CopyOptions): Rewrite {
  return async (edit) => {
    const zip = await openZip(bytes, file);
    const kind = kindOfPackage(zip);
    const parts = await readParts(zip);
    const mainPath = mainPathOf(parts);
    const main = rootOf(parts, mainPath);
    if (!main) throw damagedPackage(file, 'it has no main part');
    const unchecked = removeUnchecked(parts, options.keepUnchecked ?? false);

    const done = new Set<XmlElement>();
    const columnsMet = new Set<ColumnChoice>();
    let cellChanges = new Map<string, string>();
    if (kind === 'xlsx') {
      const { shownNumber } = await openWorkbook(zip);
      cellChanges = editCells(parts, mainPath!, edit, {
        choices: options.columns,
        columnsMet,
        shownNumber,
        done,
      });
    } else {
      const others = [...xmlParts(parts)].map(([, root]) => root).filter((root) => root !== main);
      for (const root of [main, ...others]) {
        const story = WORD_STORIES.get(root.local);
        if (story) editStory(root, story, edit, done);
      }
    }
    const editFields = fieldEditor(edit, done, cellChanges);
    editFields(main);
    for (const [, root] of xmlParts(parts)) if (root !== main) editFields(root);

    const code = options.keepUnchecked ? 'uncheckedKept' : 'uncheckedRemoved';
    const notices = Object.values(unchecked).some(Boolean)
      ? [problems.notice(code, unchecked, { file })]
      : [];
    return { bytes: () => zipParts(parts), notices, columnsMet };
  };
}
