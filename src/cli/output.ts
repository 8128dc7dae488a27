import { randomUUID } from 'node:crypto';
import { type BigIntStats, constants, fstatSync } from 'node:fs';
import { access, chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

type Piece = string | Uint8Array;

/** A file that a command may write. */
export interface Output {
  path: string;
  /** Replaces the file in one step: a failure, or a stop half-way, leaves the earlier file whole. */
  write(contents: Piece | Iterable<Piece> | AsyncIterable<Piece>): Promise<void>;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder is a file',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EFBIG: 'it is over the size that this system allows',
};

/** The files that a command reads. Every output comes from here, so that none can replace one of them. */
export class Inputs {
  private constructor(private readonly pathsByIdentity: Map<string, string>) {}

  /** `-` is standard input. Paths that name no file, such as `ner`, are passed over. */
  static async of(paths: Iterable<string | undefined>): Promise<Inputs> {
    const pathsByIdentity = new Map<string, string>();
    for (const path of paths) {
      if (path === undefined) continue;
      const stats = path === '-' ? fstatSync(0, { bigint: true }) : await statOf(path);
      if (stats?.isFile()) pathsByIdentity.set(identityOf(stats), path === '-' ? 'standard input' : path);
    }
    const inputs = new Inputs(pathsByIdentity);
    inputs.refuse('Standard output', fstatSync(1, { bigint: true }));
    return inputs;
  }

  /** Call it before the work starts, so that a refusal costs nothing. A `secret` is for its owner's eyes alone. */
  async output(path: string, { secret = false } = {}): Promise<Output> {
    const existing = await statOf(path);
    if (existing) this.refuse(path, existing);
    if (existing?.isDirectory()) throw new Error(`Cannot write ${path}: it is a folder.`);
    const explain = (cause: NodeJS.ErrnoException): never => {
      if (cause.syscall === undefined) throw cause; // from the contents, not from the disk
      throw new Error(`Cannot write ${path}: ${CAUSES[cause.code!] ?? cause.message}.`, { cause });
    };
    // A device or a pipe, such as /dev/null, must not be replaced by a file.
    if (existing && !existing.isFile())
      return { path, write: (contents) => writeFile(path, contents).catch(explain) };

    const target = existing ? await realpath(path) : path; // a link stays a link
    await access(dirname(target), constants.W_OK).catch(explain);
    if (existing) await access(target, constants.W_OK).catch(explain);
    const mode = secret ? 0o600 : existing && Number(existing.mode) & 0o777;
    return { path, write: (contents) => replace(target, contents, mode).catch(explain) };
  }

  private refuse(name: string, stats: BigIntStats): void {
    const input = this.pathsByIdentity.get(identityOf(stats));
    if (input === undefined) return;
    const clash = input === name ? 'is also an input' : `is the same file as the input ${input}`;
    throw new Error(`${name} ${clash}. Write to another file.`);
  }
}

async function replace(
  target: string,
  contents: Parameters<Output['write']>[0],
  mode?: number,
): Promise<void> {
  const draft = join(dirname(target), `.zhuanming-${randomUUID()}`);
  try {
    await writeFile(draft, contents, { flag: 'wx', flush: true, mode });
    if (mode !== undefined) await chmod(draft, mode); // past the umask
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

function statOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

/** The same for every link to a file, and every spelling of its path. */
function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}
