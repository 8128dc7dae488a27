/** What a folder holds that its user does not see: hidden files, Office's locks and Windows' thumbnails. */
export const isClutter = (path: string): boolean =>
  /(^|\/)(\.|~\$|__MACOSX\/|(thumbs\.db|desktop\.ini)$)/i.test(path);

/**
 * The paths, with a number added where two would be the same on a disk that ignores case. A text file keeps its name
 * before a PDF's copy takes it.
 */
export function distinctPaths(
  wanted: readonly { stem: string; extension: string; isConverted: boolean }[],
): string[] {
  const paths: string[] = [];
  const taken = new Set<string>();
  const inTurn = [...wanted.entries()].sort(([, a], [, b]) => Number(a.isConverted) - Number(b.isConverted));
  for (const [index, { stem, extension }] of inTurn) {
    let path = stem + extension;
    for (let number = 2; taken.has(path.toLowerCase()); number++) path = `${stem} (${number})${extension}`;
    taken.add(path.toLowerCase());
    paths[index] = path;
  }
  return paths;
}
