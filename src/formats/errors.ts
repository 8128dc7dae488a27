/** Causes that an interface can explain in its own words, or offer a remedy for. */
export type FileProblem =
  'encoding' | 'column' | 'scan' | 'password' | 'spreadsheet' | 'unsupported' | 'malformed';

/** A file that cannot be read. The message names the file, the cause and, where it has one, the line. */
export class FileError extends Error {
  override name = 'FileError';
  constructor(
    readonly problem: FileProblem,
    message: string,
    /** What the user can choose from to mend it. */
    readonly choices: string[] = [],
  ) {
    super(message);
  }
}

/** A piece of the user's text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}
