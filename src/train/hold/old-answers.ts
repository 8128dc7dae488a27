import { IMPOSSIBLE, type Network } from '../../backends/backend.ts';
import { UNHELD } from '../../backends/training/trainer.ts';
import { constrain } from '../../crf/bias.ts';
import { parseScheme, type Scheme, tagWithRole } from '../../crf/scheme.ts';
import type { EncodedBatch } from '../../model/encoder.ts';
import type { Model } from '../../model/model.ts';
import type { Plan } from '../run.ts';
import type { HeldExample } from './other-text.ts';

/** What the starting model says of a batch, given the user's labels, as targets for the model being trained. */
export class OldAnswers {
  private readonly oldScheme: Scheme;
  private readonly scheme: Scheme;
  /** Each old tag among the model's own; undefined where its type was dropped. */
  private readonly successors: (number | undefined)[]; // [old tags]

  /** `network` runs `base`, which reads the same ids as `model`. */
  constructor(
    private readonly network: Network,
    base: Model,
    model: Model,
    private readonly plan: Pick<Plan, 'droppedTypes' | 'replacedTypes'>,
  ) {
    this.oldScheme = parseScheme(base.tags);
    this.scheme = parseScheme(model.tags);
    const { types, roles } = this.oldScheme;
    this.successors = base.tags.map((name, tag) =>
      model.tags.includes(name)
        ? model.tags.indexOf(name)
        : tagWithRole(this.scheme, types[tag]!, roles[tag]!),
    );
  }

  /** [positions, tags], for a `Hold`. */
  async targets(batch: EncodedBatch, examples: readonly HeldExample[]): Promise<Float32Array> {
    const [oldTags, tags] = [this.successors.length, this.scheme.roles.length];
    const { marginals, logZ } = await this.decode(batch, examples);
    const targets = new Float32Array(batch.offsets.at(-1)! * tags).fill(UNHELD);
    examples.forEach(({ tokens, spans, checked, openTypes, openStretches }, sentence) => {
      if (checked || logZ[sentence]! <= IMPOSSIBLE / 2) return;
      const isOpen = new Uint8Array(tokens.ids.length);
      for (const { start, end } of [...spans, ...openStretches]) isOpen.fill(1, start, end);
      const isHeld = this.scheme.types.map((type) => !openTypes.has(type)); // [tags]
      isOpen.forEach((open, token) => {
        if (open) return;
        const at = batch.firstTokens[sentence]! + token;
        const old = marginals.subarray(at * oldTags, (at + 1) * oldTags);
        if (this.favours(old, this.plan.replacedTypes)) return;
        // With its rival gone, an open type would take the names of a dropped one.
        const row = this.inOwnTags(
          old,
          this.favours(old, this.plan.droppedTypes) ? isHeld.map(() => true) : isHeld,
        );
        if (row) targets.set(row, at * tags);
      });
    });
    return targets;
  }

  /** Whether one position's marginals [old tags] are mostly on `types`. */
  private favours(oldMarginals: ArrayLike<number>, types: readonly string[] = []): boolean {
    const shares = this.oldScheme.types.map((type, tag) => (types.includes(type) ? oldMarginals[tag]! : 0));
    return shares.reduce((sum, share) => sum + share) > 0.5;
  }

  /** To the starting model, a name of a new type is no name. */
  private decode(batch: EncodedBatch, examples: readonly HeldExample[]) {
    const oldTags = this.successors.length;
    const bias = new Float32Array(batch.offsets.at(-1)! * oldTags); // [positions, old tags]
    examples.forEach(({ tokens, spans }, sentence) => {
      const first = batch.firstTokens[sentence]!;
      const known = spans.map((span) =>
        this.oldScheme.tagsOfType.has(span.type!) ? span : { ...span, type: null },
      );
      constrain(bias.subarray(first * oldTags, (first + tokens.ids.length) * oldTags), known, this.oldScheme);
    });
    const emissions = this.network.emit(batch);
    return this.network.decode(emissions, ['marginals', 'logZ'], { bias }).finally(() => emissions.dispose());
  }

  /** One position's targets [tags]. The probability of an open or dropped type goes to O. */
  private inOwnTags(oldMarginals: ArrayLike<number>, isHeld: boolean[]): number[] | undefined {
    const row = isHeld.map(() => 0);
    let total = 0;
    this.successors.forEach((successor, oldTag) => {
      const tag = successor !== undefined && isHeld[successor] ? successor : this.scheme.outside;
      if (tag === undefined) return;
      row[tag]! += oldMarginals[oldTag]!;
      total += oldMarginals[oldTag]!;
    });
    return total > 1e-3 ? row.map((share, tag) => (isHeld[tag] ? share / total : UNHELD)) : undefined;
  }
}
