import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { teachingExperiments } from '../../bench/teaching.ts';

const ner = readFileSync('public/models/ner.safetensors');
const experiments = teachingExperiments('../shared/corpora', ner, 'wasm');
const before = await experiments.before();
const TIMEOUT = 1_200_000;

test.each(['added', 'removed'])(
  'five %s names are learnt, carry over, and cost at most 1 point on other text',
  async (kind) => {
    const { labels, otherSentences, news, everyday } = await experiments[kind]();
    expect(labels).toEqual({ total: 5, learnt: 5, missed: [] });
    expect(otherSentences.mended / otherSentences.total).toBeGreaterThanOrEqual(0.75);
    expect(before.news.f1 - news.f1).toBeLessThanOrEqual(1);
    expect(before.everyday.f1 - everyday.f1).toBeLessThanOrEqual(1);
  },
  TIMEOUT,
);

test(
  '200 résumé sentences teach their types to a small file, and cost at most 3 points on news',
  async () => {
    const { resumes, float32, bytes, news } = await experiments.resumes();
    expect(resumes.newTypes).toBeGreaterThanOrEqual(90);
    expect(before.news.f1 - news.f1).toBeLessThanOrEqual(3);
    // The 2,500 sentences of news do hold some titles, nationalities and degrees.
    expect(news.newNames).toBeLessThan(100);
    expect(Math.abs(bytes / ner.length - 1)).toBeLessThanOrEqual(0.1);
    expect(float32.f1 - resumes.f1).toBeLessThanOrEqual(0.2);
  },
  TIMEOUT,
);
