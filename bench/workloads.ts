import type { BackendName, Batch, Network } from '../src/backends/backend.ts';
import { probeBatch, runNetwork } from '../src/backends/probe.ts';
import type { Tiling } from '../src/backends/webgpu/shapes.ts';
import type { Task } from '../src/benchmark/measure.ts';
import { STANDARD_LENGTHS, STANDARD_SHAPE, syntheticModel, type Shape } from '../src/benchmark/synthetic.ts';
import { tagTexts } from '../src/document/pipeline.ts';
import { Engine } from '../src/engine/engine.ts';
import { downloadModel } from '../src/model/download.ts';
import { createEncoder } from '../src/model/encoder.ts';
import { readModel } from '../src/model/file.ts';
import type { Model } from '../src/model/model.ts';
import type { Request } from './protocol.ts';

/** The sentence lengths of MSRA's development set, at 64 evenly spaced quantiles. */
const NEWS_LENGTHS = [
  15, 16, 17, 18, 19, 20, 21, 21, 22, 23, 24, 25, 25, 26, 27, 28, 28, 29, 30, 31, 31, 32, 33, 34, 34, 35, 36,
  37, 38, 38, 39, 40, 41, 42, 43, 43, 44, 45, 46, 47, 49, 50, 51, 52, 53, 54, 55, 56, 58, 60, 62, 63, 66, 68,
  71, 74, 77, 82, 85, 90, 97, 104, 118, 167,
];
const NEWS =
  `上周三，一场关于长江流域湿地保护的研讨会在武汉举行，来自湖北、湖南、江西和安徽的一百多名代表参加了讨论，
会上公布的调查显示，鄱阳湖与洞庭湖的越冬候鸟比十年前多了将近两成，而部分支流的水质仍然没有达到标准，
中国科学院水生生物研究所介绍了监测江豚的新办法，南京大学的团队则建议把沿岸的旧码头逐步改建成公园，
与此同时，从成都开往欧洲的货运列车又增加了两个班次，汽车零件、茶叶和家用电器经新疆出境，半个月后就能运到波兰和德国，
当地企业表示，运费下降以后订单明显增多，明年还打算在广州和深圳开设新的仓库，`.replaceAll('\n', '');

export interface Workload {
  model: Model;
  characters: number;
  lengths: number[];
  /** The same sentences as ids, for the peer: longest first, in batches of `size`. */
  groups(size: number): Batch[];
  start(network: Network, backend: BackendName, tiling?: Tiling): Promise<Task>;
}

export async function workloadOf({ workload, sentences }: Request): Promise<Workload> {
  const few = STANDARD_LENGTHS.batch.slice(0, 16);
  switch (workload) {
    case 'single':
    case 'batch':
      return fromIds(STANDARD_SHAPE, STANDARD_LENGTHS[workload]);
    case 'large':
      return fromIds({ ...STANDARD_SHAPE, layers: 2, units: 256 }, few);
    case 'tags':
      return fromIds({ ...STANDARD_SHAPE, tags: 150 }, STANDARD_LENGTHS.batch);
    case 'corpus':
      return fromIds(STANDARD_SHAPE, sentences?.map((text) => [...text].length) ?? NEWS_LENGTHS);
    case 'bundled':
      return fromText(sentences ?? NEWS_LENGTHS.map((length, at) => `${NEWS.slice(at, at + length - 1)}。`));
  }
}

/** We go from text to entities with their confidence, while the peer still goes from ids to emissions. */
async function fromText(sentences: string[]): Promise<Workload> {
  const model = readModel(await downloadModel('/models/ner.safetensors'));
  const encoder = await createEncoder(model);
  const tokens = sentences.map((text) => encoder.tokenize(text));
  return {
    model,
    characters: [...sentences.join('')].length,
    lengths: tokens.map(({ ids }) => ids.length),
    groups: (size) => groupsOf(tokens, size, ({ ids }) => ids.length).map((group) => encoder.batchOf(group)),
    async start(_, backend, tiling) {
      // As on a return visit: the engine finds its tuning stored, and measures nothing.
      const stored = tiling && { tiling, speeds: { gpu: 0, cpu: 0 }, measuredAt: Date.now() };
      const engine = await Engine.open(model, {
        backend,
        tunings: { get: async () => stored, async set() {} },
      });
      return async () => {
        await tagTexts(engine, sentences);
        if (engine.backend.fault) throw new Error(engine.backend.fault);
      };
    },
  };
}

function fromIds(shape: Shape, lengths: number[]): Workload {
  const model = syntheticModel(shape);
  const batch = probeBatch(model, lengths);
  return {
    model,
    characters: batch.offsets.at(-1)!,
    lengths,
    groups: (size) => groupsOf(lengths, size, (length) => length).map((group) => probeBatch(model, group)),
    start: async (network) => () => runNetwork(network, batch, ['path']),
  };
}

function groupsOf<Item>(items: Item[], size: number, lengthOf: (item: Item) => number): Item[][] {
  const sorted = items.toSorted((a, b) => lengthOf(b) - lengthOf(a));
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, group) =>
    sorted.slice(group * size, (group + 1) * size),
  );
}
