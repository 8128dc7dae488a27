import { useEffect, useState } from 'react';
import type { Span } from '../../crf/spans.ts';
import { passagesOf } from '../../document/editing/passages.ts';
import type { Passage } from '../../document/passage.ts';
import { type SentenceTagger, tagPassages } from '../../document/pipeline.ts';
import { codePointLength } from '../../text/offsets.ts';
import { shifted } from '../../text/ranges.ts';
import { useTaggingOptions } from '../document/options.ts';
import { pacer } from '../document/pacing.ts';
import { findDocument, type TextDocument } from '../document/store.ts';
import {
  type PageModelSource,
  parallelism,
  tagSentences,
  useEngine,
  withOtherModel,
} from '../engine/store.ts';
import { wordProblem } from '../problems/index.ts';

/** A model's own spans in a document, untouched by the dictionary and by corrections. */
export interface Answers {
  /** The text that they are for. */
  text: string;
  spans: Span[];
  /** All that the model can give. */
  types: readonly string[];
}

const BATCH_PASSAGES = 200;
const PAUSE_MS = 200;

/** Tags a document as `zhuanming eval` tags its file. */
async function collectAnswers(
  document: TextDocument,
  tagger: SentenceTagger,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Answers> {
  const pause = pacer();
  async function* batches(): AsyncGenerator<Passage[]> {
    const batch: Passage[] = [];
    for (const { text, lineEnd, origin, standalone } of passagesOf(document)) {
      if (batch.push({ text, lineEnd, origin, standalone }) === BATCH_PASSAGES) yield batch.splice(0);
      await pause();
    }
    yield batch;
  }
  const options = { joinLines: document.joinLines, document: useTaggingOptions.getState().document };
  const spans: Span[] = [];
  let offset = 0;
  for await (const tagged of tagPassages(tagger, batches(), options, { signal })) {
    for (const { text, lineEnd, entities } of tagged) {
      for (const { start, end, type } of entities) spans.push(shifted({ start, end, type }, offset));
      offset += codePointLength(text) + lineEnd.length;
    }
    onProgress(offset / document.length);
  }
  return { text: document.text, spans, types: tagger.info.types };
}

export interface AnswersState {
  answers?: Answers;
  progress?: number;
  error?: string;
}

/** `model` is the engine's generation, for the current model, or another model's source. Undefined asks none. */
export function useAnswers(
  { id, text, joinLines }: TextDocument,
  model: number | PageModelSource | undefined,
): AnswersState {
  const [state, setState] = useState<AnswersState>({});
  const usesOwnNames = useTaggingOptions((options) => options.document);
  useEffect(() => {
    if (model === undefined) return;
    const controller = new AbortController();
    const update = (next: AnswersState) => controller.signal.aborted || setState(next);
    const collect = (tagger: SentenceTagger) =>
      collectAnswers(findDocument(id)!, tagger, controller.signal, (progress) => update({ progress }));
    const timer = setTimeout(() => {
      const collecting =
        typeof model === 'number'
          ? collect({ info: useEngine.getState().model!, parallelism: parallelism(), tagSentences })
          : withOtherModel(model, collect);
      collecting.then(
        (answers) => update({ answers }),
        (error: unknown) => update({ error: wordProblem(error) }),
      );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
      setState({});
    };
  }, [id, text, joinLines, usesOwnNames, model]);
  return state;
}
