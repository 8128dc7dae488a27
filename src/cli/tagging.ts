import { type Command, InvalidArgumentError, Option } from 'commander';
import { availableParallelism } from 'node:os';
import type { TaggingOptions } from '../document/options.ts';
import type { SentenceTagger } from '../document/pipeline.ts';
import type { Engine } from '../engine/engine.ts';
import { problemOf } from '../errors.ts';
import { parseDictionary } from '../formats/dictionary.ts';
import { readListFile } from '../formats/read/list-file.ts';
import type { TaggerOptions } from '../library/types.ts';
import { PATTERN_TYPES, type PatternType } from '../patterns/index.ts';
import { readWhole, STANDARD_INPUT } from './input.ts';
import { Inputs } from './output.ts';
import { openEngine } from './platform.ts';
import { warn } from './terminal.ts';
import { ThreadPool } from './threads.ts';

/** The flags of every command that tags. */
export interface TaggingFlags extends Omit<TaggingOptions, 'dictionary'>, Pick<TaggerOptions, 'backend'> {
  model: string;
  dictionary?: string;
  threads?: number;
}

const MAX_THREADS = 256;
const LISTED_PROBLEMS = 20;

/** The flags that say what finds the names, and where it runs. */
export function withModelOptions(command: Command): Command {
  return command
    .option('--model <name|file>', 'ner, words, or a model file', 'ner')
    .addOption(
      new Option('--backend <name>', 'where it runs')
        .choices(['auto', 'webgpu', 'wasm', 'reference'])
        .default('auto'),
    )
    .option('--dictionary <file>', 'names to force or forbid, in UTF-8')
    .option(
      '--threads <n>',
      'how many cores to use; all for files, and one for standard input',
      countUpTo(MAX_THREADS),
    );
}

export function withTaggingOptions(command: Command): Command {
  return withModelOptions(command)
    .option('--no-split', 'tag each line as one sequence, not sentence by sentence')
    .option('--join-lines', 'let a sentence run on over wrapped lines')
    .option(
      '--document',
      'let a name found in one sentence help find it in the others; on unless the model is imported',
    )
    .option('--no-document', 'tag each sentence alone')
    .option('--find <all|types>', `also find patterns: ${PATTERN_TYPES.join(',')}`, parseFind);
}

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected 1 to ${most}.`);
  };
}

function parseFind(text: string): TaggingOptions['find'] {
  const types = text.toUpperCase().split(/\s*[,，]\s*/) as PatternType[];
  if (text.toLowerCase() === 'all') return 'all';
  if (types.every((type) => PATTERN_TYPES.includes(type))) return types;
  throw new InvalidArgumentError(`Expected all, or some of ${PATTERN_TYPES.join(',')}.`);
}

/** A dictionary or a type map. These are UTF-8 whatever `--encoding` says of the input. */
export async function readSettings(path: string): Promise<string> {
  try {
    return await readListFile({ name: path, bytes: await readWhole(path) });
  } catch (error) {
    if (problemOf(error).code !== 'formats.notUtf8') throw error;
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8: --encoding applies only to the input`, {
      cause: error,
    });
  }
}

/** Reports each line that cannot be read, and goes on without it. */
async function readDictionary(path: string): Promise<TaggingOptions['dictionary']> {
  const { entries, problems, notices } = parseDictionary(await readSettings(path), path);
  for (const { message } of notices) warn(message);
  for (const { message } of problems.slice(0, LISTED_PROBLEMS)) warn(`Skipped ${message}`);
  if (problems.length > LISTED_PROBLEMS)
    warn(`Skipped ${problems.length - LISTED_PROBLEMS} more lines of ${path}`);
  if (entries.length === 0 && problems.length > 0) throw new Error(`${path} has no entry that can be read`);
  return entries;
}

export interface Tagging {
  engine: Engine;
  /** The engine, or the threads that share its work. */
  tagger: SentenceTagger;
  options: TaggingOptions;
}

/** Sets up what the flags ask for, to tag these files, and frees it when the job ends. */
export async function withTagging<Result>(
  flags: TaggingFlags,
  paths: readonly string[],
  job: (tagging: Tagging) => Promise<Result>,
): Promise<Result> {
  await Inputs.of([...paths, flags.model, flags.dictionary]);
  const { split, joinLines, document, find } = flags;
  const dictionary = flags.dictionary === undefined ? undefined : await readDictionary(flags.dictionary);
  const engine = await openEngine(flags);
  // A filter is one of many processes on its machine, as under Spark.
  const { threads = paths.includes(STANDARD_INPUT) ? 1 : availableParallelism() } = flags;
  const pool = threads > 1 && engine.backend.name !== 'webgpu' ? new ThreadPool(engine, threads) : undefined;
  try {
    return await job({
      engine,
      tagger: pool ?? engine,
      options: { split, joinLines, document, find, dictionary },
    });
  } finally {
    pool?.dispose();
    engine.dispose();
  }
}
