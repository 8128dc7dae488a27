import type { ReactNode } from 'react';
import { useDocuments } from '../document/store.ts';
import { defineMessages } from '../i18n/index.ts';
import { Button } from '../ui/index.ts';
import { togglePanel } from '../ui/panel.ts';
import { useOpening } from './store.ts';

const useMessages = defineMessages({
  en: { label: 'File notes', hint: 'What was left out of this file, and other ways to read it' },
  zh: { label: '文件说明', hint: '此文件中略去的内容，以及其他读取方式' },
});

/** Stays after the notices have gone, for as long as the document's file can be read again. */
export function FileNotesButton(): ReactNode {
  const t = useMessages();
  const id = useDocuments((state) => state.activeId);
  const opened = useOpening((state) => state.byDocument[id!]);
  if (!opened || opened.notices.length + opened.answered.length === 0) return null;
  return (
    <Button variant="quiet" title={t.hint} onClick={() => togglePanel('open')}>
      {t.label}
    </Button>
  );
}
