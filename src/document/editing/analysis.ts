import { type ChangeDesc, RangeSet } from '@codemirror/state';
import type { Entity, Hint, Sentence, TaggedSentence } from '../../engine/types.ts';
import { firstWhere } from '../../text/ranges.ts';
import { REACH } from '../options.ts';
import type { findHints } from '../own-names.ts';
import { cutPieces, LOOKAHEAD, ownEntities, sentenceOf } from '../pieces.ts';
import { annotations, CHECKED, type Layer } from './annotations.ts';
import { piecesFrom, type PlacedPiece } from './cutting.ts';
import type { TextDocument } from './document.ts';
import { labelsOf } from './labels.ts';
import { offsetAt } from './offsets.ts';
import { Totals } from './totals.ts';

/** UTF-16 units that are cut, and pieces that are searched for hints, in one go: a few milliseconds' work. */
const [CUT_AT_ONCE, HINTED_AT_ONCE] = [10_000, 400];
/** The pieces from the reader's position on that are tagged first. */
const IN_VIEW = 120;

/** What a piece waits for: a first tagging, the names found around it, or a second tagging with those. */
type Need = 'draft' | 'hints' | 'final' | 'nothing';

export interface AnalysedPiece extends PlacedPiece {
  needs: Need;
  /** All that its draft depends on besides its text. */
  context: string;
  draft?: TaggedSentence;
  hints?: Hint[];
  /** The hints that `result` was made with. */
  answered?: readonly Hint[];
  /** The latest answer for its present text. */
  result?: TaggedSentence;
  /** What is shown, counted from its start. After a correction, the earlier ones stand until there is a result. */
  entities?: readonly Entity[];
}

export interface AnalysisSettings {
  layer: Layer;
  usesOwnNames: boolean;
}

/** Pieces handed out to be tagged, each with the sentence to tag. */
export type Assignment = Map<AnalysedPiece, Sentence>;

function contextOf({ corrections, checked, before, after }: Sentence): string {
  return corrections || checked || before || after
    ? JSON.stringify([corrections, checked, before, after])
    : '';
}

/** The pipeline's stages for a document that is being edited: run a little at a time, and again only where needed. */
export class Analysis {
  pieces: AnalysedPiece[] = [];
  /** Whether `pieces` has reached the end of the text. */
  isCut = false;
  /** The offset that the user is looking at. */
  attention = 0;
  readonly totals = new Totals();
  private readonly waiting: Record<Need, number> = { draft: 0, hints: 0, final: 0, nothing: 0 };
  /** No piece before these waits for that, unless it is under way. */
  private readonly frontier = { tagging: 0, hints: 0 };
  private readonly underWay: Assignment = new Map();

  constructor(
    public document: TextDocument,
    readonly settings: AnalysisSettings,
  ) {
    this.cutMore();
  }

  get isDone(): boolean {
    return this.isCut && this.waiting.nothing === this.pieces.length;
  }

  get waitsForHints(): boolean {
    return this.waiting.hints > 0;
  }

  /** From 0 to 1. */
  get progress(): number {
    const cut = (this.pieces.at(-1)?.index ?? 0) / this.document.length;
    return this.isDone ? 1 : cut * (1 - this.waiting.draft / this.pieces.length) || 0;
  }

  /** The index of the piece that holds `offset`, or else of the next one. */
  indexAt(offset: number): number {
    return firstWhere(this.pieces, ({ end }) => end > offset);
  }

  /** The same, after cutting as far as that takes. */
  reach(offset: number): number {
    while (!this.isCut && this.indexAt(offset) >= this.pieces.length - 1) this.cutMore();
    return this.indexAt(offset);
  }

  /** All that the engine needs to give, or to explain, what a piece shows. */
  sentenceAt(at: number): Sentence {
    const [previous, piece, next] = [this.pieces[at - 1], this.pieces[at]!, this.pieces[at + 1]];
    const around = { start: (previous ?? piece).start, end: (next ?? piece).end };
    const [{ state }, { layer }] = [this.document, this.settings];
    const sentence = sentenceOf(piece, previous, next, {
      corrections: labelsOf(state, layer, around),
      checked: labelsOf(state, CHECKED[layer], around).map(({ start, end }) => ({ start, end })),
    });
    return piece.hints ? { ...sentence, hints: piece.hints } : sentence;
  }

  /** Takes up the next version of the document, and keeps every result that `changes` leave true. */
  update(document: TextDocument, changes: ChangeDesc): void {
    const [before, after] = [this.document, document].map(({ state }) => state.field(annotations));
    this.document = document;
    if (!changes.empty) {
      let [from, to] = [Infinity, 0];
      changes.iterChangedRanges((_, __, fromAfter, toAfter) => {
        [from, to] = [Math.min(from, fromAfter), toAfter];
      });
      this.cutAgain(from, to, changes.newLength - changes.length);
    }
    const { layer } = this.settings;
    for (const kind of [layer, CHECKED[layer]]) {
      RangeSet.compare([before![kind]], [after![kind]], changes, {
        compareRange: (from, to) => this.relabel(from, to),
        comparePoint() {},
      });
    }
  }

  /** Does a little of the work that needs no engine, and says whether there was any. Hints wait for `find`. */
  advance(find: typeof findHints | undefined): boolean {
    const first = this.indexAt(this.attention);
    if (find && this.takeHints(find, first, first + IN_VIEW)) return true;
    if (!this.isCut) return (this.cutMore(), true);
    if (!find || !this.waitsForHints) return false;
    const isPending = (at: number): boolean => ['draft', 'hints'].includes(this.pieces[at]!.needs);
    while (!isPending(this.frontier.hints)) this.frontier.hints++;
    return this.takeHints(find, this.frontier.hints, this.frontier.hints + HINTED_AT_ONCE);
  }

  /** About `size` characters that need tagging, from those in view or else from anywhere. */
  assign(size: number, where: 'inView' | 'anywhere'): Assignment | undefined {
    const assignment: Assignment = new Map();
    let at = where === 'inView' ? this.indexAt(this.attention) : this.frontier.tagging;
    // The last piece so far may need the next one as its margin.
    const last = Math.min(
      this.pieces.length - (this.isCut ? 0 : 1),
      where === 'inView' ? at + IN_VIEW : Infinity,
    );
    for (; at < last && size > 0 && this.underWay.size < this.waiting.draft + this.waiting.final; at++) {
      const piece = this.pieces[at]!;
      if ((piece.needs !== 'draft' && piece.needs !== 'final') || this.underWay.has(piece)) continue;
      const sentence = this.sentenceAt(at);
      piece.context = contextOf(sentence);
      this.underWay.set(piece, sentence);
      assignment.set(piece, sentence);
      size -= piece.text.length;
    }
    if (where === 'anywhere') this.frontier.tagging = at;
    return assignment.size > 0 ? assignment : undefined;
  }

  /** Takes the results for those pieces that have not changed meanwhile. Without results, they wait again. */
  finish(assignment: Assignment, results?: readonly TaggedSentence[]): void {
    [...assignment].forEach(([piece, sentence], n) => {
      if (this.underWay.get(piece) !== sentence) return;
      const at = this.indexAt(piece.start);
      if (!results) return this.setNeed(at, piece.needs);
      piece.draft ??= results[n];
      piece.answered = sentence.hints;
      this.setNeed(at, piece.needs === 'draft' && this.settings.usesOwnNames ? 'hints' : 'nothing');
      this.show(at, results[n]);
    });
  }

  private setNeed(at: number, need: Need): void {
    const piece = this.pieces[at]!;
    this.underWay.delete(piece);
    this.waiting[piece.needs]--;
    this.waiting[(piece.needs = need)]++;
    if (need === 'draft' || need === 'final') this.frontier.tagging = Math.min(this.frontier.tagging, at);
    if (need === 'draft' || need === 'hints') this.frontier.hints = Math.min(this.frontier.hints, at);
  }

  private show(at: number, result: TaggedSentence | undefined): void {
    const [previous, piece, next] = [this.pieces[at - 1], this.pieces[at]!, this.pieces[at + 1]];
    const isNew = result !== piece.result;
    this.totals.count(piece, -1);
    piece.result = result;
    piece.entities =
      result &&
      ownEntities({ piece, result }, previous?.result && { piece: previous, result: previous.result });
    this.totals.count(piece, 1);
    if (isNew && piece.continues && next?.result) this.show(at + 1, next.result);
  }

  /** Gives hints to the pieces in a range, once all within reach of it have their drafts. */
  private takeHints(find: typeof findHints, from: number, to: number): boolean {
    const { pieces } = this;
    if (!pieces.slice(from, to).some(({ needs }) => needs === 'hints')) return false;
    const [first, last] = [
      Math.max(0, from - REACH),
      Math.min(to + REACH, this.isCut ? pieces.length : Infinity),
    ];
    if (last > pieces.length || pieces.slice(first, last).some(({ draft }) => !draft)) return false;

    const drafts = pieces
      .slice(first, last)
      .map(({ text, draft, scope }) => ({ text, draft: draft!, document: scope }));
    find(drafts, from - first, Math.min(to, last) - first).forEach((hints, n) => this.hint(from + n, hints));
    return true;
  }

  private hint(at: number, hints: Hint[]): void {
    const piece = this.pieces[at]!;
    if (piece.needs !== 'hints') return;
    const isSame = JSON.stringify(hints) === JSON.stringify(piece.answered ?? []);
    piece.hints = hints.length > 0 ? hints : undefined;
    this.setNeed(at, piece.hints && !isSame ? 'final' : 'nothing');
    if (piece.hints || isSame) return;
    piece.answered = undefined;
    this.show(at, piece.draft);
  }

  /** The names in a range of pieces may have changed, and with them the hints of those around. */
  private doubtHints(from: number, to: number): void {
    if (!this.settings.usesOwnNames) return;
    for (let at = Math.max(0, from - REACH); at < Math.min(this.pieces.length, to + REACH); at++)
      if (this.pieces[at]!.draft) this.setNeed(at, 'hints');
  }

  /** The labels between two positions have changed. */
  private relabel(from: number, to: number): void {
    const { state, joinLines } = this.document;
    const at = this.indexAt(offsetAt(state, from));
    const piece = this.pieces[at];
    if (!piece) return;
    const isPlainSentence =
      piece.index <= from &&
      to <= piece.index + piece.text.length &&
      !piece.continues &&
      !this.pieces[at - 1]?.continues &&
      [...cutPieces(piece.text, { joinLines })].length === 1;
    // A correction can join sentences, and move a cut.
    if (!isPlainSentence) this.cutAgain(from, to, 0);
    else if (contextOf(this.sentenceAt(at)) !== piece.context) this.replace(at, at + 1, [piece]);
  }

  private cutMore(): void {
    const from = this.pieces.at(-1)?.index ?? -1;
    this.isCut = true;
    for (const piece of piecesFrom(this.document, this.settings.layer, Math.max(0, from))) {
      if (piece.index === from) continue;
      this.pieces.push(unanalysed(piece));
      this.waiting.draft++;
      if (piece.index > from + CUT_AT_ONCE) return void (this.isCut = false);
    }
  }

  /** Cuts from before the changed positions until the cuts fall into step again, and moves the pieces after that. */
  private cutAgain(from: number, to: number, growth: number): void {
    const { pieces } = this;
    const first = Math.max(0, firstWhere(pieces, ({ index }) => index + LOOKAHEAD > from) - 1);
    const restart = first > 0 ? pieces[first]!.index : 0;
    const fresh: PlacedPiece[] = [];
    let [last, isCut] = [pieces.length, true];
    for (const piece of piecesFrom(this.document, this.settings.layer, restart)) {
      fresh.push(piece);
      const twin = piece.index < to ? last : firstWhere(pieces, ({ index }) => index + growth >= piece.index);
      const old = pieces[twin];
      if (old && old.index + growth === piece.index && old.text === piece.text) {
        [last, isCut] = [twin + 1, this.isCut];
        moveAll(pieces, last, piece.start - old.start, growth);
        break;
      }
      if (piece.index > restart + 12 * CUT_AT_ONCE) {
        isCut = false;
        break;
      }
    }
    this.isCut = isCut;
    this.replace(first, last, fresh);
  }

  /** Puts `fresh` in place of a range of pieces. Those that would be tagged the same take over the results. */
  private replace(first: number, last: number, fresh: readonly PlacedPiece[]): void {
    const removed = this.pieces.slice(first, last);
    // Splicing is much the quicker in a long text, but a call takes only so many arguments.
    if (fresh.length < 10_000) this.pieces.splice(first, last - first, ...fresh.map(unanalysed));
    else this.pieces = this.pieces.slice(0, first).concat(fresh.map(unanalysed), this.pieces.slice(last));
    for (const piece of removed) {
      this.underWay.delete(piece);
      this.waiting[piece.needs]--;
      this.totals.count(piece, -1);
    }
    this.waiting.draft += fresh.length;
    this.frontier.tagging = Math.min(this.frontier.tagging, first);
    this.frontier.hints = Math.min(this.frontier.hints, first);

    const reusable = removed.slice(0, 2 * fresh.length + IN_VIEW).filter(({ entities }) => entities);
    const known = new Map(reusable.map((piece) => [`${piece.context}\n${piece.text}`, piece]));
    const shown = new Map(reusable.map(({ text, entities }) => [text, entities]));
    for (let at = first; known.size > 0 && at < first + fresh.length; at++) {
      const piece = this.pieces[at]!;
      const twin = known.get(`${(piece.context = contextOf(this.sentenceAt(at)))}\n${piece.text}`);
      piece.entities = shown.get(piece.text);
      if (!twin?.draft) continue;
      Object.assign(piece, { draft: twin.draft, hints: twin.hints, answered: twin.answered });
      this.setNeed(at, 'nothing');
      this.show(at, twin.result);
    }
    this.doubtHints(first, first + fresh.length);
  }
}

function unanalysed({ start, end, index, text, continues, scope }: PlacedPiece): AnalysedPiece {
  return { start, end, index, text, continues, scope, needs: 'draft', context: '' };
}

function moveAll(pieces: readonly PlacedPiece[], from: number, offsets: number, positions: number): void {
  for (let at = from; at < pieces.length && (offsets !== 0 || positions !== 0); at++) {
    const piece = pieces[at]!;
    piece.start += offsets;
    piece.end += offsets;
    piece.index += positions;
  }
}
