import { type BackendStatus, browserGpu } from '../backends/select.ts';
import { parseScheme, type Scheme } from '../crf/scheme.ts';
import { crfOf } from '../model/crf-weights.ts';
import { createEncoder } from '../model/encoder.ts';
import { infoOf, type ModelInfo } from '../model/info.ts';
import type { Model } from '../model/model.ts';
import type { Context } from './context.ts';
import { type EncodedSentence, encodeSentence, explain } from './explain.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import { type Control, tagSentences } from './tag.ts';
import type { ExplainOptions, Lattice, Sentence, SentenceOptions, TaggedSentence } from './types.ts';

/** One model on one backend: what the library, the command line and the page's workers all run. */
export class Engine {
  /** Kept so that a new pin decodes again without running the network. */
  private explained: EncodedSentence | undefined;

  readonly info: ModelInfo;

  private constructor(private readonly context: Context) {
    this.info = infoOf(context.model);
  }

  static async open(model: Model, options: Partial<RunnerOptions> = {}): Promise<Engine> {
    const encoder = await createEncoder(model);
    const runner = await Runner.open(model, { gpu: browserGpu, ...options });
    return new Engine({ model, crf: crfOf(model.crf), scheme: parseScheme(model.tags), encoder, runner });
  }

  get model(): Model {
    return this.context.model;
  }

  get scheme(): Scheme {
    return this.context.scheme;
  }

  get backend(): BackendStatus {
    return this.context.runner.status;
  }

  /** Tags each sentence as one sequence. */
  tagSentences(
    sentences: readonly Sentence[],
    options?: SentenceOptions,
    control?: Control,
  ): Promise<TaggedSentence[]> {
    return tagSentences(this.context, sentences, options, control);
  }

  async explain(text: string, options: ExplainOptions = {}): Promise<Lattice> {
    const { before, after } = options;
    if (this.explained?.text !== text || this.explained.before !== before || this.explained.after !== after)
      this.explained = encodeSentence(this.context, { text, before, after });
    return explain(this.context, this.explained, options);
  }

  dispose(): void {
    this.context.runner.dispose();
  }
}
