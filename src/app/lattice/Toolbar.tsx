import type { ReactNode } from 'react';
import { reportError } from '../ui/alerts.ts';
import { Button, Icon, MenuItem, Popover, Segmented, Switch } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { MANY_TAGS } from './grid/layout.ts';
import { useWording } from './messages.ts';
import type { Scene } from './scene.ts';
import { type LatticeChoices, type ToolName, TOOLS, VIEWS } from './store.ts';
import type { Source } from './useLattice.ts';

interface Props {
  source: Source;
  /** Absent while there is no sentence. */
  scene?: Scene;
  choices: LatticeChoices;
  change(part: Partial<LatticeChoices>): void;
  onLink?(): void;
  onClose?(): void;
}

const loadSaving = () => import('./tools/save.ts');

/** The four views, "Why?", and one menu for everything else. */
export function Toolbar({ source, scene, choices, change, onLink, onClose }: Props): ReactNode {
  const words = useWording();
  const tagCount = scene?.lattice.tags.length ?? 0;
  const toggle = (tool: ToolName): void => change({ tool: choices.tool === tool ? undefined : tool });
  const inMenu = TOOLS.filter((tool) => tool !== 'why' && (tool !== 'lstm' || source.hasNetwork));
  const menuTool = inMenu.find((tool) => tool === choices.tool);
  const menuLabel = (
    <>
      {menuTool ? words.toolNames[menuTool] : words.explore} <Icon name="down" />
    </>
  );
  return (
    <div className={styles.toolbar}>
      <h2>{words.title}</h2>
      <Segmented
        label={words.view}
        value={choices.view}
        options={VIEWS.map((value) => ({ value, label: words.views[value] }))}
        onChange={(view) => change({ view })}
      />
      {tagCount > MANY_TAGS && (
        <Switch
          label={words.allTags(tagCount)}
          checked={choices.allTags}
          onChange={(allTags) => change({ allTags })}
        />
      )}
      <div className={styles.tools} role="group" aria-label={words.tools}>
        {source.hasNetwork && (
          <Button
            variant="quiet"
            disabled={!scene}
            aria-pressed={choices.tool === 'why'}
            onClick={() => toggle('why')}
          >
            {words.toolNames.why}
          </Button>
        )}
        <Popover label={menuLabel} disabled={!scene} width={250} data-explore={menuTool ?? ''}>
          {inMenu.map((tool) => (
            <MenuItem key={tool} aria-pressed={tool === menuTool} onClick={() => toggle(tool)}>
              {words.toolNames[tool]} {tool === menuTool && <Icon name="check" />}
            </MenuItem>
          ))}
          <hr />
          {source.link && <MenuItem onClick={onLink}>{words.link.make}</MenuItem>}
          <MenuItem
            onClick={() => loadSaving().then(({ savePicture }) => savePicture(scene!, words), reportError)}
          >
            {words.savePicture}
          </MenuItem>
          <MenuItem onClick={() => loadSaving().then(({ saveNumbers }) => saveNumbers(scene!), reportError)}>
            {words.saveNumbers}
          </MenuItem>
        </Popover>
        {onClose && (
          <Button variant="quiet" aria-label={words.close} title={words.close} onClick={onClose}>
            <Icon name="close" />
          </Button>
        )}
      </div>
    </div>
  );
}
