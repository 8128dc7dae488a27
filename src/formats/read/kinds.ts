import { problems } from '../problems.ts';

/* eslint-disable no-control-regex */
const SIGNATURES = {
  pdf: /^(\xef\xbb\xbf)?\s*%PDF-/,
  zip: /^PK\x03\x04/,
  gzip: /^\x1f\x8b/,
  ole: /^\xd0\xcf\x11\xe0/,
  rtf: /^\{\\rtf/,
  image: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftyp(hei|avif))/s,
  archive: /^(Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/,
  Arrow: /^(ARROW1\0|\xff\xff\xff\xff.{2}\0\0)/s,
  Parquet: /^PAR1[\0-\x1f]/,
  pickled: /^\x80[\x02-\x05][\x95c(\]}]/,
  SQLite: /^SQLite format 3\0/,
};

export const OTHER_SPREADSHEET = /\.(xls|xlsb|et|ods|numbers)$/i;

/** The container that a file is in, or nothing for text. Kinds that cannot be read are refused, with advice. */
export function kindOfBytes(head: Uint8Array, file: string): 'pdf' | 'zip' | 'gzip' | undefined {
  const start = String.fromCharCode(...head.subarray(0, 16));
  const kind = (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find((key) =>
    SIGNATURES[key].test(start),
  );
  switch (kind) {
    case 'image':
      throw problems.error('scan', {}, { file });
    case 'archive':
      throw problems.error('archive', {}, { file });
    case 'Arrow':
    case 'Parquet':
    case 'pickled':
    case 'SQLite':
      throw problems.error('dataset', { kind }, { file });
    case 'ole':
    case 'rtf':
      if (kind === 'ole' && /\.(docx|xlsx)$/i.test(file)) throw problems.error('passwordOrOld', {}, { file });
      throw problems.error(OTHER_SPREADSHEET.test(file) ? 'otherSpreadsheet' : 'otherDocument', {}, { file });
    case undefined:
      if (/\.spacy$/i.test(file)) throw problems.error('docBin', {}, { file });
      if (/\.mht(ml)?$/i.test(file)) throw problems.error('otherDocument', {}, { file });
      // Such a file is damaged, and its own parser says how.
      return /\.pdf$/i.test(file) ? 'pdf' : /\.(docx|xlsx)$/i.test(file) ? 'zip' : undefined;
    default:
      return kind;
  }
}
