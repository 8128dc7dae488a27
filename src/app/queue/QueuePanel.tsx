import { type ReactNode, useState } from 'react';
import { currentLayer } from '../document/options.ts';
import { useEngine } from '../engine/store.ts';
import { useModels } from '../models/store.ts';
import { Button, Note, Row } from '../ui/index.ts';
import { Labelling } from './Labelling.tsx';
import { useMessages } from './messages.ts';
import { addType, offeredTypes, seedsOf, setSeeds, usePlan } from './plan.ts';
import styles from './queue.module.css';
import { startQueue, useQueue } from './store.ts';

export function QueuePanel(): ReactNode {
  const isStarted = useQueue((state) => state.isStarted);
  // Answers are stored for the model in use, so there are none while that one splits words.
  const findsNames = useEngine(() => currentLayer() === 'entities');
  return isStarted && findsNames ? <Labelling /> : <Start />;
}

/** Asks for a type and its seed words, or for nothing, to start from the model alone. */
function Start(): ReactNode {
  const t = useMessages();
  const [type, setType] = useState(() => usePlan.getState().seeds[0]?.type ?? '');
  const [seeds, setSeedList] = useState(() => seedsOf(type).join('、'));
  const view = useModels((state) => state.view);
  const splitsWords = useEngine(() => currentLayer() === 'words') && view === 'entities';
  function changeType(name: string): void {
    if (seedsOf(name).length > 0 || seeds === seedsOf(type).join('、')) setSeedList(seedsOf(name).join('、'));
    setType(name);
  }
  return (
    <form
      className={styles.start}
      onSubmit={(event) => {
        event.preventDefault();
        const taught = type ? addType(type) : undefined;
        if (taught) setSeeds(taught, seeds);
        void startQueue(taught);
      }}
    >
      <p>{t.lead}</p>
      <label>
        {t.type}
        <input
          value={type}
          list="labelling-types"
          placeholder="DRUG"
          required={seeds.trim() !== ''}
          pattern="\S+"
          title={t.noSpaces}
          maxLength={40}
          autoComplete="off"
          onChange={({ target }) => changeType(target.value.trim())}
        />
        <small>{seeds.trim() ? !type && t.seedsNeedType : t.typeHint}</small>
      </label>
      <datalist id="labelling-types">
        {offeredTypes().map((offered) => (
          <option key={offered} value={offered} />
        ))}
      </datalist>
      <label>
        {t.seeds}
        <textarea
          lang="zh"
          rows={3}
          value={seeds}
          placeholder="阿司匹林、布洛芬"
          onChange={({ target }) => setSeedList(target.value)}
        />
        <small>{t.seedsHint}</small>
      </label>
      {splitsWords && <Note tone="warning">{t.needsEntityModel}</Note>}
      <Row>
        <Button type="submit" variant="primary" disabled={splitsWords}>
          {t.start}
        </Button>
      </Row>
    </form>
  );
}
