import { expect, it } from 'vitest';
import {
  answerTo,
  cell,
  figure,
  openLattice,
  pathOnScreen,
  press,
  readCells,
  showView,
  typeSentence,
  violations,
} from '../support/lattice.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { drop, expectMarks, openWithKnownModels, selectWords, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

/** Would take 高峰 for a person, were it not part of a listed word. It knows 北京 for a place. */
function modelWithWordList(word = '高峰', dimming = 2.6) {
  const model = lookupModel({ 高: 'B-PER', 峰: 'I-PER', 北: 'B-LOC', 京: 'I-LOC', 在: 'O', 来: 'O' });
  const count = model.tags.length;
  const embedding = { rows: 4, cols: 1, data: new Float32Array([1, 1, 1, 1]) };
  const words = Uint32Array.from(word, (character) => model.vocabulary.get(character)!);
  model.inputs.push({
    kind: 'wordList',
    embedding,
    words,
    lengths: Uint32Array.of(word.length),
    groups: Uint32Array.of(0),
  });
  const direction = model.recurrent[0]!.directions[0]!;
  // A match lights the unit of O, and dims the two of a person.
  const added = (row) => [3, -dimming, -dimming][row - 2 * count] ?? 0;
  const rows = Array.from({ length: 4 * count }, (_, row) => [
    ...direction.input.data.subarray(row * count, (row + 1) * count),
    added(row),
  ]);
  direction.input = { rows: 4 * count, cols: count + 1, data: Float32Array.from(rows.flat()) };
  return model;
}

it('tells a newcomer why a name was missed, and why another was found', async () => {
  const { page, explain } = await openLattice(modelWithWordList(), '高峰在北京龑');
  await press(page, 'Close the lattice');
  await selectWords(page, '高峰');
  await press(page, 'Why?');
  const { why } = await explain({ why: { start: 0, end: 2, type: 'PER' } });
  const [chance, rival] = [(100 * why.asked.probability).toFixed(1), Math.round(100 * why.rival.probability)];
  expect(await answerTo(page, 'Why is 高峰 not a person?')).toMatch(
    `The model gives that ${chance}%, and prefers no name at all (${rival}%). ` +
      `The strongest clue against it is the word 高峰 itself (in the model's word list): with that hidden, the chance would be ` +
      (why.inputs[0].probabilityWithout > 0.99
        ? 'over 99%'
        : `${Math.round(100 * why.inputs[0].probabilityWithout)}%`),
  );
  const { emissions } = why.gap;
  expect(await page.locator('[data-gap]').textContent()).toMatch(
    `trails the rival's by ${(-emissions).toFixed(2)}: emissions −${(-emissions).toFixed(2)}, transitions 0.00.`,
  );

  expect(await page.locator('[data-why] figcaption').textContent()).toMatch('The effect of hiding one input');
  expect(await page.locator('[data-input]').count()).toBe(why.inputs.length);
  await page.locator('[data-path=asked] rect').first().waitFor();

  expect(await page.locator('[data-input=word]').getAttribute('title')).toMatch(
    `−${(-why.inputs[0].effect).toFixed(1)}`,
  );
  expect(await violations(page)).toEqual([]);

  await page.locator('mark', { hasText: '北京' }).click();
  expect(await answerTo(page, 'Why is 北京 a place?')).toMatch(
    /The model is .* sure;.* clue for it is the character [北京] inside it.* does not know 龑/,
  );
  await press(page, 'Why not a person?');
  expect(await answerTo(page, 'Why is 北京 not a person?')).toMatch('prefers a place');
  await press(page, '中文');
  expect(await answerTo(page, '“北京”为什么不是人名？')).toMatch('它更倾向于把它当作地名');
});

it('names the correction, dictionary entry or pattern that decided, which the lattice then honours', async () => {
  const { page } = await openLattice(modelWithWordList(), '高峰在北京，2023年5月1日');
  await selectWords(page, '高峰');
  await press(page, 'person');
  expect(await answerTo(page, 'Why is 高峰 a person?')).toMatch(
    /^Your correction decides it: 高峰 is a person\. On its own, the model gives that/,
  );
  expect(await cell(page, 0, 'B-PER').getAttribute('data-on-path')).toBe('true');
  await cell(page, 0, 'O').hover();
  expect(await page.getByRole('tooltip').textContent()).toMatch(
    'Ruled out. Your correction makes 高峰 a person.',
  );

  await openPanel(page, 'Dictionary');
  await page.locator('[data-panel]').getByRole('textbox').fill('北京 ORG');
  await expectMarks(page, ['高峰 PER 0-2', '北京 ORG 3-5']);
  await page.locator('mark', { hasText: '北京' }).click();
  expect(await answerTo(page, 'Why is 北京 an organisation?')).toMatch(
    /^Your dictionary decides it: it lists 北京 as an organisation\. On its own, .* prefers a place/,
  );

  await press(page, 'What to find');
  await page.getByRole('switch', { name: 'Dates, sums and identifiers' }).check();
  await page.keyboard.press('Escape');
  await page.locator('mark[data-type=DATE]').click();
  expect(await answerTo(page, 'Why is 2023年5月1日 a date?')).toMatch(/^A pattern decides it/);
  expect(await page.locator('[data-known]').textContent()).toMatch('A pattern makes');
});

it('shows in the lattice what a name elsewhere in the document adds, and the sums hold with it', async () => {
  const { page } = await openLattice(modelWithWordList('高峰来', 2.05), '高峰在北京');
  await textBox(page).fill('高峰在北京。高峰来了。');
  await press(page, 'What to find');
  await page.getByRole('switch', { name: "Use the document's own names" }).check();
  await page.keyboard.press('Escape');
  await page.locator('mark[data-start="6"]').click();
  expect(await answerTo(page, 'Why is 高峰 a person?')).toMatch(
    /^高峰 is a person elsewhere in this document\. That decides it here, and puts the chance at \d+%\. On its own, the model gives that/,
  );
  const confidence = (await page.locator('mark[data-start="6"]').getAttribute('title'))!.match(/\d+%/)![0];
  expect(await page.locator('[data-answer]').textContent()).toMatch(`puts the chance at ${confidence}`);
  expect(await page.locator('[data-known]').textContent()).toMatch(
    'elsewhere in the document, and gets a bonus',
  );
  expect(await page.locator('[data-bonus]').count()).toBe(2);

  await showView(page, 'Viterbi');
  await cell(page, 1, 'I-PER').hover();
  await page.getByRole('tooltip').waitFor();
  const terms = (await page.getByRole('tooltip').locator('[data-winner] td').allTextContents()).map(figure);
  const [previous, transition, emission, bonus, total] = terms;
  expect(bonus).toBe(Number(await page.locator('[data-bonus]').last().getAttribute('data-bonus')));
  expect(previous + transition + emission + bonus).toBeCloseTo(total, 1.6);
  expect(
    (await readCells(page)).find(({ position, tag }) => position === 1 && tag === 'I-PER')!.value,
  ).toBeCloseTo(total, 0.9);
});

it("explains a labelled file's mistake, although the text shows its labels", async () => {
  const { page } = await openLattice(modelWithWordList(), '在');
  await drop(page, { 'gold.jsonl': '{"text":"高峰在北京","spans":[[0,2,"PER"],[3,5,"LOC"]]}' });
  await expectMarks(page, ['高峰 PER 0-2', '北京 LOC 3-5']);
  expect(await answerTo(page, 'Why is 高峰 not a person?')).toMatch(/^The model gives that/);
  expect(await pathOnScreen(page)).toEqual(['O', 'O', 'O', 'B-LOC', 'I-LOC']);
  expect(await page.locator('[data-path=gold] rect').count()).toBe(2);
});

it('explains a word and its part of speech', async () => {
  const page = await openWithKnownModels();
  await typeSentence(page, '他在北京读书。');
  await page.getByRole('radio', { name: 'Parts of speech' }).check();
  await page.locator('mark[data-type=v]').click();
  expect(await answerTo(page, 'Why is 读书 a verb?')).toMatch(/sure.* clue for it is the character [读书]/);
  await selectWords(page, '京读');
  expect(await answerTo(page, 'Why is 京读 not')).toMatch('prefers 北京 as a place and 读书 as a verb');
});

it('asks about the least certain name while nothing is selected, and otherwise says what to do', async () => {
  const { page } = await openLattice(modelWithWordList(), '在北京');
  expect(await answerTo(page, 'Why is 北京 a place?')).toMatch('sure');
  await typeSentence(page, '在在');
  await page.getByText('Select any part of the sentence').waitFor();
  await textBox(page).fill('<img src=x>');
  await selectWords(page, '<img');
  await answerTo(page, 'Why is <img not');
  expect(await page.locator('[data-lattice] img').count()).toBe(0);
});
