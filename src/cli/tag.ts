import { type Command, InvalidArgumentError, Option } from 'commander';
import { INPUT_FORMATS, type InputFormat } from '../formats/read/formats.ts';
import { tagsEveryWord } from '../formats/labelled/labelled.ts';
import { parseOptionsFor } from '../formats/labelled/tokens.ts';
import { EXPORT_FORMATS, type ExportFormat } from '../formats/write/index.ts';
import { maskingCaveat } from '../formats/write/masked.ts';
import type { TaggedPassage, Writer } from '../formats/write/writer.ts';
import { tagTexts } from '../document/pipeline.ts';
import type { Engine } from '../engine/engine.ts';
import { MAX_NBEST } from '../engine/explain.ts';
import { messageOf } from '../errors.ts';
import { nameOf, STANDARD_INPUT, totalBytes } from './input.ts';
import { readPassages } from './passages.ts';
import { openEngine } from './platform.ts';
import { bestReadings } from './readings.ts';
import { type TaggingOptions, tagTextsOptions, withTaggingOptions } from './tagging.ts';
import { forTerminal, print, textWriter, warn, withProgress } from './terminal.ts';

interface Options extends TaggingOptions {
  format?: ExportFormat | 'text';
  input?: InputFormat;
  column?: string;
  nbest?: number;
}

export function register(program: Command): void {
  const command = program
    .command('tag')
    .description('tag text, Word, PDF, CSV or labelled files, or standard input')
    .argument('[file...]', 'the files; none or - for standard input');
  withTaggingOptions(command)
    .addOption(
      new Option('--format <name>', 'the output; text on a terminal and jsonl elsewhere').choices([
        'text',
        ...Object.keys(EXPORT_FORMATS),
      ]),
    )
    .addOption(
      new Option('--input <name>', 'how to read the input, whatever its name').choices(INPUT_FORMATS),
    )
    .option('--column <name|number>', 'the column of a CSV file that holds the text')
    .option('--nbest <n>', "also give each line's n best readings", parseNbest)
    .action((files: string[], options: Options) => tag(files.length > 0 ? files : [STANDARD_INPUT], options));
}

function parseNbest(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_NBEST) return Number(text);
  throw new InvalidArgumentError(`Expected 1 to ${MAX_NBEST}.`);
}

function writerFor({ model }: Engine, options: Options, severalFiles: boolean): Writer {
  const { format = process.stdout.isTTY ? 'text' : 'jsonl', nbest } = options;
  if (format === 'text') return textWriter({ model, severalFiles }, tagsEveryWord(model.tags));
  if (nbest && format !== 'jsonl') throw new Error(`--nbest needs --format jsonl or text, not ${format}`);
  if (format === 'masked') {
    if (tagsEveryWord(model.tags))
      throw new Error(`${model.name} tags every word. Mask with a model that finds names`);
    warn(maskingCaveat(model));
  }
  const writer: Writer = EXPORT_FORMATS[format].create({ model, severalFiles });
  return process.stdout.isTTY ? forTerminal(writer) : writer;
}

async function tag(paths: string[], options: Options): Promise<void> {
  const total = await totalBytes(paths);
  const tagging = await tagTextsOptions(options);
  const engine = await openEngine(options);
  try {
    const writer = writerFor(engine, options, paths.length > 1);
    const { separator } = parseOptionsFor(engine.model);
    await print([writer.head ?? '']);
    await withProgress(total, async (onBytes) => {
      for (const path of paths) {
        const file = nameOf(path);
        for await (const batch of readPassages(path, { ...options, separator, onBytes })) {
          const entities = await tagTexts(
            engine,
            batch.map(({ text }) => text),
            tagging,
          );
          const passages = batch.map(({ text, line }, i): TaggedPassage => ({
            text,
            entities: entities[i]!,
            file,
            line,
          }));
          if (!options.nbest) await print(passages.map(writer.write));
          else {
            for (const passage of passages) {
              const nbest = await bestReadings(engine, passage.text, options.nbest, tagging).catch(
                (cause) => {
                  throw new Error(`${file}, line ${passage.line}: ${messageOf(cause)}`, { cause });
                },
              );
              await print([writer.write({ ...passage, nbest })]);
            }
          }
        }
      }
    });
    await print(writer.end?.() ?? []);
  } finally {
    engine.dispose();
  }
}
