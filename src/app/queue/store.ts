import { create } from 'zustand';
import type { Span } from '../../crf/spans.ts';
import type { Correction, DictionaryEntry } from '../../engine/types.ts';
import { codePointSlicer } from '../../text/offsets.ts';
import { overlaps, type Range, shifted, touching, within, withoutOverlaps } from '../../text/ranges.ts';
import { checkSentence, uncheckSentence } from '../document/labelling.ts';
import { useTaggingOptions } from '../document/options.ts';
import { findDocument, useDocuments } from '../document/store.ts';
import { Connection, WorkerEndedError } from '../engine/connection.ts';
import { tagSentences } from '../engine/store.ts';
import { choose, fileOfModel, useModels } from '../models/store.ts';
import { reviewedTextOf, textAround } from '../train/sources.ts';
import { checkedByUser, usePlan } from './plan.ts';
import type { Offer, QueueApi } from './queue.worker.ts';
import workerUrl from './queue.worker.ts?worker&url';

/** The sentence on show. Its spans count from its start. */
export interface Card extends Offer {
  /** What the model, the seeds and the user's earlier corrections proposed. */
  suggested: Span[];
  /** The user's corrections before it was offered. */
  corrections: Correction[];
  names: Span[];
}

/** `accept` checks the sentence with the names on the card, and `nothing` checks it with none. */
export type Answer = 'accept' | 'nothing' | 'skip';

interface QueueState {
  isStarted: boolean;
  card?: Card;
  /** Those that come next, best first. */
  offers: Offer[];
  isRanking: boolean;
  answers: { card: Card; kind: Answer }[];
  /** The type that selected text gets. */
  type?: string;
  error?: unknown;
}

export const useQueue = create<QueueState>(() => ({
  isStarted: false,
  offers: [],
  isRanking: false,
  answers: [],
}));

const OFFERS_A_RANKING = 50;
/** The next ranking starts with this many offers left, so that nobody waits for it. */
const OFFERS_IN_RESERVE = 10;

let ranking: Connection<QueueApi> | undefined;

/** Whether the sentence still stands where it stood, and is yet to be checked. */
function isOpen(offer: Offer): boolean {
  const document = findDocument(offer.documentId);
  if (!document || textAround(document, offer.start, offer.end) !== offer.text) return false;
  const covers = ({ start, end }: Range) => start <= offer.start && end >= offer.end;
  return offer.isChecked || !touching(document.checked(), offer).some(covers);
}

/** Chooses the next sentences again, by the model and the documents as they now are. The card on show stays. */
export async function rank(): Promise<void> {
  ranking?.end();
  const worker = (ranking = new Connection<QueueApi>(workerUrl));
  useQueue.setState(({ card }) => ({
    isRanking: true,
    card: card && isOpen(card) ? card : undefined,
    error: undefined,
  }));
  try {
    const model = await fileOfModel(useModels.getState().chosen);
    const { answers, card } = useQueue.getState();
    const seen = [
      ...answers.flatMap((answer) => (answer.kind === 'skip' ? answer.card : [])),
      ...(card ? [card] : []),
    ];
    const documents = useDocuments
      .getState()
      .documents.map((document) => ({ id: document.id, ...reviewedTextOf(document, 'entities') }));
    const seeds = usePlan.getState().seeds.map(({ text }) => text);
    const offers = await worker.call((remote) =>
      remote.rank(model, documents, { seen: seen.map(({ text }) => text), seeds, count: OFFERS_A_RANKING }),
    );
    useQueue.setState((state) => ({
      offers: [...state.offers.filter(({ isChecked }) => isChecked), ...offers],
      isRanking: false,
    }));
    const now = useQueue.getState();
    if (!now.card && now.offers.length > 0) await showNext();
  } catch (error) {
    if (!(error instanceof WorkerEndedError && worker !== ranking))
      useQueue.setState({ error, isRanking: false });
  } finally {
    worker.end();
  }
}

export async function startQueue(type: string | undefined): Promise<void> {
  await choose({ view: 'entities' });
  useQueue.setState({ isStarted: true, isRanking: true, type, card: undefined, offers: [] });
}

/** Offers again, after the card on show, each checked sentence that has no name of `type`. */
export async function checkAgain(type: string): Promise<void> {
  const again = checkedByUser()
    .filter(
      ({ document, range }) => !touching(document.corrections(), range).some((name) => name.type === type),
    )
    .map(({ document, range: { start, end } }) => {
      return { documentId: document.id, text: document.slice({ start, end }), start, end, isChecked: true };
    });
  useQueue.setState(({ offers }) => ({
    offers: [...again, ...offers.filter(({ isChecked }) => !isChecked)],
  }));
  if (!useQueue.getState().card) await showNext();
}

/** A name that the user marked on one card is proposed on the next, before any retraining. A single character would be proposed everywhere. */
function markedNames(): DictionaryEntry[] {
  return useQueue
    .getState()
    .answers.filter(({ kind }) => kind === 'accept')
    .flatMap(({ card: { text, names, suggested } }) =>
      names
        .filter((name) => !suggested.includes(name) && name.end - name.start > 1)
        .map(({ start, end, type }) => ({ text: codePointSlicer(text)(start, end), type })),
    );
}

async function cardOf(offer: Offer): Promise<Card> {
  const corrections = within(findDocument(offer.documentId)!.corrections(), offer);
  const dictionary = [
    ...markedNames(),
    ...usePlan.getState().seeds,
    ...(useTaggingOptions.getState().dictionary ?? []),
  ];
  const [tagged] = await tagSentences([{ text: offer.text, corrections }], { dictionary });
  const suggested = tagged!.entities
    .filter(({ source }) => !offer.isChecked || source === 'user' || source === 'dictionary')
    .map(({ start, end, type }) => ({ start, end, type }));
  return { ...offer, suggested, corrections, names: suggested };
}

/** An offer stays in the queue until its card is ready, so whatever happens meanwhile neither loses nor repeats it. */
async function showNext(): Promise<void> {
  const { offers: all, answers, isRanking } = useQueue.getState();
  const isSkipped = ({ text }: Offer) =>
    answers.some((answer) => answer.kind === 'skip' && answer.card.text === text);
  const offers = all.filter((offer) => isOpen(offer) && !isSkipped(offer));
  const [next, ...rest] = offers;
  useQueue.setState({ offers, card: undefined });
  if (!next) return isRanking ? undefined : rank();
  const outcome = await cardOf(next).then(
    (card) => ({ card, offers: rest }),
    (error: unknown) => ({ error }),
  );
  const now = useQueue.getState();
  // An undo has brought a card back, or a later call has taken over.
  if (now.card || now.offers !== offers) return;
  useQueue.setState(outcome);
  if ('card' in outcome && rest.length === OFFERS_IN_RESERVE && !now.isRanking) void rank();
}

export async function answer(kind: Answer): Promise<void> {
  const { card, answers } = useQueue.getState();
  if (!card) return;
  if (kind !== 'skip' && isOpen(card)) {
    const rejected = [...card.corrections, ...card.suggested].map((span) => ({ ...span, type: null }));
    const spans = withoutOverlaps<Correction>([...(kind === 'accept' ? card.names : []), ...rejected]);
    checkSentence(
      card.documentId,
      card,
      spans.map((span) => shifted(span, card.start)),
    );
  }
  useQueue.setState({ answers: [...answers, { card, kind }] });
  await showNext();
}

/** Takes back the last answer, and shows its sentence again. */
export function undo(): void {
  const { card: shown, offers, answers } = useQueue.getState();
  const { card, kind } = answers.at(-1) ?? {};
  if (!card) return;
  const document = findDocument(card.documentId);
  const isThere = document && textAround(document, card.start, card.end) === card.text;
  useQueue.setState({
    answers: answers.slice(0, -1),
    ...(isThere && { card, offers: shown ? [shown, ...offers] : offers }),
  });
  if (!isThere || kind === 'skip') return;
  // Checking is what replaces all of a sentence's corrections.
  checkSentence(
    card.documentId,
    card,
    card.corrections.map((span) => shifted(span, card.start)),
  );
  if (!card.isChecked) uncheckSentence(card.documentId, card);
}

/** Marks a stretch of the card, in place of the names that it touches. With a null type, only removes those. */
export function mark(range: Range, type: string | null): void {
  const { card } = useQueue.getState();
  if (!card) return;
  const characters = [...card.text];
  let { start, end } = range;
  while (start < end && !characters[start]!.trim()) start++;
  while (start < end && !characters[end - 1]!.trim()) end--;
  const others = card.names.filter((name) => !overlaps(name, range));
  const names = type === null || start === end ? others : withoutOverlaps([{ start, end, type }, ...others]);
  useQueue.setState({ card: { ...card, names } });
}
