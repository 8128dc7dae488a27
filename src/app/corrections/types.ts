import { currentLayer, useTaggingOptions } from '../document/options.ts';
import { activeDocument } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';

/** The types on offer, in the order of their number keys: the model's, the dictionary's, then the corrections'. */
export function offeredTypes(): string[] {
  const types = new Set(useEngine.getState().model?.types);
  const { dictionary = [] } = useTaggingOptions.getState();
  for (const own of [dictionary, activeDocument()!.corrections(currentLayer())])
    for (const { type } of own) if (type !== null) types.add(type);
  return [...types];
}
