import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { StateEffect } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';

const KEYS = ['F3', 'Mod-g', 'Escape'];

const searching = [
  search({ top: true, literal: true }),
  keymap.of(searchKeymap.filter(({ key }) => KEYS.includes(key!))),
];

/** The browser's own search sees only the part of the text that is drawn. */
export function openSearch(view: EditorView): void {
  if (
    !view.state
      .facet(keymap)
      .flat()
      .some(({ key }) => key === 'F3')
  )
    view.dispatch({ effects: StateEffect.appendConfig.of(searching) });
  openSearchPanel(view);
}
