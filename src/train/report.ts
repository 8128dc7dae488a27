import { createWasmBackend } from '../backends/wasm/index.ts';
import { UNTYPED } from '../crf/scheme.ts';
import { tagTexts } from '../document/pipeline.ts';
import { Engine } from '../engine/engine.ts';
import type { Entity } from '../engine/types.ts';
import type { Model } from '../model/model.ts';
import { codePointLength, codePointSlicer } from '../text/offsets.ts';
import { overlaps, sameRange } from '../text/ranges.ts';
import { type Change, changesBetween } from './changes.ts';
import { Labeller } from './data/examples.ts';
import { countNames, type TrainingText } from './data/sentences.ts';
import { evaluate, predict, type Prediction } from './evaluate.ts';
import { madeUpText } from './hold/made-up-text.ts';
import { seededRandom } from './random.ts';
import { type Evaluation, hasF1, type Run } from './run.ts';

/** What a trained model learnt, and what it cost. */
export interface Report {
  /** The scores are absent where the dev set has too few `spans` for them to mean anything. */
  dev?: { spans: number; before?: Evaluation; after?: Evaluation };
  /** The user's corrections or, with no dev set, all the labels: how many the model now follows by itself. */
  labels?: { total: number; learnt: number; missed: { text: string; type: string | null }[] };
  /** Made-up text that the run never saw: the names that the starting model finds there, how many stay, and how many come. */
  otherText?: { sentences: number; names: number; kept: number; added: number };
  /** What the model alone finds differently in the documents, of whose characters it read `compared`. */
  documents?: { changes: DocumentChange[]; unchanged: number; compared: number; characters: number };
}

export type DocumentChange = Change<Entity> & { /** By index. */ document: number };

const OTHER_SENTENCES = 300;
const MOST_CHARACTERS = 200_000;

export async function reportOn(model: Model, run: Run, documents?: readonly string[]): Promise<Report> {
  const { train, dev, unlabelled } = run.sentences;
  const labeller = await Labeller.create(model, train);
  const backend = await createWasmBackend();
  const predictOn = (sentences: TrainingText[]) =>
    predict(
      backend,
      model,
      labeller,
      sentences.map((sentence) => labeller.exampleOf(sentence)),
    );

  const report: Report = {};
  if (dev.length > 0) report.dev = { spans: countNames(dev) };
  if (hasF1(run))
    Object.assign(report.dev!, {
      before: run.progress.before,
      after: evaluate(labeller, await predictOn(dev)),
    });
  const taught = train.filter(({ partial, checked }) => partial || checked || !hasF1(run));
  if (taught.length > 0) report.labels = labelsLearnt(await predictOn(taught));
  backend.dispose();
  if (!run.base) return report;

  const engines = await Promise.all([run.base, model].map((each) => Engine.open(each, { backend: 'wasm' })));
  const compare: Comparison = async (texts) => {
    const [before, after] = await Promise.all(engines.map((engine) => tagTexts(engine, texts)));
    const isKept = ({ type }: Entity) => !run.plan.droppedTypes.includes(type);
    return texts.map((_, i) => ({ before: before![i]!.filter(isKept), after: after![i]! }));
  };
  try {
    report.otherText = await agreementOnOtherText(run, compare);
    report.documents = await changesIn(
      documents ?? [...train.map(({ text }) => text), ...unlabelled],
      compare,
    );
    return report;
  } finally {
    for (const engine of engines) engine.dispose();
  }
}

type Comparison = (texts: readonly string[]) => Promise<{ before: Entity[]; after: Entity[] }[]>;

function labelsLearnt(predictions: readonly Prediction[]): Report['labels'] {
  const total = predictions.reduce((sum, { example }) => sum + example.spans.length, 0);
  const missed = predictions.flatMap(({ example: { spans, tokens }, found }) =>
    spans
      .filter((label) =>
        label.type === null
          ? found.some((span) => overlaps(span, label))
          : !found.some((span) => sameRange(span, label) && [span.type, UNTYPED].includes(label.type!)),
      )
      .map(({ start, end, type }) => ({
        text: tokens.slice(tokens.starts[start]!, tokens.ends[end - 1]!),
        type,
      })),
  );
  return { total, learnt: total - missed.length, missed };
}

async function agreementOnOtherText({ base, plan }: Run, compare: Comparison): Promise<Report['otherText']> {
  const makeSentence = madeUpText(base!);
  if (!makeSentence) return undefined;
  const random = seededRandom(plan.settings.seed, 4);
  const answers = await compare(Array.from({ length: OTHER_SENTENCES }, () => makeSentence(random)));
  const changes = answers.flatMap(({ before, after }) => changesBetween(before, after));
  const names = answers.flatMap(({ before }) => before).length;
  const added = changes.filter(({ before }) => !before).length;
  return { sentences: OTHER_SENTENCES, names, kept: names - (changes.length - added), added };
}

async function changesIn(documents: readonly string[], compare: Comparison): Promise<Report['documents']> {
  const lengths = documents.map(codePointLength);
  const characters = lengths.reduce((sum, length) => sum + length, 0);
  let room = MOST_CHARACTERS;
  const openings = documents.map((text, i) => {
    const length = Math.min(lengths[i]!, room);
    room -= length;
    return codePointSlicer(text)(0, length);
  });
  const answers = await compare(openings);
  const changes = answers.flatMap(({ before, after }, document) =>
    changesBetween(before, after).map((change) => ({ ...change, document })),
  );
  const names = answers.reduce((sum, { before }) => sum + before.length, 0);
  const unchanged = names - changes.filter(({ before }) => before).length;
  return { changes, unchanged, compared: MOST_CHARACTERS - room, characters };
}
