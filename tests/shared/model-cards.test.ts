import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gunzipSync } from 'node:zlib';
import { createTagger } from '../../src/library/node.ts';
import { zhuanming } from '../support/cli.ts';

const CORPORA = '../shared/corpora';
const gunzip = (file: string) => gunzipSync(readFileSync(`${CORPORA}/${file}`)).toString();

/** The rows of a card's tables that start with a test file, as objects keyed by their column's heading. */
function claimsOf(model: string) {
  const tables = readFileSync(`docs/models/${model}.md`, 'utf8').match(/(^\|.*\n)+/gm) ?? [];
  return tables.flatMap((table) => {
    const [headings, ...rows] = table.split('\n').map((row) => row.replace(/[`*]/g, '').split(/ *\| */));
    return rows
      .filter((cells) => /^[\w-]+\/test[\w.]*$/.test(cells[1]))
      .map((cells) => Object.fromEntries(cells.map((cell, i) => [headings[i], cell])));
  });
}

/** Cards round to one decimal. */
const percent = (share: number) => Number((100 * share).toFixed(1));

async function evaluate(file: string, ...options: string[]) {
  const args = ['eval', `${CORPORA}/${file}`, '--backend', 'wasm', '--json', ...options];
  const { stdout, stderr, status } = await zhuanming(args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe('ner', () => {
  const claims = claimsOf('ner');

  test.each(['msra', 'uner-simplified', 'uner-traditional', 'cluener', 'weibo', 'pd1998', 'resume'])(
    'scores what its card says on %s',
    async (corpus) => {
      const scores = await evaluate(`${corpus}/test.jsonl.gz`, '--types', `${CORPORA}/types.json`);
      const claim = Object.assign({}, ...claims.filter((row) => row['Test file'] === `${corpus}/test`));
      expect(percent(scores.f1)).toBeGreaterThanOrEqual(Number(claim.ner));
      for (const column of ['All', 'PER', 'LOC', 'ORG']) {
        const { precision, recall } = column === 'All' ? scores : scores.types[column];
        const [claimedPrecision, claimedRecall] = claim[column].split('/').map(Number);
        expect(percent(precision), `${column} precision`).toBeGreaterThanOrEqual(claimedPrecision);
        expect(percent(recall), `${column} recall`).toBeGreaterThanOrEqual(claimedRecall);
      }
    },
  );

  test('is right about at least 90% of the entities that it gives 0.9 or more on msra/dev', async () => {
    const tagger = await createTagger({ model: 'public/models/ner.safetensors', backend: 'wasm' });
    const verdicts = [];
    for (const line of gunzip('msra/dev.jsonl.gz').trim().split('\n')) {
      const { text, spans } = JSON.parse(line);
      const gold = new Set(spans.map(String));
      for (const { start, end, type, confidence } of (await tagger.tag(text)).entities) {
        if (confidence >= 0.9) verdicts.push(gold.has(String([start, end, type])));
      }
    }
    tagger.dispose();
    expect(verdicts.length).toBeGreaterThan(1000);
    expect(verdicts.filter(Boolean).length / verdicts.length).toBeGreaterThanOrEqual(0.9);
  });
});

describe('words', () => {
  const claims = claimsOf('words');

  test.each(['pku/test.words', 'pd1998/test.wordpos'])('scores what its card says on %s', async (file) => {
    const scores = await evaluate(`${file}.txt.gz`, '--model', 'words');
    const rows = claims.filter((row) => row['Test file'] === file);
    expect(rows).not.toEqual([]);
    for (const row of rows) {
      const { precision, recall, f1 } = row.Scored === 'words' ? scores.boundaries : scores;
      expect(percent(precision)).toBeGreaterThanOrEqual(Number(row.Precision));
      expect(percent(recall)).toBeGreaterThanOrEqual(Number(row.Recall));
      expect(percent(f1)).toBeGreaterThanOrEqual(Number(row.F1));
    }
  });
});
