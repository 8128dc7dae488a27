import { protectWork } from '../storage/keeper.ts';
import { followRecords, keepRecord, keepSetting, recordsOf } from '../storage/records.ts';
import { BUNDLED, byDate, choose, ownChoice, useModels } from './store.ts';

/** Keeps the user's models, the same in every tab, and this tab's choice among them. */
export function keepModels(): void {
  followRecords('model', (records) => {
    useModels.setState({ models: Array.from(records, ([id, record]) => ({ id, ...record })).sort(byDate) });
    const { chosen } = useModels.getState();
    if (chosen !== BUNDLED && !records.has(chosen)) void choose({ chosen: BUNDLED });
  });
  useModels.subscribe(({ models }, before) => {
    if (models === before.models) return;
    const stored = recordsOf('model');
    for (const { id, name, file, added } of models) {
      if (stored.get(id)?.file !== file || stored.get(id)?.name !== name)
        keepRecord(`model:${id}`, { name, file, added });
      stored.delete(id);
      protectWork();
    }
    for (const id of stored.keys()) keepRecord(`model:${id}`);
  });
  keepSetting('view', useModels, (state) => ownChoice(state).view);
  keepSetting('chosen', useModels, (state) => ownChoice(state).chosen);
}
