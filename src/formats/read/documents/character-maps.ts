const FOLDER = '../../../../node_modules/pdfjs-dist/cmaps/';

/** Adobe's CJK character maps as data URLs: part of our own build, in a browser and in Node alike. */
const MAPS = import.meta.glob<string>('../../../../node_modules/pdfjs-dist/cmaps/*.bcmap', {
  query: '?url&inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

export function characterMap(filename: string): Uint8Array {
  const url = MAPS[FOLDER + filename];
  if (!url) throw new Error(`There is no character map ${filename}`);
  return Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
}
