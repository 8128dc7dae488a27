import type { ReactNode } from 'react';
import { reportError } from '../ui/alerts.ts';
import { Button, Icon, MenuItem, Popover } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { MANY_TAGS } from './grid/layout.ts';
import { useWording } from './messages.ts';
import type { Scene } from './scene.ts';
import { type LatticeChoices, TOOLS } from './store.ts';
import type { Source } from './useLattice.ts';

interface MenuProps {
  source: Source;
  scene: Scene;
  choices: LatticeChoices;
  change(part: Partial<LatticeChoices>): void;
  onLink(): void;
}

const loadSaving = () => import('./tools/save.ts');

function Toggle({ label, isOn, onToggle }: { label: string; isOn: boolean; onToggle(): void }): ReactNode {
  return (
    <MenuItem aria-pressed={isOn} onClick={onToggle}>
      {label} {isOn && <Icon name="check" />}
    </MenuItem>
  );
}

/** Everything that can be done with a lattice besides looking at it. */
export function ExploreMenu({ source, scene, choices, change, onLink }: MenuProps): ReactNode {
  const words = useWording();
  const tagCount = scene.lattice.tags.length;
  const tools = TOOLS.filter((tool) => source.hasNetwork || (tool !== 'why' && tool !== 'lstm'));
  const label = (
    <>
      {words.explore} <Icon name="down" />
    </>
  );
  return (
    <Popover label={label} width={250} data-explore>
      {tools.map((tool) => (
        <Toggle
          key={tool}
          label={words.toolNames[tool]}
          isOn={tool === choices.tool}
          onToggle={() => change({ tool: tool === choices.tool ? undefined : tool })}
        />
      ))}
      <hr />
      {tagCount > MANY_TAGS && (
        <Toggle
          label={words.allTags(tagCount)}
          isOn={choices.allTags}
          onToggle={() => change({ allTags: !choices.allTags })}
        />
      )}
      {source.link && <MenuItem onClick={onLink}>{words.link.make}</MenuItem>}
      <MenuItem
        onClick={() => loadSaving().then(({ savePicture }) => savePicture(scene, words), reportError)}
      >
        {words.savePicture}
      </MenuItem>
      <MenuItem onClick={() => loadSaving().then(({ saveNumbers }) => saveNumbers(scene), reportError)}>
        {words.saveNumbers}
      </MenuItem>
    </Popover>
  );
}

/** The lattice's top right corner. */
export function Toolbar({ onClose, children }: { onClose?(): void; children?: ReactNode }): ReactNode {
  const words = useWording();
  return (
    <div className={styles.toolbar}>
      {children}
      {onClose && (
        <Button variant="quiet" aria-label={words.close} title={words.close} onClick={onClose}>
          <Icon name="close" />
        </Button>
      )}
    </div>
  );
}
