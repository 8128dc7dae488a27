import type { Page } from 'playwright-core';

/** Opens a panel by its title, whether its button is in the header or in the header's menu. */
export async function openPanel(page: Page, title: string) {
  const entry = page.locator('header nav').getByRole('button', { name: title, exact: true });
  const menu = page.locator('header nav [popovertarget]');
  await menu.waitFor();
  if (!(await entry.isVisible())) await menu.click();
  await entry.click();
}
