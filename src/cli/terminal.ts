import { SingleBar } from 'cli-progress';
import { styleText } from 'node:util';
import { UNTYPED } from '../crf/scheme.ts';
import type { TaggedPassage } from '../document/records.ts';
import { segments, type Writer, type WriterOptions } from '../formats/write/writer.ts';

/** Control characters, and those that reorder text, are shown by their code and not obeyed. */
export function escapeControls(text: string): string {
  return text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}

/** A file format, safe to print on a terminal. */
export function forTerminal({ head = '', write, end }: Writer): Writer {
  function* escaped(pieces: Iterable<string>): Generator<string> {
    for (const piece of pieces) yield escapeControls(piece);
  }
  return {
    head: escapeControls(head),
    write: (record) => escaped(write(record)),
    end: () => escaped(end?.() ?? []),
  };
}

type Style = Parameters<typeof styleText>[0];

const NAME_COLOURS: [RegExp, Style][] = [
  [/^(per|nr$)/i, 'red'],
  [/^(loc|ns$)/i, 'green'],
  [/^(org|nt$)/i, 'blue'],
];

/** For people: `[北京 LOC]`, or `北京/ns` from a model that tags every word. NO_COLOR is respected. */
export function textWriter({ severalFiles }: WriterOptions, tagsEveryWord: boolean): Writer {
  const paint = (style: Style, text: string) =>
    styleText(style, escapeControls(text), { stream: process.stdout });
  function mark(text: string, type: string): string {
    const colour = NAME_COLOURS.find(([pattern]) => pattern.test(type))?.[1];
    if (!tagsEveryWord) return paint(colour ?? 'magenta', `[${text} ${type}]`);
    return `${escapeControls(text)}${type === UNTYPED ? '' : paint(colour ?? 'dim', `/${type}`)} `;
  }
  const show = (passage: TaggedPassage) =>
    Array.from(segments(passage), ({ text, entity }) =>
      entity ? mark(text, entity.type) : escapeControls(text),
    ).join('');

  return {
    write(passage) {
      const { origin, offset, continues } = passage;
      const place = severalFiles && !offset ? paint('dim', `${origin.file}:${origin.line}: `) : '';
      if (!passage.nbest || !passage.text.trim()) return [place, show(passage), continues ? '' : '\n'];
      const rows = passage.nbest.map(({ probability, entities }) => {
        const share = paint('dim', `${(probability * 100).toFixed(1).padStart(5)}%  `);
        return `${place}${share}${show({ ...passage, entities })}\n`;
      });
      return [...rows, '\n'];
    },
  };
}

export const BAR_STYLE = {
  barCompleteChar: '█',
  barIncompleteChar: '░',
  barsize: 24,
  linewrap: true,
  clearOnComplete: true,
  forceRedraw: true,
};

let bar: SingleBar | undefined;

function clearBar(): void {
  if (bar) process.stderr.write('\r\x1b[K');
}

/** Runs a job under a progress bar, on a terminal. `total` is the bytes that it will read, if known. */
export async function withProgress(
  total: number | undefined,
  job: (onBytes: (count: number) => void) => Promise<void>,
): Promise<void> {
  // With text coming from a pipe or the keyboard, results on the terminal are progress enough.
  if (process.stderr.isTTY && (total !== undefined || !process.stdout.isTTY)) {
    bar = new SingleBar({
      format: total ? '{bar} {percentage}% · {value} of {total} MB · {eta_formatted} left' : '{value} MB',
      formatValue: (value, _, kind) => (kind === 'percentage' ? `${value}` : (value / 1e6).toFixed(1)),
      ...BAR_STYLE,
    });
    bar.start(total ?? Number.MAX_SAFE_INTEGER, 0);
  }
  try {
    await job((count) => bar?.increment(count));
  } finally {
    bar?.stop();
    bar = undefined;
  }
}

export function warn(message: string): void {
  clearBar();
  process.stderr.write(`zhuanming: ${escapeControls(message)}\n`);
}

const WRITE_LENGTH = 1 << 16;

/** Prints results, and waits for a slow reader so that they never pile up in memory. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_LENGTH) continue;
    await write(text);
    text = '';
  }
  if (text) await write(text);
}

function write(text: string): Promise<void> {
  if (process.stdout.isTTY) clearBar();
  return new Promise((resolve) =>
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error) return resolve();
      // A reader that has had enough, such as `head`, ends the run without a word.
      bar?.stop();
      if (error.code !== 'EPIPE') warn(`Cannot write the output: ${error.message}`);
      process.exit(error.code === 'EPIPE' ? 0 : 1);
    }),
  );
}
