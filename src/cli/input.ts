import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, normalize } from 'node:path';
import { pairSources, type Source } from '../formats/read/index.ts';
import { partnerPaths } from '../formats/read/labels/pairs.ts';

export const STANDARD_INPUT = '-';

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

/** The files' total size, if all have one. A missing file stops the run before any work is done. */
export async function totalBytes(paths: string[]): Promise<number | undefined> {
  let total = 0;
  for (const path of paths) {
    const stats = path === STANDARD_INPUT ? undefined : await stat(path).catch(explainMissing(path));
    if (stats?.isDirectory()) throw new Error(`${path} is a folder. Name its files, as in ${path}/*.txt`);
    total += stats?.isFile() ? stats.size : NaN;
  }
  return total || undefined;
}

export function readWhole(path: string): Promise<Uint8Array> {
  return readFile(path).catch(explainMissing(path));
}

function explainMissing(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw new Error(
      `Cannot read ${path}: ${error.code === 'ENOENT' ? 'there is no such file' : error.message}`,
    );
  };
}

/** A file, which is opened each time that it is read, or standard input. */
export function sourceOf(path: string, onBytes?: (count: number) => void): Source {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
        onBytes?.(chunk.length);
        yield chunk;
      }
    } catch (error) {
      explainMissing(path)(error as NodeJS.ErrnoException);
    }
  }
  return { name: nameOf(path), bytes: { [Symbol.asyncIterator]: chunks } };
}

/** What a folder of labelled files holds besides them: notes, and brat's settings. */
const NOT_DATA = /^(\.|readme|licen[cs]e)|\.(md|conf)$/i;

/** A folder's files, or a file with the one beside it that holds its text or its labels. */
async function filesAt(path: string, encoding?: string): Promise<string[]> {
  const stats = path === STANDARD_INPUT ? undefined : await stat(path).catch(explainMissing(path));
  if (!stats?.isFile() && !stats?.isDirectory()) return [path];
  const folder = stats.isFile() ? dirname(path) : path;
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = entries
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map(({ name }) => name)
    .sort();
  if (stats.isDirectory())
    return names.filter((name) => !NOT_DATA.test(name)).map((name) => join(path, name));

  for (const name of partnerPaths(basename(path)).filter((name) => names.includes(name))) {
    const pair = [path, join(folder, name)];
    const sources = pair.map((path) => sourceOf(path));
    if ((await pairSources(sources, encoding)).length === 1) return pair;
  }
  return [path];
}

/** The labelled files at these paths, with both halves of each pair. */
export async function labelledPaths(paths: string[], encoding?: string): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => filesAt(path, encoding)));
  const empty = paths.find((_, i) => found[i]!.length === 0);
  if (empty) throw new Error(`The folder ${empty} has no files`);
  return [...new Set(found.flat().map((path) => normalize(path)))];
}

export async function labelledSources(
  paths: string[],
  onBytes?: (count: number) => void,
  encoding?: string,
): Promise<Source[]> {
  return (await labelledPaths(paths, encoding)).map((path) => sourceOf(path, onBytes));
}
