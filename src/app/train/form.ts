import { create } from 'zustand';
import type { Architecture, NumericOption } from '../../train/settings.ts';

type RunKind = 'tuning' | 'scratch';

export const kindOf = ({ from }: Form): RunKind => (from === 'scratch' ? from : 'tuning');

/** The set-up form. It outlives the panel, so that a failed start can be mended and tried again. */
export interface Form {
  /** The ids of the open documents to leave out. */
  excluded: string[];
  files: File[];
  dev?: File;
  embeddings?: File;
  encoding: string;
  from: 'entities' | 'words' | 'scratch';
  name: string;
  /** As typed, for each kind of run. An empty one takes its default. */
  numbers: Record<RunKind, Partial<Record<NumericOption, string>>>;
  onlyMyTypes: boolean;
  float32: boolean;
  /** The user's answer for each type that looked like an old one: that type, or itself. */
  renames: Record<string, string>;
  scheme?: Architecture['scheme'];
}

export const useForm = create<Form>(() => ({
  excluded: [],
  files: [],
  encoding: 'utf-8',
  from: 'entities',
  name: '',
  numbers: { tuning: {}, scratch: {} },
  onlyMyTypes: false,
  float32: false,
  renames: {},
}));
