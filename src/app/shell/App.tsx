import { type CSSProperties, lazy, type ReactNode, useEffect, useState } from 'react';
import { BackupMenu } from '../backup/BackupMenu.tsx';
import { CorrectionBar } from '../corrections/CorrectionBar.tsx';
import { useLanguage } from '../i18n/index.ts';
import { askWhy } from '../lattice/store.ts';
import { BackendBadge, ModelBadge } from '../models/Badges.tsx';
import { StorageControls } from '../storage/StorageControls.tsx';
import { Surface } from '../surface/Surface.tsx';
import { FileNotesButton } from '../open/FileNotesButton.tsx';
import { TextBar } from '../surface/TextBar.tsx';
import { usePanel } from '../ui/panel.ts';
import styles from './App.module.css';
import { Boundary } from './Boundary.tsx';
import { Divider } from './Divider.tsx';
import { DropTarget } from './DropTarget.tsx';
import { Header } from './Header.tsx';
import { PanelHost } from './PanelHost.tsx';
import { PANELS } from './panels.ts';
import { Toasts } from './Toasts.tsx';

const LatticePane = lazy(async () => ({ default: (await import('../lattice/LatticePane.tsx')).LatticePane }));

function Texts(): ReactNode {
  return (
    <div className={styles.texts}>
      <TextBar>
        <FileNotesButton />
      </TextBar>
      <Surface />
      <CorrectionBar onWhy={askWhy} />
    </div>
  );
}

/** The text above, and its lattice below. */
function Workspace(): ReactNode {
  const [share, setShare] = useState(44);
  return (
    <div className={styles.workspace} style={{ '--share': `${share}%` } as CSSProperties}>
      <Texts />
      <Divider share={share} onChange={setShare} />
      <div className={styles.lattice}>
        <Boundary>
          <LatticePane />
        </Boundary>
      </div>
    </div>
  );
}

export function App(): ReactNode {
  const language = useLanguage((state) => state.language);
  const panel = usePanel((state) => state.open);
  useEffect(() => void (document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'), [language]);
  return (
    <div className={styles.app}>
      <Header />
      <main data-placement={panel && PANELS[panel].placement}>
        <Workspace />
        {panel && <PanelHost key={panel} name={panel} />}
        <Toasts />
      </main>
      <footer className={styles.footer}>
        <ModelBadge />
        <BackendBadge />
        <StorageControls>
          <BackupMenu />
        </StorageControls>
      </footer>
      <DropTarget />
    </div>
  );
}
