import { problems } from '../problems.ts';
import type { Gpu } from './gpu.ts';

/** How a recurrence is spread over threads. A layer gets as much of each as it has room for. */
interface Shape {
  /** Sentences in a workgroup. Each weight that it reads serves them all. */
  tile: number;
  /** Threads in a workgroup. Those beyond one for each unit share a step's product. */
  threads: number;
  /** Units in a thread. Each value of the state that it reads serves them all. */
  owned: number;
  /** How many words of its weights a thread keeps in registers. */
  residentWords: number;
}

const SHAPES = {
  single: { tile: 1, threads: 256, owned: 1, residentWords: 0 },
  singleResident: { tile: 1, threads: 256, owned: 1, residentWords: 64 },
  singleCrowded: { tile: 1, threads: 1024, owned: 1, residentWords: 16 },
  four: { tile: 4, threads: 256, owned: 1, residentWords: 0 },
  eight: { tile: 8, threads: 0, owned: 1, residentWords: 0 },
  eightPaired: { tile: 8, threads: 0, owned: 2, residentWords: 0 },
  // A CPU's threads are few and dear, and its "registers" are as large as its cache.
  cpuSingle: { tile: 1, threads: 0, owned: 4, residentWords: 0 },
  cpuResident: { tile: 1, threads: 0, owned: 2, residentWords: 1024 },
  cpuEight: { tile: 8, threads: 0, owned: 4, residentWords: 0 },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;
export const SHAPE_NAMES = Object.keys(SHAPES) as ShapeName[];

/** Which shape runs a batch: the last whose `sentences` it has. The first has 1. */
export type Tiling = readonly { sentences: number; shape: ShapeName }[];

/** Until a measurement says better, and always in training: a workgroup a sentence, while the device has room. */
export function defaultTiling({ isSoftware }: Gpu): Tiling {
  return [
    { sentences: 1, shape: 'single' },
    { sentences: isSoftware ? 4 : 128, shape: 'eight' },
  ];
}

/** The shapes worth timing on a device. */
export function candidateShapes({ isSoftware }: Gpu): ShapeName[] {
  return SHAPE_NAMES.filter((name) => name.startsWith('cpu') === isSoftware);
}

export function shapesOf(tiling: Tiling): ShapeName[] {
  return [...new Set(tiling.map(({ shape }) => shape))];
}

export function shapeFor(tiling: Tiling, count: number): ShapeName {
  return tiling.findLast(({ sentences }) => sentences <= count)!.shape;
}

/** WebGPU's default limit on a workgroup's memory. */
const WORKGROUP_WORDS = 4096;
/** More threads than this would each have too few registers for a tile's sums. */
const MOST_OWNERS = 256;

/** The constants of tile.wgsl and recurrent.wgsl. */
export type FittedShape = Record<'TILE' | 'OWNED' | 'SPLIT' | 'RESIDENT', number>;

export interface LayerSize {
  /** A multiple of 4. */
  units: number;
  /** The workgroup memory that a unit of one sentence takes. */
  stateWords: number;
  /** What four weights take. */
  quadWords: number;
}

export function fitShape(
  name: ShapeName,
  { units, stateWords, quadWords }: LayerSize,
  gpu: Gpu,
): FittedShape {
  const shape: Shape = SHAPES[name];
  const divisors = [1, 2, 4, 8].filter((divisor) => units % divisor === 0);
  const mostOwners = Math.min(MOST_OWNERS, gpu.threadLimit);
  const owned = divisors.find((owned) => owned >= shape.owned && units / owned <= mostOwners);
  if (!owned) throw problems.error('tooFewThreads', { needed: units / 4, limit: gpu.threadLimit });

  const tile = Math.min(shape.tile, 2 ** Math.floor(Math.log2(WORKGROUP_WORDS / stateWords / units)));
  const fits = (split: number): boolean =>
    (units / owned) * split <= Math.min(shape.threads, gpu.threadLimit) &&
    tile * units * (4 * split - 3) <= WORKGROUP_WORDS;
  const split = divisors.findLast(fits) ?? 1;
  const resident = Math.min(units / split, Math.floor(shape.residentWords / (owned * quadWords)), 128);
  return { TILE: tile, OWNED: owned, SPLIT: split, RESIDENT: resident };
}
