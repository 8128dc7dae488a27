import { type CSSProperties, lazy, type ReactNode, useEffect, useState } from 'react';
import { BackupControls } from '../backup/BackupControls.tsx';
import { CorrectionBar } from '../corrections/CorrectionBar.tsx';
import { activeDocument } from '../document/store.ts';
import { analysisOf, useTagging } from '../document/tagging.ts';
import { useLanguage } from '../i18n/index.ts';
import { askWhy, showLattice, useLatticePane } from '../lattice/store.ts';
import { useLesson } from '../lesson/store.ts';
import { BackendBadge, ModelBadge } from '../models/Badges.tsx';
import { ViewSwitch } from '../models/ViewSwitch.tsx';
import { StorageControls } from '../storage/StorageControls.tsx';
import { Surface } from '../surface/Surface.tsx';
import { FileNotesButton } from '../open/FileNotesButton.tsx';
import { TextBar } from '../surface/TextBar.tsx';
import { Icon } from '../ui/index.ts';
import { usePanel } from '../ui/panel.ts';
import styles from './App.module.css';
import { Boundary } from './Boundary.tsx';
import { Divider } from './Divider.tsx';
import { DropTarget } from './DropTarget.tsx';
import { Header } from './Header.tsx';
import { Invitation } from './Invitation.tsx';
import { useMessages } from './messages.ts';
import { PanelHost } from './PanelHost.tsx';
import { PANELS } from './panels.ts';
import { Toasts } from './Toasts.tsx';

const LatticePane = lazy(async () => ({ default: (await import('../lattice/LatticePane.tsx')).LatticePane }));
const Lesson = lazy(async () => ({ default: (await import('../lesson/Lesson.tsx')).Lesson }));

/** On a phone the answer is out of sight. */
function revealWhy(): void {
  askWhy();
  requestAnimationFrame(() =>
    document.querySelector(`.${styles.lattice}`)!.scrollIntoView({ block: 'nearest' }),
  );
}

function Texts(): ReactNode {
  return (
    <div className={styles.texts}>
      <TextBar>
        <FileNotesButton />
      </TextBar>
      <Surface />
      <Invitation />
      <CorrectionBar onWhy={revealWhy} />
    </div>
  );
}

/** The lattice's code is fetched only once the text has its first highlights. */
function Lattice(): ReactNode {
  const hasResults = useTagging(() => {
    const { isDone, totals } = analysisOf(activeDocument()!);
    return isDone || totals.tokens > 0;
  });
  const [isWanted, setWanted] = useState(false);
  useEffect(() => void (hasResults && setTimeout(setWanted, 0, true)), [hasResults]);
  return <Boundary>{isWanted && <LatticePane />}</Boundary>;
}

/** The lattice gains nothing from more than about 60% of an 860 px window, so the text gets the rest. */
const firstTextShare = (): number => 100 - 60 * Math.min(1, 860 / innerHeight);

/** The text above, and its lattice below. */
function Workspace(): ReactNode {
  const t = useMessages();
  const { isClosed, textShare: share = firstTextShare() } = useLatticePane();
  return (
    <div
      className={styles.workspace}
      style={{ '--share': `${share}%` } as CSSProperties}
      data-closed={isClosed}
    >
      <Texts />
      {isClosed ? (
        <button type="button" className={styles.reopen} onClick={() => showLattice()}>
          <Icon name="up" /> {t.showLattice}
        </button>
      ) : (
        <>
          <Divider share={share} onChange={(textShare) => useLatticePane.setState({ textShare })} />
          <div className={styles.lattice}>
            <Lattice />
          </div>
        </>
      )}
    </div>
  );
}

export function App(): ReactNode {
  const language = useLanguage((state) => state.language);
  const isInLesson = useLesson(({ isOpen }) => isOpen);
  const panel = usePanel((state) => state.open);
  useEffect(() => void (document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'), [language]);
  return (
    <div className={styles.app}>
      <Header />
      <main data-placement={panel && PANELS[panel].placement}>
        <Boundary>{isInLesson && <Lesson />}</Boundary>
        <Workspace />
        {panel && <PanelHost key={panel} name={panel} />}
        <Toasts />
      </main>
      <footer className={styles.footer}>
        <ViewSwitch />
        <ModelBadge />
        <BackendBadge />
        <StorageControls>
          <BackupControls />
        </StorageControls>
      </footer>
      <DropTarget />
    </div>
  );
}
