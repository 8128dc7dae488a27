import { createWasmBackend } from '../../backends/wasm/index.ts';
import { readModel } from '../../model/file.ts';
import type { Range } from '../../text/ranges.ts';
import { reviewedSentences, type ReviewedText } from '../../train/data/reviewed.ts';
import { type QueueRequest, rankSentences } from '../../train/queue.ts';
import { exposeApi } from '../../workers.ts';

/** A sentence, and where it stands. */
export interface Offer extends Range {
  documentId: string;
  text: string;
  /** Set where a checked sentence is offered again, for a type that was made later. */
  isChecked?: boolean;
}

const api = {
  /** The unchecked sentences that teach `model` most, best first. `seen` are those skipped or on show. */
  async rank(
    model: Blob,
    documents: (ReviewedText & { id: string })[],
    { seen, ...request }: Omit<QueueRequest, 'candidates'>,
  ): Promise<Offer[]> {
    const sentences = documents.flatMap((document) =>
      reviewedSentences(document).map(({ text, start, end, partial }) => ({
        offer: { documentId: document.id, text, start, end },
        partial,
      })),
    );
    const offers = sentences.flatMap(({ offer, partial }) => (partial ? offer : []));
    const checked = sentences.flatMap(({ offer, partial }) => (partial ? [] : offer.text));
    const ranked = await rankSentences(
      await createWasmBackend(),
      readModel(new Uint8Array(await model.arrayBuffer())),
      {
        ...request,
        candidates: offers.map(({ text }) => text),
        seen: [...checked, ...seen],
      },
    );
    return ranked.map((index) => offers[index]!);
  },
};

export type QueueApi = typeof api;

exposeApi(api);
