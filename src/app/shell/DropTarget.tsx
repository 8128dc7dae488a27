import { type ReactNode, useEffect, useState } from 'react';
import { reportError } from '../ui/alerts.ts';
import { filesOf, takeFiles } from './drop.ts';
import { useMessages } from './messages.ts';
import styles from './overlays.module.css';

/** Makes the whole window take files. A part that takes a drop itself calls `preventDefault` on it. */
export function DropTarget(): ReactNode {
  const t = useMessages();
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      handle: (event: DragEvent) => void,
      capture = false,
    ): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && handle(event), {
        signal: listening.signal,
        capture,
      });
    on('dragenter', () => setDepth((depth) => depth + 1));
    on('dragleave', () => setDepth((depth) => Math.max(0, depth - 1)));
    on('dragover', (event) => event.preventDefault());
    on('drop', () => setDepth(0), true);
    on('drop', (event) => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      filesOf(event.dataTransfer!).then(takeFiles, reportError);
    });
    return () => listening.abort();
  }, []);
  if (depth === 0) return null;
  return (
    <div className={styles.veil}>
      <p>{t.drop}</p>
      <small>{t.dropNote}</small>
    </div>
  );
}
