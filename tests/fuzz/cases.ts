import assert from 'node:assert';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isProblem } from '../../src/errors.ts';
import { parseDictionary } from '../../src/formats/dictionary.ts';
import { INPUT_FORMATS, pairSources, readFile } from '../../src/formats/read/index.ts';
import { readListFile } from '../../src/formats/read/list-file.ts';
import { ImportSession } from '../../src/import/session.ts';
import { readModel, writeModel } from '../../src/model/file.ts';

import { type Chooser, chooser, mutate } from './mutate.ts';

type Files = { name: string; bytes: Uint8Array }[];

/** The files at a path under tests/fixtures. */
export function filesAt(path: string, root = 'tests/fixtures'): Files {
  const whole = join(root, path);
  if (statSync(whole).isFile()) return [{ name: basename(path), bytes: readFileSync(whole) }];
  return readdirSync(whole).flatMap((name) => filesAt(name, whole));
}

/** Each file or folder in a folder. PDFs are left to PDF.js. */
const samplesIn = (folder: string, pattern = /(?<!\.pdf)$/) =>
  readdirSync(join('tests/fixtures', folder))
    .filter((name) => pattern.test(name))
    .map((name) => filesAt(join(folder, name)));

/** What a slip in a parser would say, in place of a cause. */
const INTERNAL =
  /undefined|is not (a function|iterable)|Cannot (read prop|set prop|convert|mix|destructure)|Invalid (typed )?(array|string|code)|out of range|outside the bounds|call stack|allocation/;

function checkCause(problem: unknown) {
  if (
    !isProblem(problem) ||
    problem.code === 'unexpected' ||
    INTERNAL.test(problem.message.replace(/".*"/gs, ''))
  )
    throw problem instanceof Error ? problem : new Error((problem as Error).message);
}

async function checkReader(files: Files, { oneOf, below }: Chooser) {
  const options = {
    labels: oneOf([undefined, 'required', 'ignored'] as const),
    format: below(8) === 0 ? oneOf(INPUT_FORMATS) : undefined,
    columns: below(8) === 0 ? [oneOf(['1', '2', 'text'])] : undefined,
    wholeNames: below(2) === 0,
  };
  for (const source of await pairSources(files)) {
    const { passages, notices } = await readFile(source, options);
    notices.forEach(checkCause);
    for (const { text, labels = [], origin } of passages) {
      assert(text.isWellFormed() && Number.isInteger(origin.line) && origin.line > 0, 'a broken passage');
      const { length } = [...text];
      for (const { start, end, type } of labels)
        assert(
          start >= 0 && start < end && end <= length && (type === null || type.trim()),
          'a broken label',
        );
    }
  }
}

export async function checkDictionary([file]: Files) {
  const { entries, problems, notices } = parseDictionary(await readListFile(file), file.name);
  [...problems, ...notices].forEach(checkCause);
  for (const { text, type } of entries) assert(text.trim() && type !== '', 'an empty entry');
}

export async function checkImport(files: Files) {
  const session = new ImportSession();
  await session.add(
    files.map(({ name, bytes }) => ({ name, size: bytes.length, read: async () => new Uint8Array(bytes) })),
  );
  const { report, model } = await session.build();
  [report.problem, ...report.files.map(({ failure }) => failure)].filter(Boolean).forEach(checkCause);
  if (model) assert.doesNotThrow(() => readModel(writeModel(model)));
}

const TARGETS = {
  reader: {
    samples: [
      ...samplesIn('files'),
      ...samplesIn('documents'),
      ...samplesIn('masking'),
      [...filesAt('files/brat.txt'), ...filesAt('files/brat.ann')],
    ],
    check: checkReader,
  },
  dictionary: { samples: samplesIn('files', /dict/), check: checkDictionary },
  model: {
    samples: [filesAt('model-v1/model.safetensors')],
    check: ([{ bytes }]: Files) => readModel(new Uint8Array(bytes)),
  },
  checkpoint: { samples: samplesIn('import', /(?<!\.json)$/), check: checkImport },
};

/** The quicker a parser, and the more forms it reads, the more cases it gets. */
const TURNS = [
  ...Array(10).fill('reader'),
  'dictionary',
  'model',
  'model',
  'checkpoint',

  'checkpoint',
  'checkpoint',
];

/** A damaged file, made from a seed. `run` throws unless its parser gives a valid result or names the cause. */
export function fuzzCase(seed: number) {
  const choose = chooser(seed);
  const target = TURNS[seed % TURNS.length] as keyof typeof TARGETS;
  const { samples, check } = TARGETS[target];
  const sample = choose.oneOf(samples);
  const damaged = choose.oneOf(sample);
  const file = { name: damaged.name, bytes: mutate(damaged.bytes, choose) };
  const files = sample.map((other) => (other === damaged ? file : other));
  return { target, file, run: () => (async () => check(files, choose))().catch(checkCause) };
}
