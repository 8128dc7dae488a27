import { defineMessages } from '../i18n/index.ts';
import type { Records } from '../storage/layout.ts';
import { recordsOf } from '../storage/records.ts';
import { notify } from '../ui/alerts.ts';
import { openPanel } from '../ui/panel.ts';

/** Each run has its own record, so that two tabs never overwrite each other's. */
export type RunKey = `training:${string}`;

export type StoredRun = Records[RunKey] & { key: RunKey };

const messages = defineMessages({
  en: { unfinished: 'A training run is unfinished.', show: 'Show' },
  zh: { unfinished: '有一次训练尚未完成。', show: '查看' },
});

/** Newest first. */
export function storedRuns(): StoredRun[] {
  return [...recordsOf('training')]
    .map(([id, run]) => ({ key: `training:${id}` as const, ...run }))
    .sort((a, b) => b.saved - a.saved);
}

/**
 * A tab holds a run's lock while it trains, and the browser frees the lock if the tab goes. `work` waits for it.
 * Plain HTTP has no locks.
 */
export function withRunLock(key: RunKey, work: () => Promise<void>): Promise<void> {
  return navigator.locks ? navigator.locks.request(key, work) : work();
}

export async function isRunLocked(key: RunKey): Promise<boolean> {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return held.some(({ name }) => name === key);
}

/** All of training that the page loads at its start. */
export async function offerUnfinishedTraining(): Promise<void> {
  const [latest] = storedRuns();
  if (latest?.end !== 'paused' || (await isRunLocked(latest.key))) return;
  const { unfinished, show } = messages.current();
  notify(unfinished, { label: show, run: () => openPanel('train') });
}
