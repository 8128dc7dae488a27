import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { createTagger } from '../../src/library/node.ts';
import { readModel } from '../../src/model/file.ts';
import { readTrainingFiles } from '../../src/train/data/files.ts';
import { openPage } from '../support/browser.ts';
import { alerts, button, marks, textBox, untilSaved } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';
import { openWithToyModel } from '../support/toy-page.ts';

const sentenceOf = (page: Page) => page.locator('[data-card]').textContent();
const namesOf = (page: Page) =>
  page.$$eval('[data-card] [data-name]', (all) =>
    all.map(({ textContent, dataset }) => `${textContent} ${dataset.name}`),
  );
const checkedCount = async (page: Page) =>
  Number(await page.locator('[data-checked]').getAttribute('data-checked'));

/** Presses a key, and waits until its sentence has gone. */
async function answer(page: Page, key: string) {
  const before = await sentenceOf(page);
  await page.keyboard.press(key);
  await page
    .getByRole('group', { name: 'The sentence to check' })
    .getByText(before, { exact: true })
    .waitFor({ state: 'detached' });
}

async function dragOver(page: Page, name: string) {
  const start = (await sentenceOf(page)).indexOf(name);
  const character = (index: number) => page.locator(`[data-character="${index}"]`).last();
  await character(start).dragTo(character(start + name.length - 1));
}

const DRUGS = [
  '阿司匹林',
  '布洛芬',
  '青霉素',
  '二甲双胍',
  '头孢呋辛',
  '奥美拉唑',
  '红霉素',
  '氯雷他定',
  '地塞米松',
  '硝苯地平',
];
const NOTES = [
  '患者口服#后症状缓解。',
  '医生给王芳开了#，每天两次。',
  '入院后给予#治疗。',
  '李明对#过敏。',
].flatMap((pattern, n) => DRUGS.filter((_, i) => (i + n) % 2).map((drug) => pattern.replace('#', drug)));
const PLAIN = ['患者昨天从北京转来。', '入院后给予吸氧。', '体温正常，睡眠良好。', '建议多喝水，注意休息。'];

test('goes from raw text and two seed words to a small model that finds the new type and the old ones', async () => {
  const page = await openPage();
  await textBox(page).fill([...PLAIN, ...NOTES].join('\n'));
  await openPanel(page, 'Label');
  await page.getByLabel('A type to teach').fill('DRUG');
  await page.getByLabel('Seed words').fill('阿司匹林 布洛芬');
  await button(page, 'Start labelling').click();
  expect(await sentenceOf(page)).toMatch(/阿司匹林|布洛芬/);
  expect(await namesOf(page)).toContainEqual(expect.stringMatching(/^(阿司匹林|布洛芬) DRUG/));

  for (let count = 0; count < 16; count++) {
    const sentence = await sentenceOf(page);
    const drug = DRUGS.find((name) => sentence.includes(name));
    if (drug && !(await namesOf(page)).includes(`${drug} DRUG`)) await dragOver(page, drug);
    await answer(page, 'a');
  }
  expect(await checkedCount(page)).toBe(16);
  await page.keyboard.press('r');
  await page.getByText('Now labelling with ner-tuned.').waitFor({ timeout: 240_000 });

  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  const model = readFileSync(await saved.path());
  expect(model.length).toBeLessThan(1.1 * readFileSync('public/models/ner.safetensors').length);
  const tagger = await createTagger({ model, backend: 'wasm' });
  const found = async (text: string) =>
    (await tagger.tag(text)).entities.map(({ text, type }) => `${text} ${type}`);
  expect(await found('张伟在上海住院，口服阿司匹林后好转。')).toEqual([
    '张伟 PER',
    '上海 LOC',
    '阿司匹林 DRUG',
  ]);
  expect(await found('作业写完了，王芳去清华大学上课。')).toEqual(['王芳 PER', '清华大学 ORG']);

  await button(page, 'Report').click();
  expect(await page.locator('[data-figure=learnt]').textContent()).toMatch(/^(\d+) of \1$/);
  expect(await page.locator('[data-figure=f1]').count()).toBe(0);
  expect(await button(page, 'In use').isDisabled()).toBe(true);
  const gained = await page.locator('[data-change=gained] b').allTextContents();
  expect(new Set(gained.slice(0, 6)).size).toBe(6);
  const change = page.locator('[data-change=gained]').last();
  const name = await change.locator('b').textContent();
  expect(DRUGS).toContain(name);
  await change.click();
  await page
    .getByRole('group', { name: 'Correct the selected text' })
    .getByText(name, { exact: true })
    .waitFor();
}, 400_000);

test('is worked from the keyboard, and what is checked is stored and exported', async () => {
  const page = await openWithToyModel();
  const sentences = ['王芳在杭州教书。', '李明明天去北京。', '昆明有3所大学。'];
  await textBox(page).fill([...sentences, '昆明有5所大学！'].join('\n'));
  await openPanel(page, 'Label');
  await button(page, 'Start labelling').click();

  // A new type, on the last two characters before the full stop.
  const first = await sentenceOf(page);
  for (const key of ['ArrowLeft', 'ArrowLeft', 'Shift+ArrowLeft', 't']) await page.keyboard.press(key);
  await page.keyboard.type('THING\n');
  const names = await namesOf(page);
  expect(names.at(-1)).toBe(`${first.slice(-3, -1)} THING`);
  await answer(page, 'Enter');
  await page.keyboard.press('z');
  await expect.poll(() => sentenceOf(page)).toBe(first);
  expect([await checkedCount(page), await namesOf(page)]).toEqual([0, names]);
  await answer(page, 'a');

  const second = await sentenceOf(page);
  expect(await namesOf(page)).not.toEqual([]);
  await answer(page, 'x');
  const third = await sentenceOf(page);
  await answer(page, 's');
  await page.getByText('No sentence is left to check.').waitFor();
  expect([first, second, third].toSorted()).toEqual(sentences.toSorted());

  await untilSaved(page);
  await page.reload();
  await expect.poll(async () => (await marks(page)).join()).toContain('THING');
  await openPanel(page, 'Export');
  await page.getByRole('radio', { name: 'JSONL' }).check();
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  const exported = readFileSync(await saved.path());
  const records = exported
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const recordOf = (sentence: string) => records.find(({ text }) => text === sentence);
  expect(recordOf(first).checked).toEqual([[0, 8]]);
  expect(recordOf(first).entities.map(({ text, type }) => `${text} ${type}`)).toEqual(names);
  expect(recordOf(second)).toMatchObject({ checked: [[0, 8]], entities: [] });
  expect(recordOf(third).checked).toBeUndefined();

  const files = { train: [{ name: 'export.jsonl', bytes: exported }], corrections: true };
  const { train } = await readTrainingFiles(files);
  const taughtBy = (sentence: string) => train.find(({ text }) => text === sentence);
  expect(taughtBy(first).spans.map(({ type }) => type)).toEqual(names.map((name) => name.split(' ')[1]));
  expect(taughtBy(second)).toMatchObject({ checked: true });
  expect(new Set(taughtBy(second).spans.map(({ type }) => type))).toEqual(new Set([null]));
  expect(taughtBy(third)).toMatchObject({ partial: true, spans: [] });
});

async function startWithToyModel(sentences: string[], type = '') {
  const page = await openWithToyModel();
  await textBox(page).fill(sentences.join('\n'));
  await openPanel(page, 'Label');
  await page.getByLabel('A type to teach').fill(type);
  await button(page, 'Start labelling').click();
  return page;
}

test('offers each sentence once, even if answers and undos outrun the tagging', async () => {
  const sentences = ['王芳在杭州教书。', '李明明天去北京。', '昆明有3所大学。'];
  const page = await startWithToyModel(sentences);
  const offered = [await sentenceOf(page)];
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    window.tagging = Promise.resolve();
    Worker.prototype.postMessage = function (message, ...rest) {
      const send = () => post.call(this, message, ...rest);
      if (message.path?.[0] !== 'tagSentences') return send();
      window.tagging = window.tagging.then(() => new Promise((go) => setTimeout(go, 800))).then(send);
    };
  });
  for (const key of ['s', 'z', 's']) await page.keyboard.press(key);
  while (offered.length < sentences.length) {
    offered.push(await sentenceOf(page));
    await answer(page, 's');
  }
  await page.evaluate(() => window.tagging.then(() => new Promise((go) => setTimeout(go, 300))));
  await expect
    .poll(() => page.getByRole('group', { name: 'The sentence to check' }).textContent())
    .toMatch(/^No sentence is left to check/);
  expect(offered.toSorted()).toEqual(sentences.toSorted());
});

test('a type that is made late offers the checked sentences again, with the names marked since', async () => {
  const page = await startWithToyModel(['王芳在杭州教书。', '李明在昆明教书。']);
  const first = await sentenceOf(page);
  const names = await namesOf(page);
  await answer(page, 'a');
  await page.locator('[data-card]').waitFor();
  await page.keyboard.press('t');
  await page.keyboard.type('JOB\n');
  await dragOver(page, '教书');
  await answer(page, 'a');

  await page.getByText('The sentences that you checked earlier count as holding no JOB.').waitFor();
  await button(page, 'Check them again').click();
  expect([await sentenceOf(page), await namesOf(page)]).toEqual([first, [...names, '教书 JOB']]);
  await answer(page, 'a');
  await page.getByText('No sentence is left to check.').waitFor();
  expect(await page.locator('[data-checked]').textContent()).toMatch(/^2 sentences checked.*JOB 2/);

  await page.keyboard.press('z');
  expect([await sentenceOf(page), await checkedCount(page)]).toEqual([first, 2]);
  await page.getByRole('radio', { name: 'Words' }).check();
  await button(page, 'Start labelling').click();
  await page.locator('[data-model=ner]').waitFor();
});

test('asks before retraining on a type that matches an old one, and offers the model after a reload', async () => {
  const people = ['李明', '王芳', '赵敏'];
  const page = await startWithToyModel(
    people.map((name) => `${name}明天去杭州。`),
    'NAME',
  );
  for (let count = 0; count < people.length; count++) {
    await dragOver(page, (await sentenceOf(page)).slice(0, 2));
    await answer(page, 'a');
  }
  // The question comes a while before its worker ends.
  await page.evaluate(() => {
    const listen = Worker.prototype.addEventListener;
    Worker.prototype.addEventListener = function (type, listener) {
      listen.call(this, type, (event) => setTimeout(listener, 1000, event));
    };
  });
  await page.keyboard.press('r');
  await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('NAME looks like PER')]);
  await button(page, 'Treat NAME as PER').click();
  await page.getByText('Now labelling with ner-tuned.').waitFor();

  await untilSaved(page);
  await page.reload();
  await openPanel(page, 'Label');
  await button(page, 'Start labelling').click();
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  expect(readModel(readFileSync(await saved.path())).card.types).toEqual(['LOC', 'PER']);
});
