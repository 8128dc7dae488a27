import { createBackend } from '../../src/backends/select.ts';
import { runLoop } from '../../src/train/loop.ts';
import { seededRandom } from '../../src/train/random.ts';

const NAMES = {
  PER: ['李明', '王芳', '赵敏', '刘洋', '陈小雨'],
  LOC: ['杭州', '北京', '昆明', '上海', '成都'],
  DRUG: ['阿司匹林', '布洛芬', '青霉素'],
};
const PATTERNS = [
  '{PER}明天去{LOC}。',
  '{PER}在{LOC}教书。',
  '从{LOC}来了{PER}和{PER}。',
  '{LOC}有3所大学。',
];

/** A text with `{TYPE name}` marks as a labelled one. */
export function labelled(marked) {
  const result = { text: '', spans: [] };
  for (const [, type, name, plain] of marked.matchAll(/\{(\S+?) (.+?)\}|([^{]+)/gsu)) {
    const start = [...result.text].length;
    result.text += name ?? plain;
    if (type) result.spans.push({ start, end: start + [...name].length, type: type === '-' ? null : type });
  }
  return result;
}

/** Made-up sentences that a tiny model learns in a moment. */
export function toyCorpus(count, patterns = PATTERNS, seed = 1) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const sentence = () => pick(patterns).replace(/\{(\w+)\}/g, (_, type) => `{${type} ${pick(NAMES[type])}}`);
  return Array.from({ length: count }, () => labelled(sentence()));
}

export const DRUG_PATTERNS = ['{PER}吃了{DRUG}。', '医生给{PER}开了{DRUG}。', '{DRUG}在{LOC}卖完了。'];

export const TINY = { embedding: 8, units: 8, epochs: 5, rate: 0.03, dropout: 0.1 };

export const jsonLines = (texts) =>
  texts.map(({ text, spans }) => JSON.stringify({ text, spans: spans.map(Object.values) })).join('\n');

export const openBackend = (name) => createBackend(name, async () => undefined);

export const trainOnWasm = (run, options = {}) =>
  runLoop(run, { backend: 'wasm', open: openBackend, ...options });
