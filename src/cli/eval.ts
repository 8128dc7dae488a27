import type { Command } from 'commander';
import { tagTexts } from '../document/pipeline.ts';
import { labelledParser } from '../formats/labelled/index.ts';
import { parseOptionsFor } from '../formats/labelled/tokens.ts';
import { type Score, Scorer, type Scores } from '../scoring/score.ts';
import { foreignTypes, mapTypes, parseTypeMap } from '../scoring/type-map.ts';
import { nameOf, readLines, totalBytes } from './input.ts';
import { parseBatches, SAMPLE_LINES } from './passages.ts';
import { readSettings, type TaggingFlags, withTagging, withTaggingOptions } from './tagging.ts';
import { harmless, print, warn, withProgress } from './terminal.ts';

interface Options extends TaggingFlags {
  types?: string;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command('eval')
    .description('score a model on labelled text')
    .argument('<gold>', 'JSON spans, CoNLL columns, word/tag text or words between spaces');
  withTaggingOptions(command)
    .option('--types <map.json>', 'renames types, as in {"PER": ["nr", "name"]}; others count as no entity')
    .option('--json', 'print the scores as JSON, from 0 to 1')
    .action(evaluate);
}

async function evaluate(path: string, options: Options): Promise<void> {
  const name = nameOf(path);
  const total = await totalBytes([path]);
  const types =
    options.types === undefined ? undefined : parseTypeMap(await readSettings(options.types), options.types);
  const scorer = new Scorer();
  const goldTypes = new Set<string>();
  const modelTypes = await withTagging(options, [path], async ({ engine, tagger, options: tagging }) => {
    await withProgress(total, async (onBytes) => {
      const batches = parseBatches(readLines(path, { ...options, onBytes }), name, SAMPLE_LINES, (sample) =>
        labelledParser(sample, name, parseOptionsFor(engine.model)),
      );
      for await (const batch of batches) {
        const predicted = await tagTexts(
          tagger,
          batch.map(({ text }) => text),
          tagging,
        );
        batch.forEach(({ spans }, i) => {
          for (const { type } of spans) goldTypes.add(type);
          scorer.add(mapTypes(spans, types), mapTypes(predicted[i]!, types));
        });
      }
    });
    return engine.info.types;
  });

  const scores = scorer.scores();
  if (scores.gold === 0) {
    throw new Error(`${name} has no labelled spans${types ? ` of a type that ${options.types} lists` : ''}`);
  }
  const unlisted = [...goldTypes].filter((type) => types && !types.has(type)).sort();
  if (unlisted.length > 0)
    warn(`Counted as no entity, since ${options.types} lacks them: ${unlisted.join(', ')}`);
  const foreign = foreignTypes(scores, modelTypes, types);
  if (foreign.length > 0) {
    warn(
      `The model never gives ${foreign.join(', ')}, so these count as missed. --types renames or drops types`,
    );
  }
  await print([options.json ? `${JSON.stringify(scores)}\n` : harmless(tableOf(scores))]);
}

/** A terminal gives a Chinese character two cells. */
function widthOf(text: string): number {
  return text.replace(/[\u2e80-\uffef]/g, '  ').length;
}

function tableOf(scores: Scores): string {
  const row = (label: string, { precision, recall, f1, gold, predicted, correct }: Score) => [
    label,
    ...[precision, recall, f1].map((share) => (share * 100).toFixed(2)),
    ...[gold, predicted, correct].map(String),
  ];
  const types = Object.entries(scores.types);
  const rows = [
    ['type', 'precision', 'recall', 'F1', 'gold', 'predicted', 'correct'],
    ...types.map(([type, score]) => row(type, score)),
    ...(types.length > 0 ? [row('all', scores)] : []),
    row('boundaries', scores.boundaries),
  ];
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, cells) => Math.max(most, widthOf(cells[column]!)), 0),
  );
  const align = (cell: string, column: number) => {
    const gap = ' '.repeat(widths[column]! - widthOf(cell));
    return column === 0 ? cell + gap : gap + cell;
  };
  return rows.map((cells) => `${cells.map(align).join('  ')}\n`).join('');
}
