// The experiments of docs/training.md. Each fine-tunes with the default settings, and F1 runs from 0 to 100.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { BackendChoice } from '../src/backends/select.ts';
import { createWasmBackend } from '../src/backends/wasm/index.ts';
import type { Span } from '../src/crf/spans.ts';
import { tagTexts } from '../src/document/pipeline.ts';
import { Engine } from '../src/engine/engine.ts';
import { nodePlatform } from '../src/library/node-platform.ts';
import { readModel } from '../src/model/file.ts';
import type { Model } from '../src/model/model.ts';
import { Scorer } from '../src/scoring/score.ts';
import { mapTypes, parseTypeMap } from '../src/scoring/type-map.ts';
import { codePointSlicer } from '../src/text/offsets.ts';
import { overlaps, sameRange } from '../src/text/ranges.ts';
import { splitSentences } from '../src/text/sentences.ts';
import type { TrainingText } from '../src/train/data/sentences.ts';
import { trainModel } from '../src/train/index.ts';
import { rankSentences } from '../src/train/queue.ts';
import { seededRandom, shuffled } from '../src/train/random.ts';
import { resultOf } from '../src/train/result.ts';

type Labelled = { text: string; spans: Span[] };
type Mistake = { text: string; span: Span };

const CORRECTIONS = 5;

const isOld = (type: string): boolean => ['PER', 'LOC', 'ORG'].includes(type);
const isNew = (type: string): boolean => !isOld(type);

async function tag(model: Model, texts: readonly { text: string }[]): Promise<Span[][]> {
  const engine = await Engine.open(model, { backend: 'wasm' });
  const plain = texts.map(({ text }) => text);
  return tagTexts(engine, plain).finally(() => engine.dispose());
}

function f1(gold: readonly Labelled[], found: Span[][], counts = (_: string) => true): number {
  const scorer = new Scorer();
  const counted = (spans: Span[]) => spans.filter(({ type }) => counts(type));
  gold.forEach(({ spans }, i) => scorer.add(counted(spans), counted(found[i]!)));
  return Number((100 * scorer.scores().f1).toFixed(2));
}

export function teachingExperiments(corpora: string, baseFile: Uint8Array, backend: BackendChoice) {
  const base = readModel(baseFile);

  function corpus(name: string): Labelled[] {
    const lines = gunzipSync(readFileSync(join(corpora, `${name}.jsonl.gz`))).toString();
    return lines
      .trim()
      .split('\n')
      .map((line) => {
        const { text, spans = [] } = JSON.parse(line) as { text: string; spans?: [number, number, string][] };
        const renamed = (type: string) => (type === 'NAME' ? 'PER' : type);
        return { text, spans: spans.map(([start, end, type]) => ({ start, end, type: renamed(type) })) };
      });
  }

  /** F1 of the old types on other text, and how many names of new types are found there. */
  async function elsewhere(model: Model) {
    async function scoreOn(name: string) {
      const gold = corpus(name);
      const found = await tag(model, gold);
      return { f1: f1(gold, found, isOld), newNames: found.flat().filter(({ type }) => isNew(type)).length };
    }
    return { news: await scoreOn('msra/dev'), everyday: await scoreOn('everyday/dev') };
  }

  async function onResumes(model: Model) {
    const gold = corpus('resume/dev');
    const found = await tag(model, gold);
    return { f1: f1(gold, found), newTypes: f1(gold, found, isNew), oldTypes: f1(gold, found, isOld) };
  }

  async function tune(train: readonly TrainingText[], dev?: Labelled[]) {
    const began = process.cpuUsage();
    const { run, trained } = await trainModel(
      { name: 'tuned', base, train, dev },
      {
        backend,
        gpu: nodePlatform.gpu,
        documents: [],
        onNotice({ code, message }) {
          if (code === 'train.gpuFailed') throw new Error(message);
        },
      },
    );
    const { file, report } = trained!;
    const cpuSeconds = Math.round(process.cpuUsage(began).user / 1e6);
    const summary = { cpuSeconds, bytes: file.length, labels: report.labels, madeUpText: report.otherText };
    return { run, model: readModel(file), summary };
  }

  /** Names that the starting model misses in web news and Wikipedia. The dev files alone repeat too few of them. */
  async function misses(): Promise<Mistake[]> {
    const typeMap = parseTypeMap(readFileSync(join(corpora, 'types.json'), 'utf8'), 'types.json');
    const texts = ['cluener/train', 'cluener/dev', 'uner-simplified/dev'].flatMap(corpus);
    const found = await tag(base, texts);
    return texts.flatMap(({ text, spans }, i) =>
      mapTypes(spans, typeMap)
        .filter((span) => !found[i]!.some((other) => overlaps(span, other)))
        .map((span) => ({ text, span })),
    );
  }

  /** What it finds in clinical notes, which name nobody, and no place but a hospital. */
  async function falseFinds(): Promise<Mistake[]> {
    const sentences = corpus('everyday/unlabelled/clinical')
      .slice(0, 300)
      .flatMap(({ text }) => [...splitSentences(text)])
      .filter(({ text }) => !text.includes('医院'));
    const found = await tag(base, sentences);
    return sentences.flatMap(({ text }, i) => found[i]!.map((span) => ({ text, span })));
  }

  /** Corrects each of the commonest mistakes in one sentence, and counts how many go from the other sentences. */
  async function correct(kind: 'added' | 'removed') {
    const byName = new Map<string, Mistake[]>();
    for (const mistake of await (kind === 'added' ? misses() : falseFinds())) {
      const name = codePointSlicer(mistake.text)(mistake.span.start, mistake.span.end);
      const known = byName.get(name) ?? [];
      if (name.length > 1 && known.every(({ text }) => text !== mistake.text))
        byName.set(name, [...known, mistake]);
    }
    const groups = [...byName].sort(([, a], [, b]) => b.length - a.length).slice(0, CORRECTIONS);
    const { model, summary } = await tune(
      groups.map(([, [first]]) => ({
        text: first!.text,
        spans: [{ ...first!.span, type: kind === 'added' ? first!.span.type : null }],
        partial: true,
      })),
    );
    const others = groups.flatMap(([, mistakes]) => mistakes.slice(1));
    const after = await tag(model, others);
    const mended = others.filter(({ span }, i) =>
      kind === 'added'
        ? after[i]!.some((other) => sameRange(span, other) && span.type === other.type)
        : !after[i]!.some((other) => overlaps(span, other)),
    );
    return {
      names: groups.map(([name]) => name),
      ...summary,
      otherSentences: { total: others.length, mended: mended.length },
      ...(await elsewhere(model)),
    };
  }

  /** The gold labels stand in for the user, who retrains at each count. */
  async function label(order: 'queue' | 'random') {
    const pool = corpus('resume/train');
    const candidates = pool.map(({ text }) => text);
    const mixed = shuffled([...pool.keys()], seededRandom(1));
    const ranker = await createWasmBackend();
    const checked = new Set<number>();
    const checkedTexts = () => [...checked].map((index) => candidates[index]!);
    const rounds = [];
    let model = base;
    for (const sentences of [50, 100, 200]) {
      const request = { candidates, seen: checkedTexts(), count: sentences - checked.size };
      const next =
        order === 'queue' ? await rankSentences(ranker, model, request) : mixed.slice(0, sentences);
      for (const index of next) checked.add(index);
      ({ model } = await tune(
        pool.map(({ text, spans }, index) =>
          checked.has(index) ? { text, spans, checked: true } : { text, spans: [], partial: true },
        ),
      ));
      rounds.push({ sentences, characters: checkedTexts().join('').length, ...(await onResumes(model)) });
    }
    return { rounds, ...(await elsewhere(model)) };
  }

  return {
    before: async () => ({
      bytes: baseFile.length,
      resumes: await onResumes(base),
      ...(await elsewhere(base)),
    }),
    added: () => correct('added'),
    removed: () => correct('removed'),
    async resumes() {
      const { run, model, summary } = await tune(corpus('resume/train').slice(0, 200), corpus('resume/dev'));
      const full = readModel((await resultOf({ ...run, plan: { ...run.plan, float32: true } }, []))!.file);
      const scores = { resumes: await onResumes(model), float32: await onResumes(full) };
      return { ...summary, ...scores, ...(await elsewhere(model)) };
    },
    /** Only the first 40 names of one new type are marked. */
    async partial() {
      let room = 40;
      const { model, summary } = await tune(
        corpus('resume/train')
          .slice(0, 600)
          .map(({ text, spans }) => ({
            text,
            spans: spans.filter(({ type }) => type === 'EDU' && room-- > 0),
            partial: true,
          })),
      );
      const gold = corpus('resume/dev');
      const found = await tag(model, gold);
      const resumes = {
        newType: f1(gold, found, (type) => type === 'EDU'),
        oldTypes: f1(gold, found, isOld),
      };
      return { ...summary, resumes, ...(await elsewhere(model)) };
    },
    queue: () => label('queue'),
    random: () => label('random'),
  };
}
