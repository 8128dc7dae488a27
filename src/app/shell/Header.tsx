import type { ReactNode } from 'react';
import { setLanguage, useLanguage } from '../i18n/index.ts';
import { setLessonOpen, useLesson } from '../lesson/store.ts';
import { Button, Icon, MenuItem, Popover } from '../ui/index.ts';
import { openPanel, type PanelName, togglePanel, usePanel } from '../ui/panel.ts';
import styles from './App.module.css';
import { useMessages } from './messages.ts';
import { type Panel, PANELS } from './panels.ts';

const panels = Object.entries(PANELS) as [PanelName, Panel][];

export function Header(): ReactNode {
  const t = useMessages();
  const language = useLanguage((state) => state.language);
  const open = usePanel((state) => state.open);
  const isInLesson = useLesson(({ isOpen }) => isOpen);
  const other = language === 'en' ? 'zh' : 'en';
  return (
    <header className={styles.header}>
      <h1>
        <span lang="zh">专名</span> Zhuanming
      </h1>
      <p>{t.tagline}</p>
      <nav aria-label={t.tools}>
        <Button variant="quiet" aria-pressed={isInLesson} onClick={() => setLessonOpen(!isInLesson)}>
          {t.lesson}
        </Button>
        {panels.map(
          ([name, { title, button }]) =>
            button === 'toolbar' && (
              <Button
                key={name}
                variant="quiet"
                className={styles.wideOnly}
                aria-pressed={name === open}
                onClick={() => togglePanel(name)}
              >
                {title[language]}
              </Button>
            ),
        )}
        <Popover
          label={
            <>
              {t.more} <Icon name="down" />
            </>
          }
          width={200}
        >
          {panels.map(
            ([name, { title, button, startsGroup }]) =>
              button && (
                <div key={name} className={button === 'toolbar' ? styles.narrowOnly : undefined}>
                  {startsGroup && <hr />}
                  <MenuItem aria-current={name === open} onClick={() => openPanel(name)}>
                    {title[language]}
                  </MenuItem>
                </div>
              ),
          )}
        </Popover>
        <Button variant="quiet" lang={other} onClick={() => setLanguage(other)}>
          {t.otherLanguage}
        </Button>
      </nav>
    </header>
  );
}
