import { create } from 'zustand';
import { type TypeMap, typeMapFor } from '../../scoring/type-map.ts';
import type { PageModelSource } from '../engine/store.ts';

/** The second model of a comparison. */
export interface Rival {
  id: string;
  name: string;
  source: PageModelSource;
}

export interface ScoreSettings {
  rival?: Rival;
  /** From a file, in place of the usual map. */
  loadedMap?: TypeMap;
  /** The types that the user renamed one by one. An empty target means no entity. */
  choices?: TypeMap;
}

/** By document, so that they outlast the panel. */
export const useScoreSettings = create<Record<string, ScoreSettings | undefined>>(() => ({}));

export function changeSettings(id: string, changes: ScoreSettings): void {
  useScoreSettings.setState((all) => ({ [id]: { ...all[id], ...changes } }));
}

/** The map that one model is scored under. It depends on no other model. */
export function effectiveMap(
  goldTypes: readonly string[],
  modelTypes: readonly string[],
  { loadedMap, choices }: ScoreSettings,
): TypeMap {
  const unchanged = [...goldTypes, ...modelTypes].map((type) => [type, type] as const);
  const map = new Map(loadedMap ?? typeMapFor(goldTypes, modelTypes) ?? unchanged);
  for (const [type, target] of choices ?? []) {
    if (target) map.set(type, target);
    else map.delete(type);
  }
  return map;
}
