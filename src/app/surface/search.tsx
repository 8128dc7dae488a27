// The browser's own search sees only the part of the text that is drawn.
import * as searching from '@codemirror/search';
import { type EditorState, StateEffect } from '@codemirror/state';
import { type Command, type EditorView, keymap, type Panel, runScopeHandlers } from '@codemirror/view';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { countBelow } from '../../text/sorted.ts';
import { useDocuments } from '../document/store.ts';
import { Button, formatCount, Icon, Switch } from '../ui/index.ts';
import { matchesBetween, matchesFrom } from './matches.ts';
import { useMessages } from './messages.ts';
import styles from './Surface.module.css';

const MOST_COUNTED = 10_000;

/** Selects the nearest match, unless the user has moved on by the time that it is found. */
async function goToMatch(view: EditorView, direction: 'next' | 'previous'): Promise<void> {
  const { doc, selection } = view.state;
  const query = searching.getSearchQuery(view.state);
  if (!query.valid) return void searching.openSearchPanel(view);
  for await (const matches of matchesFrom(query, doc, selection.main, direction)) {
    const { state } = view;
    const isStale =
      state.doc !== doc || !state.selection.eq(selection) || searching.getSearchQuery(state) !== query;
    if (isStale || !view.dom.isConnected) return;
    const match = matches.find(({ from, to }) => from < to || from !== selection.main.from);
    if (!match) continue;
    return view.dispatch({
      selection: { anchor: match.from, head: match.to },
      scrollIntoView: true,
      userEvent: 'select.search',
    });
  }
}

const findNext: Command = (view) => (void goToMatch(view, 'next'), true);
const findPrevious: Command = (view) => (void goToMatch(view, 'previous'), true);

/** Where the matches start, once they have been counted. */
function useMatches(query: searching.SearchQuery, text: EditorState['doc']): number[] | undefined {
  const [counted, setCounted] = useState<{ query: searching.SearchQuery; starts: number[] }>();
  useEffect(() => {
    let isWanted = query.valid;
    async function count(): Promise<void> {
      const starts: number[] = [];
      for await (const matches of matchesBetween(query, text, 0, isWanted ? text.length : 0)) {
        for (const { from } of matches) starts.push(from);
        if (!isWanted || starts.length >= MOST_COUNTED) break;
      }
      if (isWanted) setCounted({ query, starts });
    }
    void count();
    return () => void (isWanted = false);
  }, [query, text]);
  return counted?.query === query ? counted.starts : undefined;
}

function Tally({ state }: { state: EditorState }): ReactNode {
  const t = useMessages();
  const starts = useMatches(searching.getSearchQuery(state), state.doc);
  if (!starts) return null;
  if (starts.length === 0) return t.search.none;
  const { from, empty } = state.selection.main;
  const index = countBelow(starts, from);
  const total = starts.length < MOST_COUNTED ? formatCount(starts.length) : `${formatCount(MOST_COUNTED)}+`;
  return starts[index] === from && !empty ? `${formatCount(index + 1)} / ${total}` : t.search.found(total);
}

function SearchBar({ view, state }: { view: EditorView; state: EditorState }): ReactNode {
  const t = useMessages().search;
  const isEditing = useDocuments(({ mode }) => mode === 'edit');
  const query = searching.getSearchQuery(state);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current!.select(), []);
  useEffect(() => {
    const { search } = searching.getSearchQuery(view.state);
    if (field.current!.value !== search) field.current!.value = search;
  }, [view, query]);

  function change(changes: Partial<ConstructorParameters<typeof searching.SearchQuery>[0]>): void {
    const changed = new searching.SearchQuery({ ...searching.getSearchQuery(view.state), ...changes });
    view.dispatch({ effects: searching.setSearchQuery.of(changed) });
  }

  function handleKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (runScopeHandlers(view, event.nativeEvent, 'search-panel')) return event.preventDefault();
    if (event.key !== 'Enter') return;
    if (event.target === field.current) (event.shiftKey ? findPrevious : findNext)(view);
    else if ((event.target as HTMLInputElement).name === 'replace') searching.replaceNext(view);
  }

  const iconButton = (icon: 'up' | 'down' | 'close', label: string, command: Command) => (
    <Button variant="quiet" aria-label={label} title={label} onClick={() => command(view)}>
      <Icon name={icon} />
    </Button>
  );
  return (
    <div className={styles.search} role="search" onKeyDown={handleKey}>
      <input
        ref={field}
        main-field="true"
        autoFocus
        aria-label={t.find}
        placeholder={t.find}
        defaultValue={query.search}
        onChange={({ target }) => change({ search: target.value })}
      />
      {iconButton('up', t.previous, findPrevious)}
      {iconButton('down', t.next, findNext)}
      <output>
        <Tally state={state} />
      </output>
      <Switch
        label={t.matchCase}
        checked={query.caseSensitive}
        onChange={(caseSensitive) => change({ caseSensitive })}
      />
      <Switch label={t.pattern} checked={query.regexp} onChange={(regexp) => change({ regexp })} />
      {isEditing && (
        <>
          <input
            name="replace"
            aria-label={t.replacement}
            placeholder={t.replacement}
            defaultValue={query.replace}
            onChange={({ target }) => change({ replace: target.value })}
          />
          <Button variant="quiet" onClick={() => searching.replaceNext(view)}>
            {t.replace}
          </Button>
          <Button variant="quiet" onClick={() => searching.replaceAll(view)}>
            {t.replaceAll}
          </Button>
        </>
      )}
      {iconButton('close', t.close, searching.closeSearchPanel)}
    </div>
  );
}

function createPanel(view: EditorView): Panel {
  const dom = document.createElement('div');
  const root = createRoot(dom);
  const render = (): void => root.render(<SearchBar view={view} state={view.state} />);
  // The editor may go while React is rendering, when a root cannot be unmounted.
  return {
    dom,
    top: true,
    mount: render,
    update: render,
    destroy: () => queueMicrotask(() => root.unmount()),
  };
}

const keys = [
  ...['F3', 'Mod-g'].map((key) => ({ key, run: findNext, shift: findPrevious })),
  { key: 'Escape', run: searching.closeSearchPanel },
].map((binding) => ({ ...binding, scope: 'editor search-panel' }));
const extensions = [searching.search({ literal: true, createPanel }), keymap.of(keys)];

export function openSearch(view: EditorView): void {
  if (!view.state.facet(keymap).includes(keys))
    view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
  searching.openSearchPanel(view);
}
