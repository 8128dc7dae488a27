/** How a workbook's names and strings are spelt in its copy. Each gives one answer for one text. */
export interface Renaming {
  /** A string, or a column of a table. */
  text(text: string): string;
  sheet(name: string): string;
  /** A defined name, or a table's. */
  identifier(name: string): string;
}

const WORD = '[\\p{L}_\\\\][\\p{L}\\p{N}_.]*';
const TOKEN = new RegExp(
  [
    '"(?<string>[^"]*(?:""[^"]*)*)"',
    "'(?<book>\\[\\d+\\])?(?<quotedSheet>[^']*(?:''[^']*)*)'!",
    `(?<sheet>${WORD}(?::${WORD})?)!`,
    "\\[(?<column>(?:[^[\\]#'@]|'.)(?:[^[\\]']|'.)*)\\]",
    `(?<word>${WORD})(?<call>\\()?`,
    '(?<number>[\\d.]+)',
  ].join('|'),
  'gu',
);
const CELL_REFERENCE = /^[A-Z]{1,3}\d*$/;

/** A formula that means in the copy what it meant in the original. */
export function renameInFormula(formula: string, rename: Renaming): string {
  return formula.replace(TOKEN, (written, ...rest) => {
    const { string, book = '', quotedSheet, sheet, column, word, call, number } = rest.at(-1);
    const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
    if (string !== undefined) return quoted(rename.text(string.replaceAll('""', '"')));
    if (word) return call || CELL_REFERENCE.test(word) ? written : rename.identifier(word);
    if (number) {
      const masked = /^\d{11,}$/.test(number) ? rename.text(number) : number;
      return masked === number ? written : quoted(masked);
    }
    if (column) {
      const heading = column.replace(/'(.)/g, '$1');
      const masked = /^\d+$/.test(heading) ? heading : rename.text(heading);
      return masked === heading ? written : `[${masked.replace(/[[\]#']/g, "'$&")}]`;
    }
    const sheets: string = sheet ?? quotedSheet.replaceAll("''", "'");
    const masked = sheets.split(':').map(rename.sheet).join(':');
    return masked === sheets ? written : `'${book}${masked.replaceAll("'", "''")}'!`;
  });
}
