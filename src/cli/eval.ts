import type { Command } from 'commander';
import { tagPassages } from '../document/pipeline.ts';
import { optionsForModel, pairSources, readPassages, spansOfLabels } from '../formats/read/index.ts';
import type { Score, Scores } from '../scoring/score.ts';
import { Tally } from '../scoring/tally.ts';
import { foreignTypes, mappingNotice, parseTypeMap, typeMapFor } from '../scoring/type-map.ts';
import { labelledPaths, nameOf, sourceOf, totalBytes } from './input.ts';
import { type InputFlags, printNotice, readOptionsOf, withInputOptions } from './passages.ts';
import { readSettings, type TaggingFlags, withTagging, withTaggingOptions } from './tagging.ts';
import { escapeControls, print, warn, withProgress } from './terminal.ts';

interface Options extends TaggingFlags, InputFlags {
  types?: string;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command('eval')
    .description('score a model on labelled text')
    .argument('<gold...>', 'labelled files, or a folder of them');
  withInputOptions(withTaggingOptions(command))
    .option('--types <map.json>', 'renames types, as in {"PER": ["nr", "name"]}; others count as no entity')
    .option('--json', 'print the scores as JSON, from 0 to 1')
    .action(evaluate);
}

async function evaluate(paths: string[], options: Options): Promise<void> {
  const files = await labelledPaths(paths, options.encoding);
  const total = await totalBytes(files);
  const givenTypes =
    options.types === undefined ? undefined : parseTypeMap(await readSettings(options.types), options.types);
  const tally = new Tally();

  const modelTypes = await withTagging(options, files, async ({ engine, tagger, options: tagging }) => {
    const reading = readOptionsOf({ ...options, ...optionsForModel(engine.model), labels: 'required' });
    await withProgress(total, async (onBytes) => {
      async function* withoutReview() {
        const sources = files.map((path) => sourceOf(path, onBytes));
        // Pairing reads each file's start, and a pipe cannot be read twice.
        for (const source of total === undefined ? sources : await pairSources(sources, options.encoding)) {
          for await (const batch of readPassages(source, reading, printNotice)) {
            yield batch.map((passage) => ({ ...passage, corrections: undefined, checked: undefined }));
          }
        }
      }
      for await (const batch of tagPassages(tagger, withoutReview(), tagging))
        for (const { labels, entities } of batch) tally.add(spansOfLabels(labels), entities);
    });
    return engine.info.types;
  });

  const goldTypes = [...tally.goldTypes];
  const types = givenTypes ?? typeMapFor(goldTypes, [...modelTypes, ...tally.predictedTypes]);
  const scores = tally.scores(types);
  if (scores.gold === 0) {
    const name = paths.map(nameOf).join(', ');
    throw new Error(
      `${name} has no labelled spans${givenTypes ? ` of a type that ${options.types} lists` : ''}`,
    );
  }
  const unlisted = goldTypes.filter((type) => givenTypes && !givenTypes.has(type)).sort();
  if (unlisted.length > 0)
    warn(`Counted as no entity, since ${options.types} lacks them: ${unlisted.join(', ')}`);
  const mapping = !givenTypes && mappingNotice([...goldTypes, ...tally.predictedTypes], types);
  if (mapping) printNotice(mapping);
  const foreign = foreignTypes(scores, modelTypes, types);
  if (foreign.length > 0) {
    warn(
      `The model never gives ${foreign.join(', ')}, so these count as missed. --types renames or drops types`,
    );
  }
  await print([options.json ? `${JSON.stringify(scores)}\n` : escapeControls(tableOf(scores))]);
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
