import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { createTagger } from '../../src/library/node.ts';
import { writeModel } from '../../src/model/file.ts';
import type { Model } from '../../src/model/model.ts';
import { openPage, type PageOptions } from './browser.ts';
import { textBox } from './page.ts';

/** Opens the page with `model` in place of the bundled one, beside the reference's `explain` for it. */
export async function openLattice(model: Model, text: string, options: PageOptions = {}) {
  const bytes = writeModel(model);
  const page = await openPage({
    ...options,
    prepare: (page) =>
      page.route('**/models/ner.safetensors*', (route) => route.fulfill({ body: Buffer.from(bytes) })),
  });
  await typeSentence(page, text);
  const reference = await createTagger({ model: bytes, backend: 'reference' });
  return { page, explain: (options?) => reference.explain(text, options) };
}

export async function typeSentence(page: Page, text: string) {
  await textBox(page).fill(text);
  await page.locator('[data-sentence][data-selected]', { hasText: text }).waitFor();

  await settled(page);
}

/** Waits until the lattice on screen is the one that was last asked for. */
export const settled = (page: Page) => page.locator('[data-lattice][aria-busy=false]:visible').waitFor();

export const cell = (page: Page, position: number, tag: string) =>
  page.locator(`[data-position="${position}"][data-tag="${tag}"]:visible`);

export const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

/** Chooses an entry of the lattice's menu. */
export async function explore(page: Page, name: string) {
  await page.locator('[data-explore]:visible').click();
  await page.locator('[data-lattice] :popover-open').getByRole('button', { name, exact: true }).click();
}

export const showView = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).check();

/** The answer to the question with this title, once it is there. */
export async function answerTo(page: Page, title: string) {
  const why = page.locator('[data-lattice][aria-busy=false] [data-why][aria-busy=false]', {
    has: page.getByRole('heading', { name: title }),
  });
  return (await why.locator('[data-answer]').textContent())!;
}

/** A figure as the page writes it, such as −3.2, −∞, 41.5% or <0.1%. */
export function figure(text: string | null): number {
  const value = Number(text!.replace('−', '-').replace('∞', 'Infinity').replace(/[<>%]/g, ''));
  return text!.endsWith('%') ? value / 100 : value;
}

export const term = async (scope, name: string) =>
  figure(await scope.locator(`[data-term=${name}]`).textContent());

export async function readCells(page: Page) {
  const cells = await page.locator('[data-position]:visible').evaluateAll((cells) =>
    cells.map((cell) => ({
      position: Number(cell.dataset.position),
      tag: cell.dataset.tag!,
      onPath: 'onPath' in cell.dataset,
      text: [...cell.querySelectorAll('text')].at(-1)!.textContent,
      spoken: cell.ariaLabel!.match(/: ([^,]*)/)?.[1],
    })),
  );
  return cells.map((cell) => ({ ...cell, value: figure(cell.text) })).sort((a, b) => a.position - b.position);
}

export const pathOnScreen = async (page: Page) =>
  (await readCells(page)).filter(({ onPath }) => onPath).map(({ tag }) => tag);

/** Each cell agrees with `table` [positions, tags] to the digits that it shows. */
export async function expectCells(page: Page, tags: string[], table: number[][], within = 0.051) {
  const cells = await readCells(page);
  const wrong = cells.filter(({ position, tag, value }) => {
    const expected = table[position]![tags.indexOf(tag)]!;
    return value !== expected && !(Math.abs(value - expected) <= within);
  });
  expect(cells.length).toBeGreaterThan(0);
  expect(wrong).toEqual([]);
}

/** The serious and critical accessibility violations in the lattice or the playground. */
export async function violations(page: Page, scope = '[data-lattice]') {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate(
    (scope) => window.axe.run(scope, { resultTypes: ['violations'] }),
    scope,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
