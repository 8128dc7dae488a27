import type { Model } from '../../model/model.ts';
import type { Batch } from '../backend.ts';
import { Embedding, type Table } from './embedding.ts';
import { Job } from './job.ts';
import { biasLayout, blocks, gatesWidth, inputLayout, pack, padded, tableLayout } from './layout.ts';
import { Linear } from './linear.ts';
import type { Gates } from './recurrence.ts';
import { packWeights } from './weights.ts';
import type { Words, Workspace } from './workspace.ts';

/** The most memory to spend on the token channel's precomputed gates. */
const LOOKUP_BYTES = 2 ** 26;

/**
 * From ids to the first layer's x·W + b. Where it fits, the token channel's share is worked out once
 * for every token, and is then a look-up; the other channels add their product to it.
 */
export async function loadInputs(
  workspace: Workspace,
  model: Model,
): Promise<(job: Job, batch: Batch) => Gates> {
  const { inputs, recurrent } = model;
  const width = gatesWidth(recurrent[0]!);
  const looked = inputs.findIndex(
    ({ kind, embedding }) => kind === 'token' && 4 * embedding.rows * width <= LOOKUP_BYTES,
  );
  const looksUp = looked >= 0;
  const others = [...inputs.keys()].filter((channel) => channel !== looked);
  const plainBias = pack(biasLayout(recurrent[0]!));
  const loadingBias = looksUp ? loadLookup(workspace, model, looked, plainBias) : workspace.upload(plainBias);
  if (others.length === 0) {
    const buffer = await loadingBias;
    return (_, { channels }) => ({ buffer, rows: channels[looked]!.ids });
  }

  const [bias, embedding, { linear, data }] = await Promise.all([
    loadingBias,
    Embedding.compile(workspace.gpu),
    compileProduct(workspace, model, others, looksUp),
  ]);
  const weights = workspace.upload(data);
  const tables = others.map((channel): Table => {
    const table = inputs[channel]!.embedding;
    return { channel, rows: workspace.upload(pack(tableLayout(table))), width: padded(table.cols) };
  });
  return (job, { offsets, channels }) => {
    const positions = offsets.at(-1)!;
    const vectors = embedding.run(job, positions, channels, tables);
    const ids = looksUp ? job.input(channels[looked]!.ids) : undefined;
    return { buffer: linear.run(job, positions, vectors, { weights, bias, ids }) };
  };
}

/** Gives x·W + b for each id of a channel: [ids, gates]. */
async function loadLookup(
  workspace: Workspace,
  model: Model,
  channel: number,
  bias: Float32Array,
): Promise<GPUBuffer> {
  const { linear, data } = await compileProduct(workspace, model, [channel], false);
  const table = model.inputs[channel]!.embedding;
  return Job.run(workspace, (job) => {
    const buffers = { weights: job.input(data), bias: job.input(bias) };
    const rows = workspace.allocate(4 * table.rows * linear.outputs);
    return linear.run(job, table.rows, job.input(pack(tableLayout(table))), buffers, rows);
  });
}

/** The product of some channels with their rows of the first layer's W. */
async function compileProduct(
  { gpu }: Workspace,
  { inputs, recurrent }: Model,
  channels: number[],
  looksUp: boolean,
): Promise<{ linear: Linear; data: Words }> {
  const layer = recurrent[0]!;
  const { places: chosen, width } = blocks(channels.map((channel) => inputs[channel]!.embedding.cols));
  const places = inputs.flatMap(({ embedding: { cols } }, channel) =>
    channels.includes(channel) ? chosen.splice(0, cols) : Array<number>(cols).fill(-1),
  );
  const { format, data } = packWeights(inputLayout(layer, { places, width }));
  return { linear: await Linear.compile(gpu, width, gatesWidth(layer), { format, looksUp }), data };
}
