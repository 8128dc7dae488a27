// CodeMirror's standard keys, less those that indent code, which would bring its whole language system along.
import * as commands from '@codemirror/commands';
import { type Extension, findClusterBreak } from '@codemirror/state';
import { type Command, EditorView, keymap } from '@codemirror/view';
import { insertBreak, stepOverBreak } from './line-ends.ts';

const deleteCharacter =
  (forward: boolean): Command =>
  ({ state, dispatch }) => {
    const { main } = state.selection;
    const line = state.doc.lineAt(main.head);
    const inLine = line.from + findClusterBreak(line.text, main.head - line.from, forward);
    const overBreak = Math.max(0, Math.min(state.doc.length, main.head + (forward ? 1 : -1)));
    const end = main.empty ? (inLine === main.head ? overBreak : inLine) : main.anchor;
    const changes = { from: Math.min(main.head, end), to: Math.max(main.head, end) };
    const userEvent = `delete.${main.empty ? (forward ? 'forward' : 'backward') : 'selection'}`;
    dispatch({ changes, userEvent, scrollIntoView: true });
    return true;
  };

/** Moving by lines goes by the screen, so a caret that is far out of sight has to be drawn first. */
const revealCaret = EditorView.domEventObservers({
  keydown({ key, ctrlKey, metaKey }, view) {
    const { head } = view.state.selection.main;
    const isDrawn = view.visibleRanges.some(({ from, to }) => from <= head && head <= to);
    if (isDrawn || ctrlKey || metaKey || !/^(Arrow|Page|Home|End)/.test(key)) return;
    view.dispatch({ scrollIntoView: true });
    view.coordsAtPos(head); // which scrolls now, and not in the next frame
  },
});

const bindings = keymap.of(
  [
    { key: 'ArrowRight', run: stepOverBreak(false), shift: stepOverBreak(true) },
    { key: 'ArrowLeft', run: commands.cursorCharLeft, shift: commands.selectCharLeft },
    { key: 'ArrowRight', run: commands.cursorCharRight, shift: commands.selectCharRight },
    { key: 'ArrowUp', run: commands.cursorLineUp, shift: commands.selectLineUp },
    { key: 'ArrowDown', run: commands.cursorLineDown, shift: commands.selectLineDown },
    { key: 'PageUp', run: commands.cursorPageUp, shift: commands.selectPageUp },
    { key: 'PageDown', run: commands.cursorPageDown, shift: commands.selectPageDown },
    { key: 'Home', run: commands.cursorLineBoundaryBackward, shift: commands.selectLineBoundaryBackward },
    { key: 'End', run: commands.cursorLineBoundaryForward, shift: commands.selectLineBoundaryForward },
    { key: 'Mod-Home', mac: 'Cmd-ArrowUp', run: commands.cursorDocStart, shift: commands.selectDocStart },
    { key: 'Mod-End', mac: 'Cmd-ArrowDown', run: commands.cursorDocEnd, shift: commands.selectDocEnd },
    { key: 'Enter', run: insertBreak, shift: insertBreak },
    { key: 'Backspace', run: deleteCharacter(false), shift: deleteCharacter(false) },
    { key: 'Delete', run: deleteCharacter(true) },
  ].map((binding) => ({ ...binding, preventDefault: true })),
);

export const editingKeys: Extension = [revealCaret, bindings];

/** The browser would select only the part of the text that is drawn. */
export const selectAllKey = keymap.of([{ key: 'Mod-a', run: commands.selectAll }]);
