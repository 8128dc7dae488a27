import { history } from '@codemirror/commands';
import { EditorState, RangeSet, type Text, type Transaction } from '@codemirror/state';
import type { Span } from '../../crf/spans.ts';
import type { Correction } from '../../engine/types.ts';
import type { Range } from '../../text/ranges.ts';
import {
  type Annotations,
  annotations,
  CHECKED,
  LABEL_KINDS,
  type LabelKind,
  type Layer,
  NO_ANNOTATIONS,
  overlapping,
  Part,
  type PartSource,
} from './annotations.ts';
import { labelSetOf, labelsOf } from './labels.ts';
import { offsetAt, positionAt, surrogatePairs } from './offsets.ts';

/** What a document holds, as plain data, with offsets in code points. */
export interface Content extends Partial<Record<LabelKind, readonly Correction[]>> {
  text: string;
  parts?: readonly (Range & PartSource)[];
}

/** A pause in the typing this long starts a new step of the history. */
const TYPING_PAUSE_MS = 1500;

/** Typing over text is a step of its own, even if the editor hears of the selection only with the key. */
function continuesTyping({ changes }: Transaction, isAdjacent: boolean): boolean {
  let replaces = false;
  changes.iterChangedRanges((from, to, start, end) => (replaces ||= from < to && start < end));
  return isAdjacent && !replaces;
}

// With one separator, a carriage return stays in the text as it was found.
const TEXT = [EditorState.lineSeparator.of('\n'), surrogatePairs];

/** The annotations in `content`, placed on the text of `state`. */
export function annotationsOf(state: EditorState, content: Omit<Content, 'text'>): Annotations {
  const placed = { ...NO_ANNOTATIONS };
  for (const kind of LABEL_KINDS) placed[kind] = labelSetOf(state, content[kind] ?? []);
  placed.parts = RangeSet.of(
    (content.parts ?? []).map(({ start, end, ...source }) =>
      new Part(source).range(positionAt(state, start), positionAt(state, end)),
    ),
    true,
  );
  return placed;
}

export function stateOf(content: Content): EditorState {
  return EditorState.create({
    doc: content.text,
    extensions: [
      TEXT,
      annotations.init((state) => annotationsOf(state, content)),
      history({ minDepth: 200, newGroupDelay: TYPING_PAUSE_MS, joinToEvent: continuesTyping }),
    ],
  });
}

export function partsOf(state: EditorState): (Range & PartSource)[] {
  return overlapping(state.field(annotations).parts).map(({ from, to, value }) => ({
    start: offsetAt(state, from),
    end: offsetAt(state, to),
    ...value.source,
  }));
}

export interface DocumentFacts {
  id: string;
  name: string;
  joinLines: boolean;
  /** Neither is saved. An `example` lasts until it is changed, or another document opens. */
  transient?: 'example' | 'scratch';
}

const texts = new WeakMap<Text, string>();
const spans = new WeakMap<object, Correction[]>();

/** One version of an open document. What it gives keeps its identity for as long as it stays the same. */
export class TextDocument implements DocumentFacts {
  readonly id: string;
  readonly name: string;
  readonly joinLines: boolean;
  readonly transient?: 'example' | 'scratch';

  constructor(
    { id, name, joinLines, transient }: DocumentFacts,
    readonly state: EditorState,
  ) {
    this.id = id;
    this.name = name;
    this.joinLines = joinLines;
    this.transient = transient;
  }

  /** In UTF-16 units. */
  get length(): number {
    return this.state.doc.length;
  }

  /** A copy of the whole text, which takes a while if it is long. */
  get text(): string {
    const { doc } = this.state;
    if (!texts.has(doc)) texts.set(doc, doc.toString());
    return texts.get(doc)!;
  }

  /** The right answers, for a labelled file. They may nest. */
  get gold(): readonly Span[] | undefined {
    return this.hasGold ? (this.labels('gold') as Span[]) : undefined;
  }

  get hasGold(): boolean {
    return this.state.field(annotations).gold.size > 0;
  }

  slice({ start, end }: Range): string {
    return this.state.doc.sliceString(positionAt(this.state, start), positionAt(this.state, end));
  }

  /** In order, and never overlapping. */
  corrections(layer: Layer = 'entities'): readonly Correction[] {
    return this.labels(layer);
  }

  /** The stretches in which the corrections are all that there is to find. */
  checked(layer: Layer = 'entities'): readonly Range[] {
    return this.labels(CHECKED[layer]);
  }

  private labels(kind: LabelKind): Correction[] {
    const set = this.state.field(annotations)[kind];
    if (!spans.has(set)) spans.set(set, labelsOf(this.state, kind));
    return spans.get(set)!;
  }
}
