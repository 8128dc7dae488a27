import { useEffect } from 'react';
import type { Range } from '../../../text/ranges.ts';
import type { Span } from '../../../crf/spans.ts';
import type { Cell, Marks, Scene } from '../scene.ts';
import type { LatticeChoices } from '../store.ts';
import type { Source } from '../useLattice.ts';

/** What every tool in the dock is given. */
export interface ToolProps {
  scene: Scene;
  source: Source;
  /** The part of the sentence that the user selected, and its right answer if a file gives one. */
  focus?: Range;
  gold?: readonly Span[];
  choices: LatticeChoices;
  change(part: Partial<LatticeChoices>): void;
  /** The cell under the pointer or in focus, and the last one that was. */
  inspected?: Cell;
  lastCell?: Cell;
  mark(marks: Marks | undefined): void;
  /** Scrolls the grid to this position, and the `count` from it. */
  showPosition(position: number, count?: number): void;
}

/** Keeps `marks`, which must be memoised, on the grid while the tool is open. */
export function useMarks(mark: ToolProps['mark'], marks: Marks | undefined): void {
  useEffect(() => {
    mark(marks);
    return () => mark(undefined);
  }, [mark, marks]);
}
