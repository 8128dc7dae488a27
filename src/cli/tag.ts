import { type Command, Option } from 'commander';
import { tagsEveryWord } from '../crf/scheme.ts';
import { bestPathsOf } from '../document/best-paths.ts';
import type { Passage } from '../document/passage.ts';
import { tagPassages } from '../document/pipeline.ts';
import { createRecordJoiner, type TaggedPassage } from '../document/records.ts';
import { MAX_NBEST } from '../engine/explain.ts';
import { messageOf } from '../errors.ts';
import { optionsForModel } from '../formats/read/index.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../formats/write/index.ts';
import type { Writer } from '../formats/write/writer.ts';
import { STANDARD_INPUT, totalBytes } from './input.ts';
import { printMasked } from './mask.ts';
import { type InputFlags, readPath, withInputOptions } from './passages.ts';
import { diskSpool } from './spool.ts';
import { countUpTo, type Tagging, type TaggingFlags, withTagging, withTaggingOptions } from './tagging.ts';
import { forTerminal, print, textWriter, withProgress } from './terminal.ts';

interface Flags extends TaggingFlags, InputFlags {
  format?: ExportFormat | 'text' | 'masked';
  nbest?: number;
}

export function register(program: Command): void {
  const command = program
    .command('tag')
    .description('tag text, documents, tables or labelled files, or standard input')
    .argument('[file...]', 'the files; none or - for standard input');
  withInputOptions(withTaggingOptions(command))
    .addOption(
      new Option('--format <name>', 'the output; text on a terminal and jsonl elsewhere').choices([
        'text',
        ...Object.keys(EXPORT_FORMATS),
        'masked',
      ]),
    )
    .option('--nbest <n>', "also give each line's n best readings", countUpTo(MAX_NBEST))
    .action((files: string[], flags: Flags) => tag(files.length > 0 ? files : [STANDARD_INPUT], flags));
}

async function tag(paths: string[], flags: Flags): Promise<void> {
  const { format = process.stdout.isTTY ? 'text' : 'jsonl' } = flags;
  if (flags.nbest && format !== 'jsonl' && format !== 'text')
    throw new Error(`--nbest needs --format jsonl or text, not ${format}`);
  const total = await totalBytes(paths);
  // A filter stays stateless, even where its wrapped lines are joined.
  if (flags.joinLines && paths.includes(STANDARD_INPUT)) flags = { document: false, ...flags };
  await withTagging(flags, paths, async (tagging) => {
    if (format === 'masked') return printMasked(paths, flags, tagging);
    const writer = writerFor(tagging, format, paths.length > 1);
    const join = createRecordJoiner({ joinLines: flags.joinLines, wholeLines: flags.nbest !== undefined });
    function* written(records: TaggedPassage[]): Generator<string> {
      for (const record of records) yield* writer.write(record);
    }
    async function printRecords(records: TaggedPassage[]): Promise<void> {
      if (!flags.nbest) return print(written(records));
      for (const record of records)
        await print(writer.write(await withBestPaths(record, flags.nbest, tagging)));
    }

    await print([writer.head ?? '']);
    await withProgress(total, async (onBytes) => {
      const passages = passagesIn(paths, flags, tagging, onBytes);
      for await (const batch of tagPassages(tagging.tagger, passages, tagging.options))
        await printRecords(batch.flatMap((passage) => join(passage)));
    });
    await printRecords(join());
    await print(writer.end?.() ?? []);
  });
}

async function* passagesIn(
  paths: string[],
  flags: Flags,
  { engine }: Tagging,
  onBytes: (count: number) => void,
): AsyncGenerator<Passage[]> {
  const reading: InputFlags = { ...flags, ...optionsForModel(engine.model), labels: 'ignored' };
  for (const path of paths) yield* readPath(path, reading, onBytes);
}

function writerFor(
  { engine: { model }, options: tagging }: Tagging,
  format: ExportFormat | 'text',
  severalFiles: boolean,
): Writer {
  const options = { ...tagging, model, severalFiles, spool: diskSpool() };
  if (format === 'text') return textWriter(options, tagsEveryWord(model.tags));
  const writer: Writer = EXPORT_FORMATS[format].create(options);
  return process.stdout.isTTY ? forTerminal(writer) : writer;
}

async function withBestPaths(
  record: TaggedPassage,
  count: number,
  { engine, options }: Tagging,
): Promise<Parameters<Writer['write']>[0]> {
  try {
    return { ...record, nbest: await bestPathsOf(engine, record, count, options) };
  } catch (cause) {
    throw new Error(`${record.origin.file}, line ${record.origin.line}: ${messageOf(cause)}`, { cause });
  }
}
