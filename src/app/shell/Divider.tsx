import type { ReactNode } from 'react';
import styles from './App.module.css';
import { useMessages } from './messages.ts';

const [LEAST, MOST, STEP] = [15, 85, 5];
const STEPS: Record<string, number> = { ArrowUp: -STEP, ArrowDown: STEP };

/** Drags to set how much of its parent's height, in percent, lies above it. */
export function Divider({ share, onChange }: { share: number; onChange(share: number): void }): ReactNode {
  const t = useMessages();
  const set = (wanted: number): void => onChange(Math.min(MOST, Math.max(LEAST, wanted)));
  return (
    <div
      className={styles.divider}
      role="separator"
      aria-label={t.resize}
      aria-valuenow={Math.round(share)}
      tabIndex={0}
      onKeyDown={({ key }) => set(share + (STEPS[key] ?? 0))}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { top, height } = currentTarget.parentElement!.getBoundingClientRect();
        set((100 * (clientY - top)) / height);
      }}
    />
  );
}
