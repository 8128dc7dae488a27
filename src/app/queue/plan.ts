import { create } from 'zustand';
import type { DictionaryEntry } from '../../engine/types.ts';
import { spellingAmong } from '../../text/name-types.ts';
import type { Range } from '../../text/ranges.ts';
import { useTaggingOptions } from '../document/options.ts';
import { type TextDocument, useDocuments } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { keepRecord, storedSetting } from '../storage/records.ts';
import type { RunKey } from '../train/stored.ts';

/** What the user set out to teach. It is stored, so that labelling goes on after a reload. */
export interface LabellingPlan {
  /** The types that the user made here, which may have no example yet. */
  types: string[];
  seeds: (DictionaryEntry & { type: string })[];
  /** A type that was made after sentences had been checked, until the user says what to do with those. */
  lateType?: string;
  /** The model that the last retraining gave, and what it was made from. */
  retrained?: { modelId: string; baseId: string; documentIds: string[]; runKey: RunKey };
}

export const usePlan = create<LabellingPlan>(() => storedSetting('labelling') ?? { types: [], seeds: [] });

export function changePlan(change: Partial<LabellingPlan>): void {
  usePlan.setState(change);
  keepRecord('setting:labelling', usePlan.getState());
}

/** In the order of their number keys: the model's, then the user's own. */
export function offeredTypes(): string[] {
  const types = new Set([...(useEngine.getState().model?.types ?? []), ...usePlan.getState().types]);
  const { dictionary = [] } = useTaggingOptions.getState();
  const corrections = useDocuments.getState().documents.map((document) => document.corrections());
  for (const names of [dictionary, ...corrections]) for (const { type } of names) if (type) types.add(type);
  // The user's types keep their keys when a retrained model has them in another order.
  const rank = (type: string): number => usePlan.getState().types.indexOf(type);
  return [...types].sort((a, b) => rank(a) - rank(b));
}

/** A labelled file's sentences are left out: they say nothing of a type that the file lacks. */
export const checkedByUser = (): { document: TextDocument; range: Range }[] =>
  useDocuments
    .getState()
    .documents.filter(({ hasGold }) => !hasGold)
    .flatMap((document) => document.checked().map((range) => ({ document, range })));

/** Makes a type, unless there is one of that name however it is spelled. Gives its spelling. */
export function addType(name: string): string {
  const known = spellingAmong(offeredTypes(), name);
  if (known) return known;
  const isLate = checkedByUser().length > 0;
  changePlan({ types: [...usePlan.getState().types, name], ...(isLate && { lateType: name }) });
  return name;
}

export const seedsOf = (type: string | undefined): string[] =>
  usePlan.getState().seeds.flatMap((seed) => (seed.type === type ? seed.text : []));

/** Replaces a type's seeds with the words in `list`. A space parts them too, unless it lies between Latin words. */
export function setSeeds(type: string, list: string): void {
  const words = list.split(/[,，、;；\n\t]|(?<![A-Za-z0-9])\s|\s(?![A-Za-z0-9])/).map((word) => word.trim());
  const own = [...new Set(words)].filter(Boolean).map((text) => ({ text, type }));
  changePlan({ seeds: [...own, ...usePlan.getState().seeds.filter((seed) => seed.type !== type)] });
}
