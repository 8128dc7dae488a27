import { FileError } from '../errors.ts';

export type SkippedPart =
  'images' | 'charts' | 'equations' | 'objects' | 'comments' | 'headers' | 'deletions' | 'scannedPages';

export interface Extracted {
  text: string;
  /** How many of each thing the text leaves out. */
  skipped: Partial<Record<SkippedPart, number>>;
}

/* eslint-disable no-control-regex */
const SIGNATURES = {
  pdf: /^\s*%PDF-/,
  zip: /^PK\x03\x04/,
  ole: /^\xd0\xcf\x11\xe0/,
  rtf: /^\{\\rtf/,
  image: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP)/s,
};

function signatureOf(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(head))?.[0];
}

/** Whether a file that starts with these bytes is a job for `extractText`, not plain text. */
export function isDocument(head: Uint8Array, name: string): boolean {
  return signatureOf(head) !== undefined || /\.(pdf|docx?|wps)$/i.test(name);
}

/** The text of a PDF or a Word file, whose parser loads on demand. Other documents get advice. */
export async function extractText(bytes: Uint8Array, name: string): Promise<Extracted> {
  const signature = signatureOf(bytes);
  if (signature === 'image') throw scanError(name);
  if (/\.(xlsx?|et|ods|numbers)$/i.test(name)) {
    throw new FileError(
      'spreadsheet',
      `${name} is a spreadsheet. Save the sheet as "CSV UTF-8" and open that`,
    );
  }
  if (signature === 'pdf' || (!signature && /\.pdf$/i.test(name))) {
    return (await import('./pdf.ts')).extractPdf(bytes, name);
  }
  if (/\.docx$/i.test(name) && signature === 'ole') {
    throw new FileError(
      'password',
      `${name} has a password, or is an old .doc file renamed. Save a copy as .docx without a password`,
    );
  }
  if (/\.docx$/i.test(name) || (signature === 'zip' && !/\.(odt|pptx|pages|epub|zip)$/i.test(name))) {
    return (await import('./docx.ts')).extractDocx(bytes, name);
  }
  throw new FileError(
    'unsupported',
    `${name} is in a format that cannot be read. Open it in Word or WPS, and save it as .docx or PDF`,
  );
}

export function scanError(name: string): FileError {
  return new FileError(
    'scan',
    `${name} has no text layer: it is a scan or a picture. Run OCR on it first, for example with OCRmyPDF or WPS`,
  );
}

const PART_NAMES: Record<SkippedPart, [one: string, many: string]> = {
  images: ['image', 'images'],
  charts: ['chart', 'charts'],
  equations: ['equation', 'equations'],
  objects: ['embedded object', 'embedded objects'],
  comments: ['comment', 'comments'],
  headers: ['page header or footer', 'page headers and footers'],
  deletions: ['tracked deletion', 'tracked deletions'],
  scannedPages: ['page with no text layer', 'pages with no text layer'],
};

/** "2 images, 1 comment" */
export function describeSkipped(skipped: Extracted['skipped']): string {
  return Object.entries(skipped)
    .map(([part, count]) => `${count} ${PART_NAMES[part as SkippedPart][count === 1 ? 0 : 1]}`)
    .join(', ');
}
