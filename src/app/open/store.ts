import { create } from 'zustand';
import type { Content } from '../../document/editing/document.ts';
import type { Problem } from '../../errors.ts';
import type { ReadOptions } from '../../formats/read/index.ts';
import type { TextDocument } from '../document/store.ts';

/** A file, with the file of its labels if it has one, and how to read them. */
export interface FileRequest {
  file: File;
  labels?: File;
  options: ReadOptions;
}

export interface Reading {
  content: Content;
  notices: Problem[];
}

/** One way to read a file again. */
export interface Choice {
  label: string;
  /** What that would give. */
  preview?: string;
  options: ReadOptions;
}

/** A file that opens once the user has chosen how to read it. */
export interface Question {
  id: number;
  problem: Problem;
  /** The file's start in each encoding, if that is the question. */
  encodings?: Choice[];
  options: ReadOptions;
  retry(options: ReadOptions): Promise<void>;
}

/** How a document was read from its file. It is kept until the page closes. */
export interface OpenedFile extends FileRequest {
  /** The document before any edit. */
  original: WeakRef<TextDocument>;
  notices: Problem[];
  /** The notices of earlier readings that the user has answered. Their choices stay open. */
  answered: Problem[];
}

export const useOpening = create<{ questions: Question[]; byDocument: Record<string, OpenedFile> }>(() => ({
  questions: [],
  byDocument: {},
}));
