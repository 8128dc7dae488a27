import { type Extension, type Range as Placed, StateEffect } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { overlapping } from '../../document/editing/annotations.ts';
import { offsetAt } from '../../document/editing/offsets.ts';
import { pointAt, useSelection } from '../document/selection.ts';
import { findDocument } from '../document/store.ts';
import { analysisOf, attendTo, setComposing, useTagging } from '../document/tagging.ts';
import { useLanguage } from '../i18n/index.ts';
import { useModels } from '../models/store.ts';
import { entityMarks, innerMarks, sentenceMarks } from './marks.ts';

const redraw = StateEffect.define<null>();

/** Draws the results for the text in sight, and has that text tagged first. */
class Highlights {
  sentences: DecorationSet = Decoration.none;
  entities: DecorationSet = Decoration.none;
  inner: DecorationSet = Decoration.none;
  private isRedrawDue = false;
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly view: EditorView,
    private readonly id: string,
  ) {
    this.subscriptions = [useTagging, useSelection, useLanguage, useModels].map((store) =>
      store.subscribe(() => this.redrawSoon()),
    );
    this.draw();
  }

  update({ changes, viewportChanged, transactions }: ViewUpdate): void {
    this.sentences = this.sentences.map(changes);
    this.entities = this.entities.map(changes);
    this.inner = this.inner.map(changes);
    // Redrawing the text around a composition would end it.
    if (this.view.compositionStarted) return;
    if (viewportChanged || transactions.some(({ effects }) => effects.some((effect) => effect.is(redraw))))
      this.draw();
  }

  destroy(): void {
    for (const unsubscribe of this.subscriptions.splice(0)) unsubscribe();
    setComposing(false);
  }

  redrawSoon(): void {
    if (this.isRedrawDue) return;
    this.isRedrawDue = true;
    queueMicrotask(() => {
      this.isRedrawDue = false;
      if (this.subscriptions.length > 0 && !this.view.compositionStarted)
        this.view.dispatch({ effects: redraw.of(null) });
    });
  }

  private draw(): void {
    const { state, visibleRanges } = this.view;
    const document = findDocument(this.id);
    if (document?.state.doc !== state.doc) return;
    const analysis = analysisOf(document);
    const selected = useSelection.getState();
    const [sentences, entities, inner]: Placed<Decoration>[][] = [[], [], []];
    let at = 0;
    for (const { from, to } of visibleRanges) {
      at = Math.max(at, analysis.indexAt(offsetAt(state, from)) - 1);
      for (let piece; (piece = analysis.pieces[at]) && piece.index < to; at++) {
        const isSelected = selected.place?.documentId === this.id && selected.place.start === piece.start;
        const selection = isSelected ? selected : undefined;
        // An entity that runs over a cut would be drawn in two if each side had its own element.
        if (isSelected || !(piece.continues || analysis.pieces[at - 1]?.continues))
          sentences!.push(
            ...sentenceMarks(
              state,
              { ...piece, end: Math.max(piece.end, piece.start + (piece.entities?.at(-1)?.end ?? 0)) },
              selection,
            ),
          );
        inner!.push(...innerMarks(state, piece, selection));
        if (piece.entities) entities!.push(...entityMarks(state, piece, analysis.settings.layer, selection));
        else entities!.push(...this.lastMarks(piece.index, piece.index + piece.text.length));
      }
    }
    this.sentences = Decoration.set(sentences!, true);
    this.entities = Decoration.set(entities!, true);
    this.inner = Decoration.set(inner!, true);

    const [widest] = visibleRanges.toSorted((a, b) => b.to - b.from - (a.to - a.from));
    attendTo(analysis, offsetAt(state, widest?.from ?? 0));
  }

  /** A sentence keeps its marks while it waits for new ones, so that they do not blink as the user types. */
  private lastMarks(from: number, to: number): Placed<Decoration>[] {
    if (useTagging.getState().halt === 'failed') return [];
    return overlapping(this.entities, from, to)
      .filter((mark) => mark.from >= from && mark.to <= to)
      .map((mark) => mark.value.range(mark.from, mark.to));
  }
}

export function highlights(id: string): Extension {
  const plugin = ViewPlugin.define((view) => new Highlights(view, id), {
    decorations: ({ inner }) => inner,
    eventObservers: {
      compositionstart: () => setComposing(true),
      compositionend(_, view) {
        // The editor reads the finished word just after this event.
        setTimeout(() => (setComposing(view.compositionStarted), this.redrawSoon()));
      },
      // Not a click, since pressing on another sentence draws its marks anew.
      mouseup({ target }, view) {
        const { start, end } = (target as Element).closest<HTMLElement>('[data-start]')?.dataset ?? {};
        if (start && view.state.selection.main.empty)
          pointAt(findDocument(id)!, { start: Number(start), end: Number(end) });
      },
    },
  });
  // Nothing else may split these, and a sentence holds its entities.
  const outer = (layer: 'entities' | 'sentences'): Extension =>
    EditorView.outerDecorations.of((view) => view.plugin(plugin)?.[layer] ?? Decoration.none);
  return [plugin, outer('entities'), outer('sentences')];
}
