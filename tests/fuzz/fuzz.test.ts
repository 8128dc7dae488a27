import { expect, it } from 'vitest';
import { checkDictionary, checkImport, filesAt, fuzzCase } from './cases.ts';

it('gives a valid result or a cause for damaged files of every kind', async () => {
  for (let seed = 0; seed < 800; seed++) {
    const { file, run } = fuzzCase(seed);
    await expect(
      run().then(() => 'done'),
      `seed ${seed}, ${file.name}`,
    ).resolves.toBe('done');
  }
});

// What longer runs found.

it.each(filesAt('fuzz'))('names the damage in $name', (file) =>
  expect(checkImport([file])).resolves.toBeUndefined(),
);

it('reads a dictionary of one long line without trying every way to split it', async () => {
  const file = { name: 'a.csv', bytes: Buffer.from('王芳,PER'.repeat(200_000)) };
  await expect(checkDictionary([file])).resolves.toBeUndefined();
});
