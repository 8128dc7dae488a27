import { type Command, InvalidArgumentError, Option } from 'commander';
import { decodeText } from '../formats/read/decode.ts';
import { parseDictionary } from '../formats/dictionary.ts';
import type { TaggingOptions as TagTextsOptions } from '../document/options.ts';
import type { TaggerOptions } from '../tagger.ts';
import { readWhole } from './input.ts';
import { warn } from './terminal.ts';

/** The options that `tag` and `eval` share. */
export interface TaggingOptions extends TaggerOptions {
  encoding?: string;
  dictionary?: string;
  split: boolean;
  joinLines?: boolean;
}

export function withTaggingOptions(command: Command): Command {
  return command
    .option('--model <name|file>', 'ner, words, or a model file', 'ner')
    .addOption(
      new Option('--backend <name>', 'where it runs')
        .choices(['auto', 'webgpu', 'wasm', 'reference'])
        .default('auto'),
    )
    .option(
      '--encoding <name>',
      "the input's encoding, if not UTF-8: gb18030, big5, utf-16le, …",
      parseEncoding,
    )
    .option('--dictionary <file>', 'names to force or forbid, in UTF-8')
    .option('--no-split', 'tag each line as one sequence, not sentence by sentence')
    .option('--join-lines', 'let a sentence run on over wrapped lines');
}

export function parseEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError(
      'Expected a name such as utf-8, gb18030, gbk, big5, utf-16le or utf-16be.',
    );
  }
}

/** A dictionary or a type map. These are UTF-8 whatever `--encoding` says of the input. */
export async function readSettings(path: string): Promise<string> {
  const bytes = await readWhole(path);
  try {
    return decodeText(bytes, path);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8: --encoding applies only to the input`);
  }
}

/** Reports each line of the dictionary that cannot be read, and goes on without it. */
export async function tagTextsOptions({
  dictionary,
  split,
  joinLines,
}: TaggingOptions): Promise<TagTextsOptions> {
  if (dictionary === undefined) return { split, joinLines };
  const { entries, problems } = parseDictionary(await readSettings(dictionary));
  for (const { line, cause } of problems) warn(`${dictionary}, line ${line} is skipped: ${cause}`);
  return { split, joinLines, dictionary: entries };
}
