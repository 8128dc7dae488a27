import type { Content } from '../../document/editing/document.ts';
import type { End } from '../../train/loop.ts';

/** docs/page.md specifies the layout. A change to it needs a new version, and a migration from the old one. */
export const LAYOUT_VERSION = 2;

export interface DocumentHead {
  name: string;
  joinLines: boolean;
  /** Orders the documents. */
  created: number;
  /** When it was closed, and what it is listed as. It can be opened again until newer ones push it out. */
  closed?: { time: number; title: string };
  /** The caret's position at the last change, in UTF-16 units. */
  caret?: number;
  /** Names this version. */
  stamp: string;
  /** The latest changes to the text, oldest first, each with the stamp of the version that it changed. */
  edits: { stamp: string; changes: unknown }[];
  /** The version that the `text` record holds. */
  textStamp: string;
}

export type StoredText = Pick<Content, 'text' | 'gold' | 'parts'>;

/** The records that every tab holds in memory, by key. */
export interface SmallRecords {
  [key: `setting:${string}`]: unknown;
  [key: `model:${string}`]: { name: string; file: Blob; added?: number };
  [key: `training:${string}`]: { checkpoint: Blob; end: End; saved: number };
}

export interface Records extends SmallRecords {
  version: number;
  /** False while the user wants nothing kept. */
  keep: boolean;
  dictionary: string;
  [key: `document:${string}`]: DocumentHead;
  [key: `text:${string}`]: StoredText;
  [key: `labels:${string}`]: Omit<Content, keyof StoredText>;
}
