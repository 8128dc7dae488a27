import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { tagTexts } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import { readSafetensors, writeSafetensors } from '../../src/model/safetensors.ts';
import { readCheckpoint, writeCheckpoint } from '../../src/train/checkpoint.ts';
import { planRun } from '../../src/train/plan.ts';
import { resultOf } from '../../src/train/result.ts';
import { stepsPerEpoch, totalSteps } from '../../src/train/run.ts';
import { DRUG_PATTERNS, labelled, openBackend, TINY, toyCorpus, trainOnWasm } from './corpus.ts';

let start, finished;
beforeAll(async () => {
  start = await planRun({ name: 'toy', train: toyCorpus(80), options: TINY });
  finished = (await trainOnWasm(start)).run;
});

const bestModel = async (run) => readModel((await resultOf(run, [])).file);

async function found(run, text) {
  const engine = await Engine.open(await bestModel(run), { backend: 'wasm' });
  const [entities] = await tagTexts(engine, [text]);
  return entities.map(({ text, type }) => `${text}/${type}`);
}

/** All that a run has learnt and reported, without its clock. */
const result = ({ state, progress, bestWeights }) => ({ state, bestWeights, ...progress, seconds: 0 });

async function pausedAt(step, run = start) {
  const pause = new AbortController();
  const onSnapshot = ({ progress }) => void (progress.step === step && pause.abort());
  return trainOnWasm(run, { signal: pause.signal, snapshotSeconds: 0, onSnapshot });
}

/** WASM under another name, whose trainer passes each step through `change`. */
const tampered =
  (change, changeResult = (result) => result) =>
  async (name) => {
    const backend = await openBackend('wasm');
    if (name === 'wasm') return backend;
    async function train(model, state) {
      const trainer = await backend.train(model, state);
      return { ...trainer, step: async (step) => changeResult(await trainer.step(change(step))) };
    }
    return { ...backend, train };
  };

describe('training', () => {
  it('learns entities, and gives an ordinary model file of the best epoch', async () => {
    const { epochs, bestEpoch, curve } = finished.progress;
    expect(epochs).toHaveLength(TINY.epochs);
    expect(epochs[bestEpoch].f1).toBe(1);
    expect(curve.at(-1).loss).toBeLessThan(curve[0].loss / 10);
    expect(await found(finished, '王芳明天去昆明。')).toEqual(['王芳/PER', '昆明/LOC']);
  });

  it('learns words', async () => {
    const asWords = (words) => labelled(words.replace(/(\S+) ?/g, '{WORD $1}'));
    const train = ['我 明天 去 杭州', '他 在 图书馆 看 书', '明天 他 去 图书馆'].map(asWords);
    const { run } = await trainOnWasm(
      await planRun({ name: 'words', train, options: { ...TINY, epochs: 60 } }),
    );
    expect(await found(run, '他明天去图书馆')).toEqual(['他/WORD', '明天/WORD', '去/WORD', '图书馆/WORD']);
  });

  it('gives another model from another seed', async () => {
    const other = await planRun({ name: 'toy', train: toyCorpus(80), options: { ...TINY, seed: 2 } });
    expect(other.state.weights).not.toEqual(start.state.weights);
  });

  it.each([3, 30])('ends the same after a pause at step %i and a checkpoint file', async (step) => {
    const { end, run } = await pausedAt(step);
    expect([end, run.progress.step]).toEqual(['paused', step]);
    const resumed = await trainOnWasm(readCheckpoint(writeCheckpoint(run)));
    expect(result(resumed.run)).toEqual(result(finished));
  });

  it('scores the weights so far when it is stopped within the first epoch', async () => {
    const { end, run } = await trainOnWasm((await pausedAt(3)).run, { finishNow: true });
    expect([end, run.progress.epochs.map(({ step }) => step)]).toEqual(['finished', [3]]);
    expect(run.bestWeights).toEqual(run.state.weights);
  });

  it('goes on from the last checkpoint, on the CPU, when the device is lost', async () => {
    const faults = [];
    const open = tampered((step) => {
      if (step.number > 25) throw new Error('Device lost.');
      return step;
    });
    const { run } = await trainOnWasm(start, { backend: 'webgpu', open, onFallback: (f) => faults.push(f) });
    expect(faults).toEqual(['Device lost.']);
    expect(result(run)).toEqual(result(finished));
  });

  it('does not take a full disk for a lost device', async () => {
    const onSnapshot = () => Promise.reject(new Error('Disk full.'));
    const options = {
      backend: 'webgpu',
      open: tampered((step) => step),
      onSnapshot,
      onFallback: expect.unreachable,
    };
    await expect(trainOnWasm(start, options)).rejects.toThrow('Disk full.');
  });

  it.each([50, NaN])('stops when a rate of %f makes it diverge, and keeps the best model', async (rate) => {
    const rates = { embedding: rate, recurrent: rate, dense: rate, crf: rate };
    const open = tampered((step) => (step.number > 2 * stepsPerEpoch(start) ? { ...step, rates } : step));
    const { end, run } = await trainOnWasm(start, { backend: 'webgpu', open });
    expect(end).toBe('diverged');
    expect(run.progress.epochs).toEqual(finished.progress.epochs.slice(0, 2));
    expect((await bestModel(run)).tags).toEqual(start.model.tags);
  });

  it.each([
    ['a negative loss', { losses: Float64Array.of(-50) }],
    ['the largest f32 as its norm', { gradientNorm: 3.4e38 }],
  ])('stops when a GPU overflows to %s, and not to a NaN', async (_, overflow) => {
    const open = tampered(
      (step) => step,
      (result) => ({ ...result, ...overflow }),
    );
    expect((await trainOnWasm(start, { backend: 'webgpu', open })).end).toBe('diverged');
  });
});

describe('fine-tuning', () => {
  const drugs = toyCorpus(60, DRUG_PATTERNS);
  const onlyDrugs = drugs.map(({ text, spans }) => ({
    text,
    spans: spans.filter(({ type }) => type === 'DRUG'),
  }));

  it.each([
    ['whole labels', drugs],
    ['labels of that type alone', onlyDrugs],
    ['corrections', onlyDrugs.map((sentence) => ({ ...sentence, partial: true }))],
  ])('learns a new type from %s, and keeps the old ones', async (_, train) => {
    const request = {
      name: 'tuned',
      base: await bestModel(finished),
      train,
      options: { rate: 0.01, dropout: 0 },
    };
    const { run } = await trainOnWasm(await planRun(request));
    const { before, epochs, bestEpoch } = run.progress;
    expect(before.f1).toBeLessThan(0.7);
    expect(epochs[bestEpoch].f1).toBe(1);
    expect(await found(run, '王芳吃了青霉素。')).toContain('青霉素/DRUG');
    expect(await found(run, '王芳在杭州教书。')).toEqual(['王芳/PER', '杭州/LOC']);
  });
});

describe('a checkpoint', () => {
  const bytes = readFileSync(new URL('../fixtures/train/checkpoint-v1.safetensors', import.meta.url));

  it('of version 1 resumes', async () => {
    const saved = readCheckpoint(bytes);
    expect([saved.progress.step, saved.progress.epochs.length]).toEqual([19, 1]);
    const { run } = await trainOnWasm(saved);
    expect(run.progress.step).toBe(totalSteps(saved));
    expect(await found(run, '王芳明天去昆明。')).toEqual(['王芳/PER', '昆明/LOC']);
  });

  it.each(['{"version', '"plan', '"train', '"dev'])(
    'is refused as damaged with a wrong byte at %s',
    (text) => {
      const damaged = Buffer.from(bytes);
      const escaped = text.replaceAll('"', '\\"');
      const at = damaged.includes(escaped) ? damaged.indexOf(escaped) + 3 : damaged.indexOf(text);
      damaged.write('x', at);
      expect(() => readCheckpoint(damaged)).toThrow(/checkpoint is damaged/);
    },
  );

  it('is refused by name when it is newer, cut short, or a model', () => {
    const newer = { ...readSafetensors(bytes), metadata: { 'zhuanming.checkpoint': '{"version": 3}' } };
    expect(() => readCheckpoint(writeSafetensors(newer))).toThrow(/version 3/);
    expect(() => readCheckpoint(bytes.subarray(0, -10))).toThrow(/truncated/);
    expect(() => readCheckpoint(writeModel(start.model))).toThrow(/not a training checkpoint/);
  });
});
