import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { ImportSession } from '../../src/import/session.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import { CASES, type Files, fixture, importFiles } from '../support/import.ts';

/** What a slip in a reader would say, in place of a cause. */
const INTERNAL =
  /undefined|\bnull\b|is not (a function|iterable)|Cannot (read prop|convert|mix)|Invalid (typed )?array|out of (range|bounds)|outside the bounds|call stack|allocation/i;

async function expectModelOrCause(files: Files) {
  const { model, said, report } = await importFiles(files);
  if (model) readModel(writeModel(model));
  else expect(said).not.toBe('');
  const messages = [report.problem, ...report.files.map(({ failure }) => failure)];
  expect(messages.map((problem) => problem?.message.replace(/".*"/gs, '')).join('\n')).not.toMatch(INTERNAL);
}

describe.each(CASES)('%s', (name) => {
  const files = fixture(name);
  const place = fc.constantFrom(...Object.keys(files)).chain((file) => {
    const { length } = files[file];
    // Headers and directories lie at the ends.
    const near = fc.nat({ max: Math.min(300, length - 1) });
    const at = fc.oneof(
      fc.nat({ max: length - 1 }),
      near,
      near.map((back) => length - 1 - back),
    );
    return fc.tuple(fc.constant(file), at);
  });
  const runs = { seed: 1, numRuns: Number(process.env.RUNS ?? 40) };

  test('gives a cause or a valid model when a file is cut short', () =>
    fc.assert(
      fc.asyncProperty(place, ([file, at]) =>
        expectModelOrCause({ ...files, [file]: files[file].slice(0, at) }),
      ),
      runs,
    ));

  test('gives a cause or a valid model when a file is corrupted', () =>
    fc.assert(
      fc.asyncProperty(place, fc.uint8Array({ minLength: 1, maxLength: 8 }), ([file, at], noise) => {
        const bytes = files[file].slice();
        bytes.set(noise.subarray(0, bytes.length - at), at);
        return expectModelOrCause({ ...files, [file]: bytes });
      }),
      runs,
    ));
});

test('a pickle that calls a function is only a record of the call', async () => {
  const call = '\x80\x02cbuiltins\neval\nX\x15\x00\x00\x00globalThis.ran = true\x85R.';
  const { model, said } = await importFiles({ 'model.pkl': Buffer.from(call, 'latin1') });
  expect([model, globalThis.ran]).toEqual([undefined, undefined]);
  expect(said).toContain('The checkpoint is missing');
});

test('a file past the limit is refused unread', async () => {
  const [session, read] = [new ImportSession(), vi.fn()];
  await session.add([{ name: 'huge.pt', size: 2 ** 30 + 1, read }]);
  expect((await session.build()).report.problem.message).toBe(
    'huge.pt: It holds more than the limit of 1 GiB.',
  );
  expect(read).not.toHaveBeenCalled();
});

test('an archive that would inflate past the limit is refused by its directory', async () => {
  const zip = Buffer.from(zipSync({ 'model.pt': new Uint8Array(1000) }));
  zip.writeUInt32LE(2 ** 31, zip.indexOf('PK\x01\x02') + 24);
  expect((await importFiles({ 'bomb.zip': zip })).said).toContain('limit of 1 GiB');
});

test('a Git LFS pointer is named', async () => {
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n';
  expect((await importFiles({ 'model.pt': pointer })).said).toContain('git lfs pull');
});
