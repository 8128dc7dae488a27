// The figures of docs/training.md: npm run bench:teach -- CORPORA [EXPERIMENT…] [--backend webgpu]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import type { BackendChoice } from '../src/backends/select.ts';
import { createWasmBackend } from '../src/backends/wasm/index.ts';
import { nodePlatform } from '../src/library/node-platform.ts';
import type { Span } from '../src/crf/spans.ts';
import { tagTexts } from '../src/document/pipeline.ts';
import { Engine } from '../src/engine/engine.ts';
import { readModel } from '../src/model/file.ts';
import type { Model } from '../src/model/model.ts';
import { Scorer } from '../src/scoring/score.ts';
import { mapTypes, parseTypeMap } from '../src/scoring/type-map.ts';
import { overlaps, sameRange } from '../src/text/ranges.ts';
import { splitSentences } from '../src/text/sentences.ts';
import type { TrainingText } from '../src/train/data/sentences.ts';
import { trainModel } from '../src/train/index.ts';
import type { RunRequest } from '../src/train/plan.ts';
import { rankSentences } from '../src/train/queue.ts';
import { seededRandom, shuffled } from '../src/train/random.ts';
import { resultOf } from '../src/train/result.ts';

interface Labelled {
  text: string;
  spans: Span[];
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'wasm' },
    model: { type: 'string', default: 'public/models/ner.safetensors' },
  },
});
const [corpora = '../shared/corpora', ...chosen] = positionals;
const baseFile = readFileSync(flags.model);
const base = readModel(baseFile);
const OLD_TYPES = ['PER', 'LOC', 'ORG'];

function corpus(name: string): Labelled[] {
  const lines = gunzipSync(readFileSync(join(corpora, `${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n');
  return lines.map((line) => {
    const { text, spans = [] } = JSON.parse(line) as { text: string; spans?: [number, number, string][] };
    return {
      text,
      spans: spans.map(([start, end, type]) => ({ start, end, type: type === 'NAME' ? 'PER' : type })),
    };
  });
}

async function tag(model: Model, texts: readonly { text: string }[]): Promise<Span[][]> {
  const engine = await Engine.open(model, { backend: 'wasm' });
  return tagTexts(
    engine,
    texts.map(({ text }) => text),
  ).finally(() => engine.dispose());
}

function f1(
  gold: readonly Labelled[],
  found: Span[][],
  counts: (type: string) => boolean = () => true,
): string {
  const scorer = new Scorer();
  const counted = (spans: Span[]) => spans.filter(({ type }) => counts(type));
  gold.forEach(({ spans }, i) => scorer.add(counted(spans), counted(found[i]!)));
  return (100 * scorer.scores().f1).toFixed(2);
}

const isOld = (type: string): boolean => OLD_TYPES.includes(type);
const isNew = (type: string): boolean => !isOld(type);

/** F1 of the old types on other text, and how many names of new types are found there. */
async function elsewhere(model: Model): Promise<string> {
  const parts = [];
  for (const name of ['msra/dev', 'everyday/dev']) {
    const gold = corpus(name);
    const found = await tag(model, gold);
    parts.push(
      `${name} ${f1(gold, found, isOld)} (new types found: ${found.flat().filter(({ type }) => isNew(type)).length})`,
    );
  }
  return parts.join(', ');
}

async function tune(train: readonly TrainingText[], more: Partial<RunRequest> = {}) {
  const options = { backend: flags.backend as BackendChoice, gpu: nodePlatform.gpu, documents: [] };
  const began = process.cpuUsage();
  const { run, trained } = await trainModel({ name: 'tuned', base, train, ...more }, options);
  const cost = `${run.progress.step} steps in ${Math.round(process.cpuUsage(began).user / 1e6)} CPU seconds`;
  const { labels, otherText } = trained!.report;
  const learnt = labels && `${labels.learnt} of ${labels.total} labels learnt`;
  const agreement = `made-up text: ${otherText!.kept} of ${otherText!.names} kept, ${otherText!.added} added`;
  return {
    run,
    file: trained!.file,
    model: readModel(trained!.file),
    summary: [cost, learnt, agreement].filter(Boolean).join(', '),
  };
}

const TYPE_MAP = parseTypeMap(readFileSync(join(corpora, 'types.json'), 'utf8'), 'types.json');
const CORRECTIONS = 5;

type Mistake = { text: string; span: Span };

/** Names that the starting model misses in web news and Wikipedia. */
async function misses(): Promise<Mistake[]> {
  const texts = [...corpus('cluener/dev'), ...corpus('uner-simplified/dev')];
  const found = await tag(base, texts);
  return texts.flatMap(({ text, spans }, i) =>
    mapTypes(spans, TYPE_MAP)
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
async function corrections(kind: 'added' | 'removed'): Promise<string> {
  const byName = new Map<string, Mistake[]>();
  for (const mistake of await (kind === 'added' ? misses() : falseFinds())) {
    const name = [...mistake.text].slice(mistake.span.start, mistake.span.end).join('');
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
  const names = groups.map(([name]) => name).join(' ');
  return `${names}; ${summary}; ${mended.length} of ${others.length} mended elsewhere; ${await elsewhere(model)}`;
}

async function onResumes(model: Model, name = 'resume/dev'): Promise<string> {
  const gold = corpus(name);
  const found = await tag(model, gold);
  return `${name} ${f1(gold, found)} (new types ${f1(gold, found, isNew)})`;
}

/** The gold labels stand in for the user, who retrains at each count. */
async function labelling(order: 'queue' | 'random'): Promise<string> {
  const pool = corpus('resume/train');
  const mixed = shuffled([...pool.keys()], seededRandom(1));
  const backend = await createWasmBackend();
  const checked = new Set<number>();
  const lines = [];
  let model = base;
  for (const count of [50, 100, 200]) {
    const candidates = pool.map(({ text }) => text);
    const seen = [...checked].map((index) => candidates[index]!);
    const next =
      order === 'random'
        ? mixed.slice(0, count)
        : await rankSentences(backend, model, { candidates, seen, count: count - checked.size });
    for (const index of next) checked.add(index);
    ({ model } = await tune(
      pool.map((text, index) =>
        checked.has(index) ? { ...text, checked: true } : { text: text.text, spans: [], partial: true },
      ),
    ));
    const characters = [...checked].reduce((sum, index) => sum + pool[index]!.text.length, 0);
    lines.push(`\n  ${count} sentences, ${characters} characters: ${await onResumes(model)}`);
  }
  return `${lines.join('')}\n  ${await elsewhere(model)}`;
}

const EXPERIMENTS: Record<string, () => Promise<string>> = {
  before: async () => `${baseFile.length} bytes; ${await elsewhere(base)}`,
  added: () => corrections('added'),
  removed: () => corrections('removed'),
  async resumes() {
    const { run, file, model, summary } = await tune(corpus('resume/train').slice(0, 200), {
      dev: corpus('resume/dev'),
    });
    const full = readModel((await resultOf({ ...run, plan: { ...run.plan, float32: true } }, []))!.file);
    return `${summary}; ${await onResumes(model)}; ${await elsewhere(model)}; ${file.length} bytes; in f32, ${await onResumes(full)}`;
  },
  /** Only the names of one new type are marked, in the first sentences that have one. */
  async partial() {
    const sentences = corpus('resume/train').slice(0, 600);
    let room = 40;
    const { model, summary } = await tune(
      sentences.map(({ text, spans }) => ({
        text,
        spans: spans.filter(({ type }) => type === 'EDU' && room-- > 0),
        partial: true,
      })),
    );
    const gold = corpus('resume/dev');
    const [before, after] = [await tag(base, gold), await tag(model, gold)];
    const old = `old types ${f1(gold, before, isOld)} → ${f1(gold, after, isOld)}`;
    return `${summary}; resume/dev EDU ${f1(gold, after, (type) => type === 'EDU')}, ${old}; ${await elsewhere(model)}`;
  },
  queue: () => labelling('queue'),
  random: () => labelling('random'),
};

for (const name of chosen.length > 0 ? chosen : Object.keys(EXPERIMENTS)) {
  console.log(`${name}: ${await EXPERIMENTS[name]!()}`);
}
