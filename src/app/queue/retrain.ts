import { useDocuments } from '../document/store.ts';
import { BUNDLED, fileOfModel, nameOfModel, useModels } from '../models/store.ts';
import { keepRecord } from '../storage/records.ts';
import { hasLabels, reviewedTextOf, tunedName } from '../train/sources.ts';
import { adoptTrained, startTraining, useTraining } from '../train/store.ts';
import { changePlan, usePlan } from './plan.ts';
import { rank } from './store.ts';

export const canRetrain = ({ activity } = useTraining.getState()): boolean =>
  !activity && useDocuments.getState().documents.some((document) => hasLabels(document, 'entities'));

/**
 * A model that was retrained here starts again from its own starting model, whose answers it is to keep. That
 * would lose what it learnt from a document that has since been closed.
 */
function startingModel(): string {
  const { chosen, models } = useModels.getState();
  const { modelId, baseId = BUNDLED, documentIds = [] } = usePlan.getState().retrained ?? {};
  const open = new Set(useDocuments.getState().documents.map(({ id }) => id));
  const isListed = baseId === BUNDLED || models.some(({ id }) => id === baseId);
  return modelId === chosen && isListed && documentIds.every((id) => open.has(id)) ? baseId : chosen;
}

let isStarting = false;

/** Fine-tunes on all that is corrected or checked, then tags and ranks with the new model. Labelling can go on meanwhile. */
export async function retrain(): Promise<void> {
  if (isStarting || !canRetrain()) return;
  isStarting = true;
  const baseId = startingModel();
  const file = await fileOfModel(baseId).finally(() => (isStarting = false));
  const { documents } = useDocuments.getState();
  await startTraining({
    name: tunedName(baseId),
    base: { name: nameOfModel(baseId), file },
    documents: documents.map((document) => reviewedTextOf(document, 'entities')),
  });
  const { end, key } = useTraining.getState();
  if (end !== 'finished') return;
  const modelId = await adoptTrained();
  // The earlier run's model is in the list, and its checkpoint is ten times the size.
  const earlier = usePlan.getState().retrained?.runKey;
  if (earlier) keepRecord(earlier);
  const documentIds = documents.filter((document) => hasLabels(document, 'entities')).map(({ id }) => id);
  changePlan({ retrained: { modelId, baseId, documentIds, runKey: key! } });
  await rank();
}
