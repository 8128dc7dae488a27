import {
  type LabelledPassage,
  type OnNotice,
  optionsForModel,
  readLabelled,
  type ReadOptions,
  type Source,
} from '../../formats/read/index.ts';
import { infoOf } from '../../model/info.ts';
import type { Model } from '../../model/model.ts';
import { mappingNotice, type TypeMap, typeMapFor } from '../../scoring/type-map.ts';
import { reviewedSentences } from './reviewed.ts';
import type { TrainingText } from './sentences.ts';

export interface TrainingFiles {
  train: Source[];
  dev?: Source[];
  /** Whether the labels in `train` are partial. What an export says that the model found is then no label. */
  corrections?: boolean;
  /** By default, the spellings of a type that `base` has are joined with it. */
  typeMap?: TypeMap;
  base?: Model;
  readOptions?: ReadOptions;
}

export async function readTrainingFiles(
  { base, corrections, ...files }: TrainingFiles,
  onNotice?: OnNotice,
): Promise<{ train: TrainingText[]; dev?: TrainingText[] }> {
  const options = { ...files.readOptions, ...(base && optionsForModel(base)) };
  const train = await readLabelled(files.train, options, onNotice);
  const dev = files.dev && (await readLabelled(files.dev, options, onNotice));

  const types = [
    ...new Set(
      [...train, ...(dev ?? [])].flatMap(({ labels = [] }) => labels.flatMap(({ type }) => type ?? [])),
    ),
  ];
  const defaultMap = base && !files.typeMap ? typeMapFor(types, infoOf(base).types) : undefined;
  const notice = mappingNotice(types, defaultMap);
  if (notice) onNotice?.(notice);
  const typeMap = files.typeMap ?? defaultMap;

  const renamed = (labels: LabelledPassage['labels'] = []): TrainingText['spans'] =>
    labels.flatMap(({ start, end, type }) => {
      const target = typeMap && type !== null ? typeMap.get(type) : type;
      return target === undefined ? [] : { start, end, type: target };
    });
  const whole = ({ text, labels }: LabelledPassage): TrainingText => ({ text, spans: renamed(labels) });
  const partial = ({ text, labels = [], checked }: LabelledPassage): TrainingText[] =>
    reviewedSentences({
      text,
      checked,
      corrections: renamed(labels.filter(({ source = 'user' }) => source === 'user')),
    });
  return { train: corrections ? train.flatMap(partial) : train.map(whole), dev: dev?.map(whole) };
}
