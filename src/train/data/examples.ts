import { type Constraint, constrain } from '../../crf/bias.ts';
import { parseScheme, type Scheme, UNTYPED } from '../../crf/scheme.ts';
import { type Span, spansOf, tagsOfSpan } from '../../crf/spans.ts';
import { createEncoder, type EncodedBatch, type Encoder } from '../../model/encoder.ts';
import type { Model } from '../../model/model.ts';
import { overlaps } from '../../text/ranges.ts';
import { tokenRange, type Tokens } from '../../text/tokens.ts';
import { type TrainingText, typesOf } from './sentences.ts';

/** A sentence in a model's tokens. */
export interface Example {
  tokens: Tokens;
  /** In tokens, in order, and apart. */
  spans: Constraint[];
  partial: boolean;
  checked: boolean;
}

/** Spans on no token, or on one that is already taken, are passed over. */
export function exampleOf(
  { text, spans, partial = false, checked = false }: TrainingText,
  tokenize: Encoder['tokenize'],
): Example {
  const tokens = tokenize(text);
  let taken = 0;
  const inTokens = spans
    .map((span) => ({ ...tokenRange(tokens, span), type: span.type }))
    .filter(({ start, end }) => start >= taken && end > start && (taken = end));
  return { tokens, spans: inTokens, partial, checked };
}

/**
 * Turns labels into a bias that forbids the tags that they rule out. Whatever the labels do not settle stays open:
 * the text around a correction, the type of an untyped word, a type that the training text never
 * uses (but for a checked sentence), and the positions that the model adds.
 */
export class Labeller {
  private readonly scheme: Scheme;
  /** The bias between the spans of whole labels, and between those of a checked sentence. */
  private readonly background: Record<'whole' | 'checked', number[]>; // [tags]

  private constructor(
    private readonly model: Model,
    private readonly encoder: Encoder,
    private readonly labelledTypes: ReadonlySet<string>,
  ) {
    this.scheme = parseScheme(model.tags);
    const { types, outside } = this.scheme;
    const allowing = (isOpen: (type: string) => boolean): number[] =>
      types.map((type, tag) =>
        outside === undefined || tag === outside || (type !== '' && isOpen(type)) ? 0 : -Infinity,
      );
    this.background = { whole: allowing((type) => !this.isLabelled(type)), checked: allowing(() => false) };
  }

  static async create(model: Model, train: readonly TrainingText[]): Promise<Labeller> {
    return new Labeller(model, await createEncoder(model), new Set(typesOf(train)));
  }

  exampleOf(sentence: TrainingText): Example {
    return exampleOf(sentence, this.encoder.tokenize);
  }

  batchOf(examples: readonly Example[]): { batch: EncodedBatch; bias: Float32Array /* [positions, tags] */ } {
    const tagCount = this.model.tags.length;
    const batch = this.encoder.batchOf(examples.map(({ tokens }) => tokens));
    const bias = new Float32Array(batch.offsets.at(-1)! * tagCount);
    examples.forEach((example, i) => bias.set(this.biasOf(example), batch.firstTokens[i]! * tagCount));
    return { batch, bias };
  }

  positionsOf({ tokens }: Example): number {
    return this.encoder.positionsOf(tokens.ids.length);
  }

  /** Whether some path agrees with the labels without a step that the model forbids. */
  isPossible(example: Example): boolean {
    const { transitions, start, end } = this.model.crf;
    const { batch, bias } = this.batchOf([example]);
    const [first = 0, length = 0] = batch.ranges;
    const tags = [...start.keys()];
    let reached: number[] = [];
    for (let t = first; t < first + length; t++) {
      const arrives = (to: number): boolean =>
        t === first
          ? start[to]! > -Infinity
          : reached.some((from) => transitions.data[from * tags.length + to]! > -Infinity);
      reached = tags.filter((to) => bias[t * tags.length + to] === 0 && arrives(to));
    }
    return reached.some((tag) => end[tag]! > -Infinity);
  }

  spansOf(path: ArrayLike<number> /* [tokens] */): Span[] {
    return spansOf(path, this.scheme);
  }

  /** Whether the labels say if a found span is right. */
  canJudge({ spans, partial, checked }: Example, found: Span): boolean {
    return (
      checked || spans.some((label) => overlaps(label, found)) || (!partial && this.isLabelled(found.type))
    );
  }

  private isLabelled(type: string): boolean {
    return this.labelledTypes.has(type) || this.labelledTypes.has(UNTYPED);
  }

  private biasOf({ tokens, spans, partial, checked }: Example): Float32Array {
    const { scheme } = this;
    const tagCount = scheme.roles.length;
    const bias = new Float32Array(tokens.ids.length * tagCount); // [tokens, tags]
    const background = this.background[checked ? 'checked' : 'whole'];
    if (!partial) for (let at = 0; at < bias.length; at += tagCount) bias.set(background, at);
    for (const { start, end, type } of spans) {
      const isUntyped = type === UNTYPED && !scheme.tagsOfType.has(type);
      bias.fill(isUntyped ? -Infinity : 0, start * tagCount, end * tagCount);
      for (const anyType of isUntyped ? scheme.tagsOfType.keys() : []) {
        tagsOfSpan(anyType, end - start, scheme)?.forEach(
          (tag, i) => (bias[(start + i) * tagCount + tag] = 0),
        );
      }
    }
    constrain(bias, spans, scheme);
    return bias;
  }
}
