import { Compartment, EditorState, type Extension, type Transaction } from '@codemirror/state';
import { EditorView, placeholder } from '@codemirror/view';
import { annotations } from '../../document/editing/annotations.ts';
import {
  applyTransaction,
  editorStateOf,
  extendEditorState,
  findDocument,
  setMode,
  useDocuments,
} from '../document/store.ts';
import { useLanguage } from '../i18n/index.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { clipboard } from './clipboard.ts';
import { highlights } from './highlights.ts';
import { editingKeys, selectAllKey } from './keys.ts';
import { lineEnds } from './line-ends.ts';
import { useMessages } from './messages.ts';

const isByHand = (transaction: Transaction): boolean =>
  ['input', 'delete', 'move'].some((event) => transaction.isUserEvent(event));

export function explainReview(): void {
  const t = useMessages.current();
  notify(t.notTyping, { label: t.modes.edit, run: () => setMode('edit') });
}

const MODES: Record<'edit' | 'review', Extension> = {
  edit: editingKeys,
  // Not `readOnly`, which would stop undo as well.
  review: [
    EditorView.editable.of(false),
    EditorView.contentAttributes.of({ 'aria-readonly': 'true' }),
    EditorState.transactionFilter.of((transaction) => (isByHand(transaction) ? [] : transaction)),
    EditorView.domEventObservers({ paste: explainReview, cut: explainReview }),
  ],
};

/** In review, the editor would go on following the browser's selection, which shifts as the marks are redrawn. */
const releaseSelection = EditorView.domEventObservers({
  blur(_, { contentDOM }) {
    const selection = getSelection()!;
    if (document.activeElement !== contentDOM && contentDOM.contains(selection.anchorNode))
      selection.removeAllRanges();
  },
});

const settings = new Compartment();

function currentSettings(): Extension {
  const t = useMessages.current();
  return [
    MODES[useDocuments.getState().mode],
    EditorView.contentAttributes.of({ 'aria-label': t.text, lang: 'zh', tabindex: '0' }),
    EditorState.phrases.of(t.phrases),
    placeholder(t.placeholder),
  ];
}

function preparedState(id: string): EditorState {
  const document = findDocument(id)!;
  if (!settings.get(editorStateOf(document))) {
    extendEditorState(document, [
      settings.of(currentSettings()),
      EditorView.lineWrapping,
      EditorView.scrollMargins.of(() => ({ top: 24, bottom: 40 })),
      highlights(id),
      lineEnds,
      selectAllKey,
      releaseSelection,
      clipboard(id),
    ]);
  }
  return editorStateOf(document);
}

/** An edit inside a name takes its label away, which the user may not have seen. */
function reportLostLabels(transaction: Transaction): void {
  if (!isByHand(transaction) || ['delete.cut', 'move'].some((event) => transaction.isUserEvent(event)))
    return;
  const [before, after] = [transaction.startState, transaction.state].map((state) =>
    state.field(annotations),
  );
  const lost = Math.max(
    ...(['entities', 'words', 'gold'] as const).map((kind) => before![kind].size - after![kind].size),
  );
  if (lost > 0) notify(useMessages.current().dropped(lost));
}

let shown: EditorView;

export async function searchText(): Promise<void> {
  // What is typed while the search loads must not land in the text.
  shown.contentDOM.blur();
  (await import('./search.tsx')).openSearch(shown);
}

/** Shows an open document. The store holds its state, and the editor only follows it. */
export function mountEditor(id: string, parent: HTMLElement): { view: EditorView; unmount(): void } {
  const state = preparedState(id);
  const view: EditorView = new EditorView({
    state,
    parent,
    scrollTo:
      state.selection.main.head > 0
        ? EditorView.scrollIntoView(state.selection.main.head, { y: 'center' })
        : undefined,
    dispatchTransactions(transactions) {
      try {
        for (const transaction of findDocument(id) ? transactions : []) {
          applyTransaction(id, transaction);
          reportLostLabels(transaction);
        }
      } catch (error) {
        reportError(error);
      }
    },
  });

  const configure = (): void => view.dispatch({ effects: settings.reconfigure(currentSettings()) });
  const subscriptions = [
    useLanguage.subscribe(configure),
    useDocuments.subscribe(({ step, mode }, before) => {
      const document = findDocument(id);
      if (!document) return;
      if (step?.transaction.startState === view.state) view.update([step.transaction]);
      else if (editorStateOf(document) !== view.state) view.setState(preparedState(id));
      if (mode !== before.mode) queueMicrotask(() => subscriptions.length > 0 && configure());
    }),
  ];
  configure();
  shown = view;
  return {
    view,
    unmount() {
      for (const unsubscribe of subscriptions.splice(0)) unsubscribe();
      view.destroy();
    },
  };
}
