// ONNX Runtime Web, on the same weights and ids as our backends.
import type { Tensor } from 'onnxruntime-web';
import type { Batch } from '../src/backends/backend.ts';
import { asInt8 } from '../src/backends/int8.ts';
import { onnxOf } from './onnx.ts';
import type { Contender, PeerForm } from './protocol.ts';
import type { Workload } from './workloads.ts';

export interface Peer {
  version: string;
  form: PeerForm;
  batches: Batch[];
  /** Runs every batch from ready-made inputs, and gives their emissions [time, batch, tags]. */
  run(): Promise<Float32Array[]>;
  /** The same, reordered as ours are: [positions, tags]. */
  emissions(): Promise<Float32Array[]>;
}

/** The forms worth trying. Only its CPU provider has an int8 LSTM, and smaller groups help only by padding less. */
export function formsOf(provider: Contender, { model, lengths }: Workload): PeerForm[] {
  const hasInt8 = provider === 'wasm' && asInt8(model.recurrent[0]!.directions[0]!.hidden);
  const sizes = new Set(lengths).size === 1 ? [lengths.length] : provider === 'wasm' ? [4, 8, 16] : [16];
  return (hasInt8 ? [false, true] : [false]).flatMap((int8) =>
    sizes.map((groupSize) => ({ int8, groupSize })),
  );
}

export async function createPeer(provider: Contender, workload: Workload, form: PeerForm): Promise<Peer> {
  const { model } = workload;
  const batches = workload.groups(form.groupSize);
  // The default import has no LSTM on the GPU, and the GPU build's CPU code is slower than the plain one's.
  const ort = await (provider === 'webgpu'
    ? import('onnxruntime-web/webgpu')
    : import('onnxruntime-web/wasm'));
  ort.env.wasm.numThreads = 1;
  const ragged = batches.some((batch) => new Set(lengthsOf(batch)).size > 1);
  const session = await ort.InferenceSession.create(onnxOf(model, ragged, form.int8), {
    executionProviders: [provider],
    logSeverityLevel: 3,
  });

  const feeds = batches.map((batch) => {
    const lengths = lengthsOf(batch);
    const shape = [Math.max(...lengths), lengths.length];
    const feed: Record<string, Tensor> = ragged ? { lengths: new ort.Tensor(lengths) } : {};
    model.inputs.forEach(({ kind, embedding }, channel) => {
      const { ids, offsets } = batch.channels[channel]!;
      const bagAt = (position: number) =>
        ids.subarray(offsets?.[position] ?? position, offsets?.[position + 1] ?? position + 1);
      let slots = 1;
      forEachCell(batch, (position) => (slots = Math.max(slots, bagAt(position).length)));
      const isBags = kind === 'wordList';
      const values = new Int32Array(shape[0]! * shape[1]! * slots).fill(isBags ? embedding.rows : 0);
      forEachCell(batch, (position, cell) => values.set(bagAt(position), cell * slots));
      feed[`channel${channel}`] = new ort.Tensor(values, isBags ? [...shape, slots] : shape);
    });
    return feed;
  });

  async function run(): Promise<Float32Array[]> {
    const results: Float32Array[] = [];
    for (const feed of feeds) results.push((await session.run(feed)).emissions!.data as Float32Array);
    return results;
  }

  const tags = model.tags.length;
  return {
    version: ort.env.versions.web!,
    form,
    batches,
    run,
    emissions: async () =>
      (await run()).map((values, index) => {
        const batch = batches[index]!;
        const ordered = new Float32Array(batch.offsets.at(-1)! * tags);
        forEachCell(batch, (position, cell) => {
          ordered.set(values.subarray(cell * tags, (cell + 1) * tags), position * tags);
        });
        return ordered;
      }),
  };
}

function lengthsOf({ offsets }: Batch): Int32Array {
  return Int32Array.from(offsets.subarray(1), (end, sentence) => end - offsets[sentence]!);
}

/** Pairs each position of a batch with its cell in the peer's padded [time, batch]. */
function forEachCell(batch: Batch, visit: (position: number, cell: number) => void): void {
  lengthsOf(batch).forEach((length, sentence, { length: sentences }) => {
    for (let t = 0; t < length; t++) visit(batch.offsets[sentence]! + t, t * sentences + sentence);
  });
}
