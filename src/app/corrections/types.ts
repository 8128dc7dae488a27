import { currentLayer, useTaggingOptions } from '../document/options.ts';
import { activeDocument } from '../document/store.ts';
import { useEngine } from '../engine/store.ts';

/** The types on offer, in the order of their number keys: the model's, then the dictionary's and corrections'. */
export function offeredTypes(): string[] {
  const { dictionary = [] } = useTaggingOptions.getState();
  const own = new Set<string>();
  for (const named of [dictionary, activeDocument()!.corrections(currentLayer())])
    for (const { type } of named) if (type !== null) own.add(type);
  // Sorted, so that a correction does not move a type to another key.
  return [...new Set([...(useEngine.getState().model?.types ?? []), ...[...own].sort()])];
}
