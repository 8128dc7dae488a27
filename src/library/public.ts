// What every entry that has `createTagger` exports beside it.
export type { InputEffect, LstmTrace, Question, Reading, Why } from '../engine/why/types.ts';
export type { Origin, Passage } from '../document/passage.ts';
export type {
  Correction,
  DictionaryEntry,
  Entity,
  Lattice,
  LatticeToken,
  Override,
  Pin,
  ScoredPath,
} from '../engine/types.ts';
export { CodedError, type Problem } from '../errors.ts';
export type { ModelInfo } from '../model/info.ts';
export type { ModelCard } from '../model/model.ts';
export { PATTERN_TYPES, type PatternType } from '../patterns/index.ts';
export { toUtf16 } from '../text/offsets.ts';
export type { ExplainOptions, Tagger, TaggerOptions, TagOptions } from './types.ts';
