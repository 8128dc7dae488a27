import { useMemo } from 'react';
import type { Span } from '../../crf/spans.ts';
import { mapTypes } from '../../scoring/type-map.ts';
import { useSelection } from '../document/selection.ts';
import { findDocument } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';
import { effectiveMap, useScoreSettings } from './settings.ts';

/** The selected sentence's gold spans as they are scored, in the model's own types. */
export function useSelectedGold(): readonly Span[] | undefined {
  const gold = useSelection((selection) => selection.gold);
  const id = useSelection((selection) => selection.place?.documentId ?? '');
  const modelTypes = useEngine((engine) => engine.model?.types);
  const settings = useScoreSettings((all) => all[id]);
  const goldTypes = useMemo(() => [...new Set(findDocument(id)?.gold?.map(({ type }) => type))], [id]);
  return useMemo(() => {
    if (!gold || !modelTypes) return gold;
    const map = effectiveMap(goldTypes, modelTypes, settings ?? {});
    const toModel = new Map(modelTypes.map((type) => [map.get(type) ?? type, type]));
    return mapTypes(gold, map).map((span) => ({ ...span, type: toModel.get(span.type) ?? span.type }));
  }, [gold, goldTypes, modelTypes, settings]);
}
