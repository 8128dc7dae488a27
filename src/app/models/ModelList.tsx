import { type MouseEvent, type ReactNode, useState } from 'react';
import { defineMessages } from '../i18n/index.ts';
import { Button, formatMegabytes, Icon } from '../ui/index.ts';
import styles from './ModelPanel.module.css';
import {
  BUNDLED,
  byDate,
  choose,
  removeModel,
  renameModel,
  restoreModel,
  type UserModel,
  useModels,
} from './store.ts';

const dateIn = (locale: string) => (time: number) =>
  new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });

const useMessages = defineMessages({
  en: {
    bundled: 'bundled',
    date: dateIn('en-GB'),
    remove: (name: string) => `Remove ${name}`,
    removed: 'Removed',
    undo: 'Undo',
    restore: (name: string) => `Undo removing ${name}`,
    rename: 'Rename',
    renameOne: (name: string) => `Rename ${name}`,
    name: "Model's name",
  },
  zh: {
    bundled: '内置',
    date: dateIn('zh-CN'),
    remove: (name) => `移除 ${name}`,
    removed: '已移除',
    undo: '撤销',
    restore: (name) => `撤销移除 ${name}`,
    rename: '重命名',
    renameOne: (name) => `重命名 ${name}`,
    name: '模型名称',
  },
});

/** The second click of a double-click lands on whatever took the first one's place. */
const onFirstClick = (action: () => unknown) => (event: MouseEvent) => void (event.detail <= 1 && action());

function Choice({ id, name, detail }: { id: string; name: string; detail: string }): ReactNode {
  const { view, chosen } = useModels((state) => state.wanted ?? state);
  return (
    <label>
      <input
        type="radio"
        name="model"
        checked={view === 'entities' && id === chosen}
        onChange={() => choose({ view: 'entities', chosen: id })}
      />
      <span className={styles.title}>
        <span>{name}</span> <small>{detail}</small>
      </span>
    </label>
  );
}

function OwnModel({ model: { id, name, file, added } }: { model: UserModel }): ReactNode {
  const t = useMessages();
  const [isRenaming, setRenaming] = useState(false);
  const detail = [formatMegabytes(file.size), added && t.date(added)].filter(Boolean).join(' · ');
  return (
    <div className={styles.choice}>
      {isRenaming ? (
        <input
          className={styles.title}
          aria-label={t.name}
          defaultValue={name}
          maxLength={60}
          autoFocus
          onFocus={({ target }) => target.select()}
          onBlur={({ target }) => {
            renameModel(id, target.value.trim() || name);
            setRenaming(false);
          }}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
            event.preventDefault();
            if (event.key === 'Escape') event.currentTarget.value = name;
            event.currentTarget.parentElement!.querySelector('button')!.focus();
          }}
        />
      ) : (
        <Choice id={id} name={name} detail={detail} />
      )}
      <Button variant="quiet" aria-label={t.renameOne(name)} onClick={() => setRenaming(true)}>
        {t.rename}
      </Button>
      <Button
        variant="quiet"
        aria-label={t.remove(name)}
        title={t.remove(name)}
        onClick={onFirstClick(() => removeModel(id))}
      >
        <Icon name="trash" />
      </Button>
    </div>
  );
}

function RemovedModel({ model }: { model: UserModel }): ReactNode {
  const t = useMessages();
  return (
    <div className={styles.choice} data-removed>
      <span className={styles.title}>
        <s>{model.name}</s> <small>{t.removed}</small>
      </span>
      <Button aria-label={t.restore(model.name)} onClick={onFirstClick(() => restoreModel(model))}>
        {t.undo}
      </Button>
    </div>
  );
}

/** The bundled model and the user's own. One that is removed keeps its place, with a way back. */
export function ModelList({ label }: { label: string }): ReactNode {
  const t = useMessages();
  const { models, removed } = useModels();
  return (
    <div role="group" aria-label={label}>
      <div className={styles.choice}>
        <Choice id={BUNDLED} name={BUNDLED} detail={t.bundled} />
      </div>
      {[...models, ...removed]
        .sort(byDate)
        .map((model) =>
          removed.includes(model) ? (
            <RemovedModel key={model.id} model={model} />
          ) : (
            <OwnModel key={model.id} model={model} />
          ),
        )}
    </div>
  );
}
