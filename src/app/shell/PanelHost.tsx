import { type ComponentType, lazy, type ReactNode, useEffect, useRef } from 'react';
import { useLanguage } from '../i18n/index.ts';
import { loadWordings } from '../problems/index.ts';
import { Button, Icon } from '../ui/index.ts';
import { closePanel, type PanelName } from '../ui/panel.ts';
import styles from './App.module.css';
import { Boundary } from './Boundary.tsx';
import { useMessages } from './messages.ts';
import { PANELS } from './panels.ts';

const contents = Object.fromEntries<ComponentType>(
  Object.entries(PANELS).map(([name, { load }]) => [
    name,
    lazy(async () => ({ default: (await Promise.all([load(), loadWordings()]))[0] })),
  ]),
);

/** The frame around a panel. It takes the keyboard's focus, and gives it back on closing. */
export function PanelHost({ name }: { name: PanelName }): ReactNode {
  const t = useMessages();
  const title = PANELS[name].title[useLanguage((state) => state.language)];
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    frame.current!.focus({ preventScroll: true });
    return () => void (document.activeElement === document.body && opener?.focus({ preventScroll: true }));
  }, []);
  const Content = contents[name]!;
  return (
    <section ref={frame} className={styles.panel} aria-label={title} tabIndex={-1} data-panel={name}>
      <div className={styles.panelBar}>
        <h2>{title}</h2>
        <Button variant="quiet" aria-label={t.close} title={t.close} onClick={closePanel}>
          <Icon name="close" />
        </Button>
      </div>
      <div className={styles.panelBody}>
        <Boundary>
          <Content />
        </Boundary>
      </div>
    </section>
  );
}
