import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gunzipSync } from 'node:zlib';
import { createTagger } from '../../src/library/node.ts';
import { scratchFolder, zhuanming } from '../support/cli.ts';

const CORPORA = '../shared/corpora';

function recordsOf(file: string) {
  const lines = gunzipSync(readFileSync(`${CORPORA}/${file}`))
    .toString()
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** The rows of a card's tables that have this first heading, as objects keyed by their column's heading. */
function claimsOf(model: string, firstHeading = 'Test file') {
  const tables = readFileSync(`docs/models/${model}.md`, 'utf8').match(/(^\|.*\n)+/gm) ?? [];
  return tables.flatMap((table) => {
    const [headings, , ...rows] = table
      .trim()
      .split('\n')
      .map((row) => row.replace(/[`*]/g, '').split(/ *\| */));
    if (headings[1] !== firstHeading) return [];
    return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [headings[i], cell])));
  });
}

/** Cards round to one decimal. */
const percent = (share: number) => Number((100 * share).toFixed(1));

async function evaluate(file: string, ...options: string[]) {
  const args = ['eval', file, '--backend', 'wasm', '--json', ...options];
  const { stdout, stderr, status } = await zhuanming(args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe('ner', () => {
  const claims = claimsOf('ner');

  test.each([
    'everyday',
    'msra',
    'uner-simplified',
    'uner-traditional',
    'cluener',
    'weibo',
    'pd1998',
    'resume',
  ])('scores what its card says on %s', async (corpus) => {
    const scores = await evaluate(`${CORPORA}/${corpus}/test.jsonl.gz`, '--types', `${CORPORA}/types.json`);
    const claim = Object.assign({}, ...claims.filter((row) => row['Test file'] === `${corpus}/test`));
    expect(percent(scores.f1)).toBeGreaterThanOrEqual(Number(claim.ner));
    for (const column of ['All', 'PER', 'LOC', 'ORG']) {
      const { precision, recall } = column === 'All' ? scores : scores.types[column];
      const [claimedPrecision, claimedRecall] = claim[column].split('/').map(Number);
      expect(percent(precision), `${column} precision`).toBeGreaterThanOrEqual(claimedPrecision);
      expect(percent(recall), `${column} recall`).toBeGreaterThanOrEqual(claimedRecall);
    }
  });

  const documents = recordsOf('everyday/test.jsonl.gz');

  test.each([...new Set(documents.map(({ genre }) => genre))])(
    'scores what its card says on %s',
    async (genre) => {
      const file = join(scratchFolder(), 'genre.jsonl');
      const lines = documents
        .filter((record) => record.genre === genre)
        .map((record) => JSON.stringify(record));
      writeFileSync(file, lines.join('\n'));
      const { f1, gold, predicted, correct } = await evaluate(file);
      const [claim] = claimsOf('ner', 'Genre').filter((row) => row.Genre === genre);
      expect(gold).toBe(Number(claim.Names));
      expect(predicted - correct).toBeLessThanOrEqual(Number(claim['False finds']));
      if (genre !== 'clinical') expect(percent(f1)).toBeGreaterThanOrEqual(Number(claim.F1));
    },
  );

  test.each([
    ['everyday', 0.95],
    ['msra', 0.9],
  ])('is right about the entities that it gives 0.9 or more on %s/dev', async (corpus, share) => {
    const tagger = await createTagger({ model: 'public/models/ner.safetensors', backend: 'wasm' });
    const verdicts = [];
    for (const { text, spans } of recordsOf(`${corpus}/dev.jsonl.gz`)) {
      const gold = new Set(spans.map(String));
      for (const { start, end, type, confidence } of (await tagger.tag(text)).entities) {
        if (confidence >= 0.9) verdicts.push(gold.has(String([start, end, type])));
      }
    }
    tagger.dispose();
    expect(verdicts.length).toBeGreaterThan(1000);
    expect(verdicts.filter(Boolean).length / verdicts.length).toBeGreaterThanOrEqual(share);
  });
});

describe('words', () => {
  const claims = claimsOf('words');

  test.each(['pku/test.words', 'pd1998/test.wordpos'])('scores what its card says on %s', async (file) => {
    const scores = await evaluate(`${CORPORA}/${file}.txt.gz`, '--model', 'words');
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
