import { download } from '../../ui/index.ts';
import type { Wording } from '../messages.ts';
import type { Scene } from '../scene.ts';
import { latticeSvg } from './svg.tsx';

/** JSON has no infinities, and would write null for each. */
const keepInfinity = (_: string, value: unknown): unknown => (value === -Infinity ? '-Infinity' : value);

export function savePicture(scene: Scene, words: Wording): void {
  download('lattice.svg', latticeSvg(scene, words), 'image/svg+xml');
}

export function saveNumbers({ lattice, pins }: Scene): void {
  download('lattice.json', JSON.stringify({ ...lattice, pins }, keepInfinity), 'application/json');
}
