import type { ComponentType } from 'react';
import type { Language } from '../i18n/index.ts';
import type { PanelName } from '../ui/panel.ts';

/** The shell draws a panel's title, close button, padding and scrolling, and stacks its `Section`s. */
export interface Panel {
  title: Record<Language, string>;
  /** `side` is a column of about 400 px beside the text and the lattice; `full` takes their place. */
  placement: 'side' | 'full';
  /** Where its button is. Without one, only code opens it. */
  button?: 'toolbar' | 'menu';
  /** Whether a rule stands above it in the menu. */
  startsGroup?: boolean;
  load(): Promise<ComponentType>;
}

/** Every panel, in the order of their buttons. Each loads when it is first opened. */
export const PANELS: Record<PanelName, Panel> = {
  index: {
    title: { en: 'Index', zh: '索引' },
    placement: 'side',
    button: 'toolbar',
    load: async () => (await import('../entities/IndexPanel.tsx')).IndexPanel,
  },
  dictionary: {
    title: { en: 'Dictionary', zh: '词典' },
    placement: 'side',
    button: 'menu',
    load: async () => (await import('../dictionary/DictionaryPanel.tsx')).DictionaryPanel,
  },
  score: {
    title: { en: 'Score', zh: '评测' },
    placement: 'side',
    button: 'menu',
    load: async () => (await import('../scoring/ScorePanel.tsx')).ScorePanel,
  },
  mask: {
    title: { en: 'Mask', zh: '脱敏' },
    placement: 'full',
    button: 'toolbar',
    load: async () => (await import('../mask/MaskPanel.tsx')).MaskPanel,
  },
  export: {
    title: { en: 'Export', zh: '导出' },
    placement: 'side',
    button: 'toolbar',
    load: async () => (await import('../export/ExportPanel.tsx')).ExportPanel,
  },
  open: {
    title: { en: 'Open a file', zh: '打开文件' },
    placement: 'side',
    load: async () => (await import('../open/OpenPanel.tsx')).OpenPanel,
  },
  label: {
    title: { en: 'Label', zh: '标注' },
    placement: 'full',
    button: 'menu',
    startsGroup: true,
    load: async () => (await import('../queue/QueuePanel.tsx')).QueuePanel,
  },
  train: {
    title: { en: 'Train', zh: '训练' },
    placement: 'full',
    button: 'menu',
    load: async () => (await import('../train/TrainPanel.tsx')).TrainPanel,
  },
  model: {
    title: { en: 'Model', zh: '模型' },
    placement: 'side',
    button: 'menu',
    load: async () => (await import('../models/ModelPanel.tsx')).ModelPanel,
  },
  import: {
    title: { en: 'Import a checkpoint', zh: '导入检查点' },
    placement: 'side',
    button: 'menu',
    load: async () => (await import('../import/ImportPanel.tsx')).ImportPanel,
  },
  playground: {
    title: { en: 'CRF playground', zh: 'CRF 演练场' },
    placement: 'full',
    button: 'menu',
    startsGroup: true,
    load: async () => (await import('../playground/Playground.tsx')).Playground,
  },
  benchmark: {
    title: { en: 'Speed test', zh: '测速' },
    placement: 'side',
    button: 'menu',
    load: async () => (await import('../benchmark/BenchmarkPanel.tsx')).BenchmarkPanel,
  },
};
