import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Spool } from '../formats/write/writer.ts';

const BLOCK_CHARACTERS = 1 << 20;

/** Keeps memory flat by moving full blocks to a temporary file. The file has no name, so it cannot be left behind. */
export function diskSpool(): Spool {
  let lines: string[] = [];
  let characters = 0;
  let file: number | undefined;
  const blockSizes: number[] = [];

  return {
    add(line) {
      lines.push(line);
      if ((characters += line.length) < BLOCK_CHARACTERS) return;
      const block = Buffer.from(lines.join('\n'));
      writeFileSync((file ??= openNameless()), block);
      blockSizes.push(block.length);
      [lines, characters] = [[], 0];
    },
    *drain() {
      let position = 0;
      for (const size of blockSizes.splice(0)) {
        const block = Buffer.alloc(size);
        position += readSync(file!, block, 0, size, position);
        yield* block.toString().split('\n');
      }
      if (file !== undefined) closeSync(file);
      [file, characters] = [undefined, 0];
      yield* lines.splice(0);
    },
  };
}

function openNameless(): number {
  const path = join(tmpdir(), `zhuanming-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
