import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { layersOf } from '../grid/layers.tsx';
import { layOut, naturalHeight, shortlist } from '../grid/layout.ts';
import { bodyWidth, range, Rows } from '../grid/VirtualGrid.tsx';
import type { Wording } from '../messages.ts';
import type { Scene } from '../scene.ts';

/** A picture of more cells than this gets the shortlist, as no viewer would open it. */
const MOST_CELLS = 100_000;
const CAPTION_HEIGHT = 24;

/** The whole lattice as it is drawn on screen, as a file that needs none of the page's styles. */
export function latticeSvg(scene: Scene, words: Wording): string {
  const { lattice, table, best, traces } = scene;
  const tooMany = scene.arrangement.rows * best.length > MOST_CELLS;
  const arrangement = tooMany
    ? shortlist(lattice, [best, ...traces.map(({ path }) => path)])
    : scene.arrangement;
  const layout = layOut(lattice, arrangement, { width: 720, height: naturalHeight(arrangement) });
  const { sideWidth, topHeight, rows, columns, rowHeight } = layout;
  const layers = layersOf(scene, layout, words);
  const drawn = { rows: range(0, rows), columns: range(0, columns) };
  const width = Math.max(760, sideWidth + bodyWidth(layout) + 8);
  const height = topHeight + rows * rowHeight + layout.bottomHeight + CAPTION_HEIGHT;

  const holder = document.createElement('div');
  const root = createRoot(holder);
  flushSync(() =>
    root.render(
      <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} fontFamily="var(--font-ui)">
        <rect width={width} height={height} fill="var(--surface)" />
        <g transform={`translate(${sideWidth} 0)`}>{layers.top(drawn)}</g>
        <g transform={`translate(0 ${topHeight})`}>{layers.side(drawn)}</g>
        <g transform={`translate(${sideWidth} ${topHeight})`}>
          {layers.under?.(drawn)}
          <Rows drawn={drawn} layers={layers} />
          {layers.over?.(drawn)}
        </g>
        <text x={8} y={height - 8} fontSize={11} fill="var(--ink-faint)">
          {words.views[table.view]} · {words.captions[table.view]} {table.relative && words.relative}{' '}
          {scene.pins.length > 0 && words.onlyThroughPins}
        </text>
      </svg>,
    ),
  );
  const svg = holder.firstElementChild!;
  inlineTheme(svg);
  const markup = new XMLSerializer().serializeToString(svg);
  root.unmount();
  // A sentence may hold control characters, which XML cannot.
  return markup.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ');
}

/** Replaces CSS variables by their values, and colours by plain RGB, which drawing programs read too. */
function inlineTheme(svg: Element): void {
  const theme = getComputedStyle(document.documentElement);
  const pixel = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  const plain = new Map<string, string>();
  function resolve(value: string, isColour: boolean): string {
    const literal = value.replace(/var\((.+?)\)/g, (_, name: string) => theme.getPropertyValue(name));
    if (!isColour) return literal;
    pixel.fillStyle = literal;
    pixel.fillRect(0, 0, 1, 1);
    return `rgb(${pixel.getImageData(0, 0, 1, 1).data.subarray(0, 3).join()})`;
  }
  for (const element of [svg, ...svg.querySelectorAll('*')]) {
    for (const name of ['role', 'tabindex', 'cursor', 'aria-selected', 'aria-colindex', 'aria-rowindex'])
      element.removeAttribute(name);
    for (const name of ['fill', 'stroke', 'font-family']) {
      const value = element.getAttribute(name);
      if (!value?.includes('var(')) continue;
      if (!plain.has(value)) plain.set(value, resolve(value, name !== 'font-family'));
      element.setAttribute(name, plain.get(value)!);
    }
  }
}
