import { create } from 'zustand';
import type { DictionaryEntry } from '../../engine/types.ts';
import { spellingAmong } from '../../text/name-types.ts';
import { useDocuments } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { keepRecord, storedSetting } from '../storage/records.ts';
import type { RunKey } from '../train/stored.ts';

/** What the user set out to teach. It is stored, so that labelling goes on after a reload. */
export interface LabellingPlan {
  /** The types that the user made here, which may have no example yet. */
  types: string[];
  seeds: (DictionaryEntry & { type: string })[];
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
  for (const document of useDocuments.getState().documents) {
    for (const { type } of document.corrections()) if (type !== null) types.add(type);
  }
  // The user's types keep their keys when a retrained model has them in another order.
  const rank = (type: string): number => usePlan.getState().types.indexOf(type);
  return [...types].sort((a, b) => rank(a) - rank(b));
}

/** Makes a type, unless there is one of that name however it is spelled. Gives its spelling. */
export function addType(name: string): string {
  const known = spellingAmong(offeredTypes(), name);
  if (!known) changePlan({ types: [...usePlan.getState().types, name] });
  return known ?? name;
}

export const seedsOf = (type: string | undefined): string[] =>
  usePlan.getState().seeds.flatMap((seed) => (seed.type === type ? seed.text : []));

/** Replaces a type's seeds with the words in `list`. A space parts them too, unless it lies between Latin words. */
export function setSeeds(type: string, list: string): void {
  const words = list.split(/[,，、;；\n\t]|(?<![A-Za-z0-9])\s|\s(?![A-Za-z0-9])/).map((word) => word.trim());
  const own = [...new Set(words)].filter(Boolean).map((text) => ({ text, type }));
  changePlan({ seeds: [...own, ...usePlan.getState().seeds.filter((seed) => seed.type !== type)] });
}
