import type { ReactNode } from 'react';
import { currentModelBytes, type ModelInfo, useEngine } from '../engine/store.ts';
import { defineMessages } from '../i18n/index.ts';
import { takeFiles } from '../ui/files.ts';
import { Button, download, FileButton, formatCount, Row, Section, TypeChip } from '../ui/index.ts';
import styles from './ModelPanel.module.css';
import { ModelList } from './ModelList.tsx';
import { nameOfModel, useModels, WORDS } from './store.ts';

const CELLS = { lstm: 'LSTM', gru: 'GRU', gruResetBefore: 'GRU', coupledLstm: 'CIFG-LSTM' };

const useMessages = defineMessages({
  en: {
    forEntities: 'For entities',
    load: 'Load weights…',
    save: 'Save this model',
    hint: 'Or drop a model file, or a checkpoint with its vocabulary, anywhere on the page.',
    shape: 'Shape',
    channels: {
      token: 'Tokens',
      bigram: 'Bigrams',
      wordList: 'Word list',
      wordBoundary: 'Word boundaries',
    } as Record<string, string>,
    units: (units: number, directions: number) => `${directions > 1 ? '2 × ' : ''}${units} units`,
    dense: 'Dense',
    parameters: 'Parameters',
    tags: (count: number) => `${count} tags`,
  },
  zh: {
    forEntities: '实体模型',
    load: '加载权重…',
    save: '保存当前模型',
    hint: '也可以把模型文件，或检查点及其词表，拖到页面任意位置。',
    shape: '结构',
    channels: { token: '字词', bigram: '二元组', wordList: '词表特征', wordBoundary: '词边界' },
    units: (units, directions) => `${directions > 1 ? '2 × ' : ''}${units} 单元`,
    dense: '全连接',
    parameters: '参数量',
    tags: (count) => `${count} 个标签`,
  },
});

function Shape({ model }: { model: ModelInfo }): ReactNode {
  const t = useMessages();
  const rows = [
    ...model.inputs.map(({ kind, rows, width }) => [
      t.channels[kind] ?? kind,
      `${formatCount(rows)} × ${width}`,
    ]),
    ...model.recurrent.map(({ cell, units, directions }) => [
      `${directions > 1 ? 'Bi' : ''}${CELLS[cell]}`,
      t.units(units, directions),
    ]),
    ...model.dense.map((width) => [t.dense, `→ ${width}`]),
    ['CRF', `${model.tags.length} × ${model.tags.length}`],
    [t.parameters, formatCount(model.parameters)],
  ];
  return (
    <dl className={styles.shape}>
      {rows.map(([name, value], n) => (
        <div key={n}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The models to choose from, and the shape and tags of the one in use. */
export function ModelPanel(): ReactNode {
  const t = useMessages();
  const model = useEngine((state) => state.model);
  const name = useModels((state) => (state.view === 'entities' ? nameOfModel(state.chosen, state) : WORDS));
  const save = async (): Promise<void> => download(`${name}.safetensors`, await currentModelBytes());
  return (
    <>
      <Section title={t.forEntities}>
        <ModelList label={t.forEntities} />
        <Row>
          <FileButton multiple onFiles={takeFiles}>
            {t.load}
          </FileButton>
          <Button disabled={!model} onClick={save}>
            {t.save}
          </Button>
        </Row>
        <small>{t.hint}</small>
      </Section>
      {model && (
        <>
          <Section title={`${t.shape} · ${name}`}>
            {model.card?.summary && <small>{String(model.card.summary)}</small>}
            <Shape model={model} />
          </Section>
          <Section title={t.tags(model.tags.length)}>
            <div className={styles.tags}>
              {model.types.map((type) => (
                <TypeChip key={type} type={type} />
              ))}
            </div>
            <div className={styles.tags}>
              {model.tags.map((tag) => (
                <code key={tag}>{tag}</code>
              ))}
            </div>
          </Section>
        </>
      )}
    </>
  );
}
