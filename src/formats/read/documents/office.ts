import type { Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import { OTHER_SPREADSHEET } from '../kinds.ts';
import type { ReadContext } from '../options.ts';
import { readWorkbook, WORKBOOK } from '../table/xlsx.ts';
import { damagedPackage, openZip, type Zip } from '../zip.ts';
import { BODY, readDocx } from './docx.ts';

/** What a zip file is, by its parts. Other packages and archives are refused, with advice. */
export function kindOfPackage({ paths, file }: Zip): 'docx' | 'xlsx' {
  if (paths.some((path) => BODY.test(path))) return 'docx';
  if (paths.includes(WORKBOOK)) return 'xlsx';
  if (/\.(docx|xlsx)$/i.test(file)) throw damagedPackage(file, 'it has no main part');
  if (OTHER_SPREADSHEET.test(file)) throw problems.error('otherSpreadsheet', {}, { file });
  throw problems.error(
    /\.(odt|odp|pptx|pages|key|epub|ofd|wps)$/i.test(file) ? 'otherDocument' : 'archive',
    {},
    { file },
  );
}

export async function* readOfficePackage(bytes: Uint8Array, context: ReadContext): AsyncGenerator<Passage[]> {
  const zip = await openZip(bytes, context.file);
  yield* kindOfPackage(zip) === 'docx' ? readDocx(zip, context) : readWorkbook(zip, context);
}
