import { expect, it } from 'vitest';
import { fuzzCase } from './cases.ts';

it('gives a valid result or a cause for damaged files of every kind', async () => {
  for (let seed = 0; seed < 800; seed++) {
    const { file, run } = fuzzCase(seed);
    await expect(
      run().then(() => 'done'),
      `seed ${seed}, ${file.name}`,
    ).resolves.toBe('done');
  }
});
