import { type Command, InvalidArgumentError } from 'commander';
import { mkdir, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Passage } from '../document/passage.ts';
import type { Original } from '../mask/copies/open.ts';
import type { ColumnChoice } from '../mask/copies/table.ts';
import { type MaskedBatch, maskFiles, type MaskOptions } from '../mask/index.ts';
import { readKey, writeKey } from '../mask/key.ts';
import { isClutter } from '../mask/paths.ts';
import { OPTIONAL_TYPES } from '../mask/types.ts';
import { nameOf, readWhole, STANDARD_INPUT } from './input.ts';
import { Inputs } from './output.ts';
import { type InputFlags, parseEncoding, readPath } from './passages.ts';
import { withRemedy } from './remedies/index.ts';
import { type Tagging, type TaggingFlags, withModelOptions, withTagging } from './tagging.ts';
import { print, escapeControls, warn, withProgress } from './terminal.ts';

interface Flags extends TaggingFlags {
  output: string;
  mask?: string[];
  column?: ColumnChoice[];
  key?: string;
  keepUnchecked?: boolean;
  encoding?: string;
}

export function register(program: Command): void {
  const command = program
    .command('mask')
    .description('write a copy of each file, with placeholders for its names and identifiers')
    .argument('<file...>', 'Word, Excel, CSV, PDF and text files, or folders of them')
    .requiredOption('-o, --output <folder>', 'where the copies go')
    .option('--mask <types>', 'what to mask, as in PER,PHONE; all but DATE and MONEY by default', parseTypes)
    .option(
      '--column <name|number[=type|keep]>',
      "mask only this one of a table's columns; or mask it whole as a type; or keep it. Repeat it for several",
      parseColumn,
    )
    .option('--key <file.csv>', 'write the table of names and placeholders, or add to it; unmask reads it')
    .option('--keep-unchecked', 'keep pictures, embedded files and pivot tables, which cannot be checked')
    .option('--encoding <name>', "the text files' encoding, if not UTF-8: gb18030, big5, …", parseEncoding);
  withModelOptions(command).action((paths: string[], flags: Flags) => mask(paths, flags));
}

function parseTypes(list: string, earlier: string[] = []): string[] {
  const types = list.split(/[\s,，]+/).filter(Boolean);
  if (types.length === 0) throw new InvalidArgumentError('Expected types, as in PER,PHONE.');
  return [...earlier, ...types];
}

function parseColumn(text: string, earlier: ColumnChoice[] = []): ColumnChoice[] {
  const [, column = text, treatment = 'read'] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  return [...earlier, { column, treatment }];
}

function fail(problem: unknown): void {
  warn(withRemedy(problem));
  process.exitCode = 1;
}

async function mask(paths: string[], flags: Flags): Promise<void> {
  if (paths.includes(STANDARD_INPUT))
    throw new Error('mask needs files. For standard input, use tag --format masked.');
  const folder = await realLocation(flags.output);
  const keyPath = flags.key && (await realLocation(flags.key));
  if (keyPath && isInside(folder, keyPath))
    throw new Error(
      `The key would lie among the copies, and leave with them. Put it outside ${flags.output}.`,
    );
  if ((await stat(folder).catch(() => undefined))?.isFile())
    throw new Error(`${flags.output} is a file, not a folder.`);

  const files = (await Promise.all(paths.map((path) => filesAt(path, [folder, keyPath])))).flat();
  if (files.length === 0) throw new Error(`There are no files in ${paths.join(', ')}.`);
  const names = files.map(({ name }) => name);
  const inputs = await Inputs.of([...names, flags.model, flags.dictionary]);
  const keyFile = flags.key === undefined ? undefined : await inputs.output(flags.key, { secret: true });
  // An earlier key is the only way back from the copies that were made with it, so it is added to.
  const hasEarlierKey = keyPath && (await stat(keyPath).catch(() => undefined))?.size;
  const earlierKey = hasEarlierKey ? readKey(await readWhole(flags.key!), flags.key!) : undefined;

  const { encoding, column: columns, keepUnchecked, mask: types } = flags;
  const originals: Original[] = [];
  for (const file of files)
    await readWhole(file.name).then((bytes) => originals.push({ ...file, bytes, encoding }), fail);
  const batch = await withTagging(flags, names, (tagging) =>
    maskWithProgress(tagging, originals, { columns, keepUnchecked, types, earlierKey }),
  );

  const outputs = new Map<string, Awaited<ReturnType<Inputs['output']>>>();
  for (const path of batch.paths()) {
    await mkdir(dirname(join(flags.output, path)), { recursive: true });
    outputs.set(path, await inputs.output(join(flags.output, path)));
  }
  await keyFile?.write(writeKey(batch.key));
  let written = 0;
  for await (const copy of batch.copies()) {
    if ('failure' in copy) fail(copy.failure);
    else
      await outputs
        .get(copy.path)!
        .write(copy.bytes)
        .then(() => written++, fail);
  }
  if (written > 0)
    warnOfMisses(batch, `Wrote ${written} ${written > 1 ? 'copies' : 'copy'} in ${flags.output}. `);
}

/** A path without its links, whether it exists yet or not. */
async function realLocation(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    join(await realLocation(dirname(resolve(path))), basename(resolve(path))),
  );
}

const isInside = (folder: string, path: string): boolean => `${path}${sep}`.startsWith(join(folder, sep));

/** A file, or those below a folder, less any earlier copies and their key. */
async function filesAt(
  path: string,
  excluded: (string | undefined)[],
): Promise<{ name: string; path: string }[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory())
    return [{ name: path, path: basename(path) }];
  const root = await realpath(path);
  if (excluded.includes(root))
    throw new Error(`${path} holds the originals. Write the copies to another folder.`);
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !excluded.some((other) => other && isInside(root, other) && isInside(other, file)))
    .map((file) => relative(root, file))
    .sort()
    .map((file) => ({ name: join(path, file), path: file.replaceAll(sep, '/') }))
    .filter((file) => !isClutter(file.path));
}

async function maskWithProgress(
  { tagger, options }: Tagging,
  originals: Original[],
  more: MaskOptions,
): Promise<MaskedBatch> {
  const size = originals.reduce(
    (sum, original) => sum + ('bytes' in original ? original.bytes.length : 0),
    0,
  );
  let batch!: MaskedBatch;
  await withProgress(size || undefined, async (onBytes) => {
    let shown = 0;
    function onProgress({ done, total }: { done: number; total: number }): void {
      onBytes((size * done) / total - shown);
      shown = (size * done) / total;
    }
    batch = await maskFiles(tagger, originals, { dictionary: options.dictionary, ...more }, { onProgress });
  });
  for (const { notices } of batch.survey.files) for (const notice of notices) warn(withRemedy(notice));
  for (const failure of batch.survey.failures) fail(failure);
  return batch;
}

/** The near misses may be names, so they are shown to a person and kept out of logs. */
function warnOfMisses({ nearMisses }: MaskedBatch, opening = ''): void {
  warn(`${opening}A name can be missed, so read a copy before you share it. --dictionary adds names.`);
  const likeliest = nearMisses.slice(0, 12).map(({ text }) => text);
  if (process.stderr.isTTY && likeliest.length > 0)
    warn(`These stay, and may be names: ${likeliest.join(', ')}`);
}

/** `tag --format masked`: the text that `tag` reads, with a heading for each of several files. */
export async function printMasked(
  paths: string[],
  flags: TaggingFlags & InputFlags,
  tagging: Tagging,
): Promise<void> {
  const originals: Original[] = [];
  for (const path of paths) {
    const passages: Passage[] = [];
    try {
      for await (const batch of readPath(path, { ...flags, labels: 'ignored', joinLines: true }))
        for (const passage of batch) passages.push({ ...passage, lineEnd: passage.continues ? '' : '\n' });
      originals.push({ name: nameOf(path), path: basename(nameOf(path)), passages });
    } catch (error) {
      fail(error);
    }
  }
  let batch = await maskWithProgress(tagging, originals, {});
  const { find } = flags;
  const isWanted = (type: string): boolean =>
    !OPTIONAL_TYPES.includes(type) || find === 'all' || !!find?.includes(type as never);
  if (find) batch = batch.choose({ types: batch.types.filter(isWanted) });

  for await (const text of batch.texts()) await print([process.stdout.isTTY ? escapeControls(text) : text]);
  if (originals.length > 0) warnOfMisses(batch);
}
