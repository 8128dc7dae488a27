import { UNTYPED } from '../../crf/scheme.ts';
import type { Example, Labeller } from '../data/examples.ts';
import { FEWEST_SPANS } from '../data/sentences.ts';
import type { Random } from '../random.ts';
import type { Run } from '../run.ts';
import { madeUpText } from './made-up-text.ts';

/** A sentence in a step, and what in it the starting model has no say in. */
export interface HeldExample extends Example {
  openTypes: ReadonlySet<string>;
  /** Stretches of tokens, besides its spans. */
  openStretches: { start: number; end: number }[];
}

/** Adds other text to a step's labelled sentences, and says what is held in each. */
export type OtherText = (labelled: readonly Example[], random: Random) => HeldExample[];

const FEWEST_OTHER_SENTENCES = 8;
/** The share of them that are the user's own, where the rest can be made up. */
const OWN_SHARE = 0.25;

export function otherTextOf(
  { base, plan, sentences }: Run,
  labeller: Labeller,
  taught: readonly Example[],
): OtherText {
  const makeSentence = madeUpText(base!);
  const findCorrectedNames = nameFinder(taught.filter(({ partial, checked }) => partial || checked));
  const { unlabelled } = sentences;
  // The user's text is where the new types are, and where many whole labels know better than the starting model.
  const openInOwnText = new Set([...plan.newTypes, ...wellLabelledTypes(taught)]);
  const labelledTypes = new Set(taught.flatMap(({ spans }) => spans.flatMap(({ type }) => type ?? [])));

  const held = (example: Example, openTypes: ReadonlySet<string>): HeldExample => ({
    ...example,
    openTypes,
    openStretches: findCorrectedNames(example),
  });
  function heldLabelled(example: Example): HeldExample {
    if (!example.partial) return held(example, labelledTypes);
    // Whoever marks one name of a new type in a sentence has mostly marked them all.
    const isMarked = (type: string) => example.spans.some((span) => span.type === type);
    return held(example, new Set(plan.newTypes.filter((type) => !isMarked(type))));
  }
  const exampleOf = (text: string) => labeller.exampleOf({ text, spans: [], partial: true });

  return (labelled, random) => {
    const count = Math.max(FEWEST_OTHER_SENTENCES, plan.settings.batchSize);
    // A few sentences of the user's would otherwise come up at every step.
    const own = Math.min(
      makeSentence ? Math.round(count * OWN_SHARE) : count,
      Math.ceil(unlabelled.length / 4),
    );
    const pick = () => unlabelled[Math.floor(random() * unlabelled.length)]!;
    const others = [
      ...Array.from({ length: own }, () => held(exampleOf(pick()), openInOwnText)),
      ...Array.from({ length: makeSentence ? count - own : 0 }, () => ({
        ...exampleOf(makeSentence!(random)),
        openTypes: new Set<string>(),
        openStretches: [],
      })),
    ];
    return [...labelled.map(heldLabelled), ...others.filter(({ tokens }) => tokens.ids.length > 0)];
  };
}

function wellLabelledTypes(examples: readonly Example[]): string[] {
  const counts = new Map<string, number>();
  for (const { spans, partial } of examples) {
    for (const { type } of partial ? [] : spans) {
      if (type !== null && type !== UNTYPED) counts.set(type, (counts.get(type) ?? 0) + 1);
    }
  }
  return [...counts.keys()].filter((type) => counts.get(type)! >= FEWEST_SPANS);
}

/** Finds, by their tokens, the names that these examples mark or reject. */
function nameFinder(examples: readonly Example[]): (example: Example) => HeldExample['openStretches'] {
  const byFirstId = new Map<number, Map<string, number[]>>();
  for (const { tokens, spans } of examples) {
    for (const { start, end } of spans) {
      const name = tokens.ids.slice(start, end);
      byFirstId.set(name[0]!, (byFirstId.get(name[0]!) ?? new Map()).set(name.join(), name));
    }
  }
  return ({ tokens: { ids } }) =>
    ids.flatMap((first, start) =>
      [...(byFirstId.get(first)?.values() ?? [])]
        .filter((name) => name.every((id, i) => ids[start + i] === id))
        .map(({ length }) => ({ start, end: start + length })),
    );
}
