// The browser's own search sees only the part of the text that is drawn.
import * as searching from '@codemirror/search';
import { type EditorState, StateEffect } from '@codemirror/state';
import { type EditorView, keymap, type Panel, runScopeHandlers } from '@codemirror/view';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { countBelow } from '../../text/sorted.ts';
import { pacer } from '../document/pacing.ts';
import { useDocuments } from '../document/store.ts';
import { Button, formatCount, Icon, Switch } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './Surface.module.css';

const KEYS = ['F3', 'Mod-g', 'Escape'];
const MOST_COUNTED = 10_000;
const SEARCHED_AT_ONCE = 20_000;

/** Where the matches start, once they have been counted. */
function useMatches(query: searching.SearchQuery, text: EditorState['doc']): number[] | undefined {
  const [counted, setCounted] = useState<{ query: searching.SearchQuery; starts: number[] }>();
  useEffect(() => {
    let isWanted = query.valid;
    async function count(): Promise<void> {
      const [starts, pause] = [[] as number[], pacer()];
      for (let from = 0; isWanted && from < text.length && starts.length < MOST_COUNTED; await pause()) {
        const end = from + SEARCHED_AT_ONCE;
        const cursor = query.getCursor(text, from, Math.min(text.length, end + 2 * query.search.length));
        from = end;
        for (let match; !(match = cursor.next()).done && match.value.from < end;) {
          starts.push(match.value.from);
          from = Math.max(from, match.value.to);
        }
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
    if (event.target === field.current) (event.shiftKey ? searching.findPrevious : searching.findNext)(view);
    else if ((event.target as HTMLInputElement).name === 'replace') searching.replaceNext(view);
  }

  const iconButton = (icon: 'up' | 'down' | 'close', label: string, command: typeof searching.findNext) => (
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
      {iconButton('up', t.previous, searching.findPrevious)}
      {iconButton('down', t.next, searching.findNext)}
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

const keys = searching.searchKeymap.filter(({ key }) => KEYS.includes(key!));
const extensions = [searching.search({ literal: true, createPanel }), keymap.of(keys)];

export function openSearch(view: EditorView): void {
  if (!view.state.facet(keymap).includes(keys))
    view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
  searching.openSearchPanel(view);
}
