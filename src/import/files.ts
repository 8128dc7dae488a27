import { isProblem, messageOf, type Problem, problemOf } from '../errors.ts';
import { decodeText } from '../formats/read/decode.ts';
import { LIMITS } from '../model/model.ts';
import type { Contents } from './containers/contents.ts';
import { readContainer } from './containers/index.ts';
import { hasRecurrentLayer } from './conventions/structure.ts';
import { damaged, importProblems } from './problems.ts';
import { tablesFromCorpus } from './vocabularies/corpus.ts';
import { type Table, tablesIn } from './vocabularies/table.ts';
import { readJson, tablesInText } from './vocabularies/text.ts';

export interface InputFile {
  /** With its folders, if it came in one. */
  name: string;
  size: number;
  /** The import owns these bytes, and may move them about. */
  read(onBytes?: (loaded: number) => void): Promise<Uint8Array>;
}

/** What was found in one file. */
export interface FileFindings {
  name: string;
  contents?: Contents;
  tables: Table[];
  config: ReadonlyMap<string, unknown>;
  text?: string;
  /** Why it could not be read. */
  failure?: Problem;
  /** Why it could not be read, where that is no surprise: it need not be text at all. */
  notText?: Problem;
}

const IRRELEVANT =
  /(^|\/)(\.git|\.idea|__MACOSX|__pycache__|node_modules)\/|(^|\/)(\.DS_Store|\._)|tfevents|\.(meta|pdopt|py[cd]|md|log|ipynb|png|jpe?g|gif|svg|pdf|docx?|xlsx?|html|xml|sh)$/i;
const COMPANION = /\.onnx[._]data$|\.data-\d+-of-\d+$/;
const MAX_TEXT_BYTES = 2 ** 27;
const MAX_NESTING = 2;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** One file of an import. Its container is read once; its text, again whenever the encoding changes. */
export class Source {
  readonly file: InputFile;
  /** How many archives it lay in. */
  readonly nesting: number;
  /** The files that it needed, such as the data of a TensorFlow index. */
  readonly companions: Source[] = [];
  #settled: boolean;
  #findings: FileFindings;
  #undecoded?: { bytes: Uint8Array; encoding?: string };
  #rebuilt?: Table[];

  constructor(file: InputFile, nesting = 0) {
    this.file = file;
    this.nesting = nesting;
    this.#findings = { name: file.name, tables: [], config: new Map() };
    this.#settled = IRRELEVANT.test(file.name) || COMPANION.test(file.name);
  }

  /** Reads the file, unless that is done. Gives the files inside an ordinary zip. */
  async open(others: readonly Source[], read: (file: InputFile) => Promise<Uint8Array>): Promise<Source[]> {
    if (this.#settled) return [];
    this.#settled = true;
    const { name } = this.file;
    const bytesOf = (file: InputFile): Promise<Uint8Array> =>
      file.size > LIMITS.fileBytes ? Promise.reject(importProblems.error('overLimit')) : read(file);
    const companion = async (wanted: string): Promise<Uint8Array> => {
      const beside = name.slice(0, -baseName(name).length) + baseName(wanted);
      const source =
        others.findLast(({ file }) => file.name === beside) ??
        others.findLast(({ file }) => baseName(file.name) === baseName(wanted));
      if (!source) throw importProblems.error('missingFile', { name: baseName(wanted) });
      this.companions.push(source);
      return bytesOf(source.file);
    };

    try {
      const bytes = await bytesOf(this.file);
      const found = await readContainer(baseName(name), bytes, companion);
      if (Array.isArray(found)) {
        if (this.nesting >= MAX_NESTING) return [];
        return found.map(
          (entry) => new Source({ ...entry, read: async () => entry.read() }, this.nesting + 1),
        );
      }
      if (found) this.#findings = findingsOf(name, found);
      else if (bytes.length === 0)
        this.#findings.notText = importProblems.notice('empty', {}, { file: name });
      else if (bytes.length <= MAX_TEXT_BYTES) this.#undecoded = { bytes };
    } catch (error) {
      // A companion that is absent or short may yet be replaced.
      const failure = problemOf(isProblem(error) ? error : damaged(messageOf(error)));
      if (failure.code === 'import.missingFile' || this.companions.length > 0) this.#settled = false;
      this.#findings.failure = failure;
    }
    return [];
  }

  get contents(): Contents | undefined {
    return this.#findings.contents;
  }

  get isNetwork(): boolean {
    return this.contents !== undefined && hasRecurrentLayer(this.contents);
  }

  /** Whether it failed in a way that no other file can mend. */
  get isBroken(): boolean {
    return this.#settled && this.#findings.failure !== undefined;
  }

  findings(encoding: string): FileFindings {
    const { name } = this.file;
    if (this.#undecoded && this.#undecoded.encoding !== encoding) {
      this.#undecoded.encoding = encoding;
      this.#rebuilt = undefined;
      this.#findings = readText(name, this.#undecoded.bytes, encoding);
    }
    return this.#findings;
  }

  /** Its text, if it has any. */
  get text(): string | undefined {
    return this.#findings.text;
  }

  /** The tables that it gives if it is a corpus. */
  rebuilt(): Table[] {
    const { text, name, tables } = this.#findings;
    try {
      return (this.#rebuilt ??= text && tables.length === 0 ? tablesFromCorpus(text, name) : []);
    } catch {
      return (this.#rebuilt = []); // it is no corpus
    }
  }
}

function findingsOf(name: string, contents: Contents): FileFindings {
  return { name, contents, ...tablesIn(contents.values, name) };
}

function readText(name: string, bytes: Uint8Array, encoding: string): FileFindings {
  const nothing = { name, tables: [], config: new Map() };
  let text: string;
  try {
    text = decodeText(bytes, name, encoding);
  } catch {
    return {
      ...nothing,
      notText: importProblems.notice('notText', { encoding: encoding.toUpperCase() }, { file: name }),
    };
  }
  const json = /^\s*[{[]/.test(text) ? readJson(text) : undefined;
  return json ? { ...findingsOf(name, json), text } : { ...nothing, text, tables: tablesInText(text, name) };
}
