import { defineMessages } from '../i18n/index.ts';
import { notify } from '../ui/alerts.ts';
import { openPanel } from '../ui/panel.ts';
import type { Records } from '../storage/layout.ts';
import { recordsOf } from '../storage/records.ts';

/** Each run has its own record, so that two tabs never overwrite each other's. */
export type RunKey = `training:${string}`;

const messages = defineMessages({
  en: { unfinished: 'A training run is unfinished.', show: 'Show' },
  zh: { unfinished: '有一次训练尚未完成。', show: '查看' },
});

export function latestRun(): (Records[RunKey] & { key: RunKey }) | undefined {
  return [...recordsOf('training')]
    .map(([id, run]) => ({ key: `training:${id}` as const, ...run }))
    .sort((a, b) => b.saved - a.saved)[0];
}

/** All of training that the page loads at its start. */
export function offerUnfinishedTraining(): void {
  if (latestRun()?.end !== 'paused') return;
  const { unfinished, show } = messages.current();
  notify(unfinished, { label: show, run: () => openPanel('train') });
}
