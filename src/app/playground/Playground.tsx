import { useMemo, type ReactNode } from 'react';
import { Explorer } from '../lattice/Explorer.tsx';
import type { Source } from '../lattice/useLattice.ts';
import { Button, Row, Segmented } from '../ui/index.ts';
import { EveryPath } from './EveryPath.tsx';
import { usePlaygroundWording } from './messages.ts';
import styles from './Playground.module.css';
import { ScoreEditor } from './ScoreEditor.tsx';
import { changeChoices, editToy, resetToy, type ToyName, usePlayground } from './store.ts';
import { explainToy, TOYS } from './toys.ts';

/** The lattice and its tools on a CRF whose every score can be edited. */
export function Playground(): ReactNode {
  const words = usePlaygroundWording();
  const { name, toys, resets, choices } = usePlayground();
  const toy = toys[name];
  const source = useMemo<Source>(
    () => ({ subject: name, hasNetwork: false, explain: async (options) => explainToy(toy, options) }),
    [name, toy],
  );
  return (
    <div className={styles.playground}>
      <Row>
        <Segmented
          label={words.toy}
          value={name}
          options={(Object.keys(TOYS) as ToyName[]).map((value) => ({ value, label: words.toys[value] }))}
          onChange={(name) => usePlayground.setState({ name })}
        />
        <Button variant="quiet" onClick={() => resetToy(name)}>
          {words.reset}
        </Button>
        <p>{words.intros[name]}</p>
      </Row>
      <div className={styles.lattice}>
        <Explorer source={source} choices={choices} change={changeChoices} gold={toy.gold} />
      </div>
      <div className={styles.tables}>
        <ScoreEditor key={`${name} ${resets}`} toy={toy} onChange={editToy} />
        {name === 'small' && <EveryPath toy={toy} />}
      </div>
    </div>
  );
}
