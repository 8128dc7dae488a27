import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openEngine } from '../../src/cli/platform.ts';
import { maskFiles } from '../../src/mask/index.ts';

/** Masks each document of a file alone, with the default settings, and counts what is left of its labelled names. */
async function measure(split: string) {
  const engine = await openEngine({ model: 'public/models/ner.safetensors', backend: 'wasm' });
  const lines = gunzipSync(readFileSync(`../shared/corpora/everyday/${split}.jsonl.gz`))
    .toString()
    .trim()
    .split('\n');
  const counts: Record<string, { all: number; masked: number }> = {};
  const count = (what: string, isMasked: boolean) => {
    counts[what] ??= { all: 0, masked: 0 };
    counts[what].all++;
    counts[what].masked += Number(isMasked);
  };
  for (const { text, spans, genre } of lines.map((line) => JSON.parse(line))) {
    if (genre === 'classics') continue;
    const batch = await maskFiles(engine, [{ name: 'a.txt', bytes: Buffer.from(text) }]);
    const covered = new Uint8Array(text.length);
    for (const { start, end } of batch.masksIn(batch.survey.files[0]!.sections[0]!))
      covered.fill(1, start, end);
    const characters = Array.from((text as string).matchAll(/./gsu), ({ 0: character, index }) => ({
      isBlank: !character.trim(),
      isMasked: covered[index] === 1,
      isName: false,
    }));
    for (const [start, end, type] of spans) {
      const name = characters.slice(start, end);
      for (const character of name) character.isName = true;
      count(
        type,
        name.every(({ isBlank, isMasked }) => isBlank || isMasked),
      );
    }
    for (const { isName, isBlank, isMasked } of characters) if (!isName && !isBlank) count('other', isMasked);
  }
  engine.dispose();
  const percent = (what: string) => Number(((100 * counts[what]!.masked) / counts[what]!.all).toFixed(1));
  const figures = { PER: percent('PER'), LOC: percent('LOC'), ORG: percent('ORG'), other: percent('other') };
  console.log(`everyday/${split}`, figures, counts);
  return figures;
}

test('masking hides what docs/masking.md says of everyday/test, and no more of the other text', async () => {
  const figures = await measure('test');
  const docs = readFileSync('docs/masking.md', 'utf8');
  const claimed = (row: string) => Number(new RegExp(`^\\| ${row}.*?([\\d.]+)% +\\|$`, 'm').exec(docs)![1]);
  expect(figures.PER).toBeGreaterThanOrEqual(claimed('People'));
  expect(figures.LOC).toBeGreaterThanOrEqual(claimed('Places'));
  expect(figures.ORG).toBeGreaterThanOrEqual(claimed('Organisations'));
  expect(figures.other).toBeLessThanOrEqual(Math.min(2, claimed('Other')));
});
