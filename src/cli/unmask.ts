import type { Command } from 'commander';
import { readKey, unmasker } from '../mask/key.ts';
import { readWhole, STANDARD_INPUT } from './input.ts';
import { Inputs } from './output.ts';
import { readPath } from './passages.ts';
import { print, escapeControls } from './terminal.ts';

export function register(program: Command): void {
  program
    .command('unmask')
    .description('put the names back into a text that holds their placeholders')
    .argument('[file]', 'the text; none or - for standard input', STANDARD_INPUT)
    .requiredOption('--key <file.csv>', 'the key that mask wrote')
    .option(
      '--encoding <name>',
      "the key's encoding, if a spreadsheet has saved it in another: gb18030, big5, …",
    )
    .action(unmask);
}

async function unmask(path: string, flags: { key: string; encoding?: string }): Promise<void> {
  await Inputs.of([path, flags.key]);
  const restore = unmasker(readKey(await readWhole(flags.key), flags.key, flags.encoding));
  let line = '';
  for await (const passages of readPath(path, { input: 'text', labels: 'ignored', joinLines: true })) {
    const restored = passages.map(({ text, lineEnd, continues }) => {
      line += text + lineEnd;
      if (continues) return '';
      const whole = restore(line);
      line = '';
      return process.stdout.isTTY ? escapeControls(whole) : whole;
    });
    await print(restored);
  }
}
