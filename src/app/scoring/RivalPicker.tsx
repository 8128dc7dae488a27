import type { ReactNode } from 'react';
import { BUNDLED_MODELS, type BundledName } from '../../model/bundled.ts';
import { useModels } from '../models/store.ts';
import { FileButton, Row } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import type { Rival } from './settings.ts';

const BUNDLED = (Object.keys(BUNDLED_MODELS) as BundledName[]).map((name) => ({
  id: name,
  name,
  source: name,
}));

export function RivalPicker({
  rival,
  onChange,
}: {
  rival?: Rival;
  onChange(rival?: Rival): void;
}): ReactNode {
  const t = useMessages();
  const { models, view, chosen } = useModels();
  const current = view === 'entities' ? chosen : 'words';
  const rivals: Rival[] = [
    ...BUNDLED,
    ...models.map(({ id, name, file }) => ({ id, name, source: file })),
  ].filter(({ id }) => id !== current);
  if (rival && !rivals.some(({ id }) => id === rival.id)) rivals.push(rival);

  return (
    <Row>
      <select
        aria-label={t.compare}
        value={rival?.id ?? ''}
        onChange={({ target }) => onChange(rivals.find(({ id }) => id === target.value))}
      >
        <option value="">{rival ? t.stopComparing : `${t.compare}…`}</option>
        {rivals.map(({ id, name }) => (
          <option key={id} value={id}>
            B: {name}
          </option>
        ))}
      </select>
      <FileButton
        accept=".safetensors"
        onFiles={([file]) => onChange({ id: 'file', name: file!.name, source: file! })}
      >
        {t.modelFile}
      </FileButton>
    </Row>
  );
}
