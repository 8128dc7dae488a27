import type { BackendName } from '../../backends/backend.ts';
import type { Entity } from '../../engine/types.ts';
import type { Problem } from '../../errors.ts';
import type { ReviewedText } from '../../train/data/reviewed.ts';
import type { RunRequest } from '../../train/plan.ts';
import type { Report } from '../../train/report.ts';
import type { Plan, Progress } from '../../train/run.ts';
import type { Lookalike } from '../../train/start/lookalikes.ts';
import type { Transitions } from '../lattice/step.ts';

/** What a new run starts from. */
export interface Job extends Pick<RunRequest, 'name' | 'options' | 'onlyMyTypes' | 'float32'> {
  documents: ReviewedText[];
  files?: File[];
  dev?: File;
  encoding?: string;
  /** The model to fine-tune, under its name in the list. */
  base?: { name: string; file: Blob };
  embeddings?: File;
  /** The run does not start while a new type that looks like an old one is missing from it. */
  renames: Record<string, string>;
}

/** `show` only describes a run, and `finish` ends it where it stands. */
export type Command = 'train' | 'finish' | 'show';

/** What the worker tells the page, a few fields at a time. */
export interface Update {
  /** `steps` are those of one epoch. */
  outline?: {
    name: string;
    plan: Plan;
    counts: { train: number; dev: number; steps: number };
    hasF1: boolean;
  };
  notices?: Problem[];
  /** Stands in for a run: the user must first say whether these are one type. */
  question?: Lookalike & { model: string };
  progress?: Progress;
  secondsLeft?: number;
  crf?: Transitions;
  /** The user's text, as the weights after `step` tag it or, once the run has ended, as its model does. */
  sample?: { step: number; texts: { text: string; entities: Entity[] }[] };
  checkpoint?: Blob;
  trained?: { file: Blob; report: Report };
  backend?: BackendName;
}
