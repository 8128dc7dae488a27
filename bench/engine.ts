import type { Batch, Outputs } from '../src/backends/backend.ts';
import { timeInterleaved, type Task } from '../src/benchmark/measure.ts';
import { enableRelaxedSimd } from '../src/cli/platform.ts';
import { parseScheme } from '../src/crf/scheme.ts';
import { tagTexts as tagOn } from '../src/document/pipeline.ts';
import type { Context } from '../src/engine/context.ts';
import { Runner } from '../src/engine/runner.ts';
import { tagSentences } from '../src/engine/tag.ts';
import { crfOf } from '../src/model/crf-weights.ts';
import { createEncoder } from '../src/model/encoder.ts';
import { infoOf } from '../src/model/info.ts';
import { nodePlatform } from '../src/library/node-platform.ts';
import { fetchModel } from '../src/library/platform.ts';
import { readText } from './text.ts';

const CHARACTERS = 200_000;
const BUDGET_MS = 15_000;

const tagTexts = (context: Context, texts: string[]) =>
  tagOn({ info: infoOf(context.model), tagSentences: (...given) => tagSentences(context, ...given) }, texts);

/** Measures the engine around the kernels, on a text file of at least 200,000 characters. */
async function main(file: string | undefined): Promise<void> {
  if (!file) throw new Error('Usage: npm run bench:engine -- TEXT_FILE[.gz]');
  const text = readText(file).slice(0, CHARACTERS);

  enableRelaxedSimd();
  console.log('| Model | Measure | Result |\n| --- | --- | --- |');
  for (const name of ['ner', 'words']) {
    const model = await fetchModel(nodePlatform, name);
    const runner = await Runner.open(model, { backend: 'wasm', gpu: nodePlatform.gpu });
    const encoder = await createEncoder(model);
    const context: Context = {
      model,
      encoder,
      runner,
      crf: crfOf(model.crf),
      scheme: parseScheme(model.tags),
    };
    const row = (measure: string, result: string): void =>
      console.log(`| \`${name}\` | ${measure} | ${result} |`);
    const rate = (ms: number): string => `${Math.round(text.length / ms).toLocaleString('en')},000`;
    const rates = async (task: Task): Promise<string> => {
      const [timing] = await timeInterleaved([task], BUDGET_MS);
      return `${rate(timing!.median)} characters/s, at best ${rate(timing!.best)}`;
    };

    row('Text to entities, one thread', await rates(() => tagTexts(context, [text])));
    row('The same without the kernels', await rates(await withoutKernels(context, text)));

    const shapes = { 'as written': text, 'as one unbroken line': text.replace(/[。！？!?\s]/g, '，') };
    for (const [shape, long] of Object.entries(shapes)) {
      // The short text ten times over, so that both have the same mix of sentences.
      const short = long.slice(0, CHARACTERS / 20);
      const [apart, together] = await timeInterleaved(
        [
          async () => {
            for (let run = 0; run < 10; run++) await tagTexts(context, [short]);
          },
          () => tagTexts(context, [short.repeat(10)]),
        ],
        BUDGET_MS,
      );
      row(
        `Ten times the text, ${shape}`,
        `${((10 * together!.median) / apart!.median).toFixed(1)} times as long`,
      );
    }
  }
}

/** Records what the backend answers for a text, and returns a job that tags it from that record. */
async function withoutKernels(context: Context, text: string): Promise<Task> {
  const record: Promise<Outputs>[] = [];
  const standIn = (run: (batch: Batch, wanted: (keyof Outputs)[]) => Promise<Outputs>): Context => ({
    ...context,
    runner: { batchPositions: context.runner.batchPositions, run } as unknown as Runner,
  });
  await tagTexts(
    standIn((batch, wanted) => record[record.push(context.runner.run(batch, wanted)) - 1]!),
    [text],
  );
  return () => {
    let next = 0;
    return tagTexts(
      standIn(() => record[next++]!),
      [text],
    );
  };
}

await main(process.argv[2]);
