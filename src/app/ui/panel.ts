import { create } from 'zustand';

/** The shell lists what each of these shows. */
export type PanelName =
  | 'index'
  | 'dictionary'
  | 'score'
  | 'mask'
  | 'export'
  | 'open'
  | 'import'
  | 'label'
  | 'train'
  | 'model'
  | 'playground'
  | 'benchmark';

export const usePanel = create<{ open?: PanelName }>(() => ({}));

export const openPanel = (name: PanelName): void => usePanel.setState({ open: name });

export const closePanel = (): void => usePanel.setState({ open: undefined });

export const togglePanel = (name: PanelName): void =>
  usePanel.setState(({ open }) => ({ open: open === name ? undefined : name }));
