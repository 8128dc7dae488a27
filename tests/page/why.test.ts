import { expect, it } from 'vitest';
import { answerTo, cell, openLattice, press, typeSentence, violations } from '../support/lattice.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { expectMarks, selectWords, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

/** Would take 高峰 for a person, were it not a listed word. It knows 北京 for a place. */
function modelWithWordList() {
  const model = lookupModel({ 高: 'B-PER', 峰: 'I-PER', 北: 'B-LOC', 京: 'I-LOC', 在: 'O' });
  const count = model.tags.length;
  const embedding = { rows: 4, cols: 1, data: new Float32Array([1, 1, 1, 1]) };
  const words = Uint32Array.from('高峰', (character) => model.vocabulary.get(character)!);
  model.inputs.push({
    kind: 'wordList',
    embedding,
    words,
    lengths: Uint32Array.of(2),
    groups: Uint32Array.of(0),
  });
  const direction = model.recurrent[0]!.directions[0]!;
  // A match lights the unit of O, and dims the two of a person.
  const added = (row) => [3, -2.6, -2.6][row - 2 * count] ?? 0;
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
      'The strongest clue against it is the word 高峰 (in its word list).',
  );
  const { emissions } = why.gap;
  expect(await page.locator('[data-gap]').textContent()).toMatch(
    new RegExp(
      `trails the rival's by ${(-emissions).toFixed(2)} points: ${(-emissions).toFixed(2)} from emissions.* 0.00 from transitions`,
    ),
  );
  expect(await page.locator('[data-matched]').textContent()).toMatch('高峰');
  expect(await page.locator('[data-why] figcaption').textContent()).toMatch('the effect of hiding one input');
  expect(await page.locator('[data-bar]').count()).toBe(why.inputs.length);
  await page.locator('[data-path=asked] rect').first().waitFor();
  await page.getByText('The figures for all').click();
  expect(await page.locator('[data-input=word]').textContent()).toMatch(
    `−${(-why.inputs[0].effect).toFixed(1)}`,
  );
  expect(await violations(page)).toEqual([]);

  await page.locator('mark', { hasText: '北京' }).click();
  expect(await answerTo(page, 'Why is 北京 a place?')).toMatch(
    /The model is .* sure\..* clue for it is the character [北京].* does not know 龑/,
  );
  await press(page, 'Why not a person?');
  expect(await answerTo(page, 'Why is 北京 not a person?')).toMatch('prefers a place');
  await press(page, '中文');
  expect(await answerTo(page, '“北京”为什么不是人名？')).toMatch('它更倾向于把它当作地名');
});

it('names the correction or the dictionary entry that decided, which the lattice then honours', async () => {
  const { page } = await openLattice(modelWithWordList(), '高峰在北京');
  await selectWords(page, '高峰');
  await press(page, 'person');
  expect(await answerTo(page, 'Why is 高峰 a person?')).toMatch(
    /^Your correction decides it: 高峰 is a person\. On its own, the model gives that/,
  );
  expect(await cell(page, 0, 'B-PER').getAttribute('data-on-path')).toBe('true');
  await cell(page, 0, 'O').hover();
  expect(await page.getByRole('tooltip').textContent()).toMatch('Ruled out by a correction');

  await openPanel(page, 'Dictionary');
  await page.locator('[data-panel]').getByRole('textbox').fill('北京 ORG');
  await expectMarks(page, ['高峰 PER 0-2', '北京 ORG 3-5']);
  await page.locator('mark', { hasText: '北京' }).click();
  expect(await answerTo(page, 'Why is 北京 an organisation?')).toMatch(
    /^Your dictionary decides it: it lists 北京 as an organisation\. On its own, .* prefers a place/,
  );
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
