import { isolateHistory } from '@codemirror/commands';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { annotations, mapAnnotations, setAnnotations } from '../../document/editing/annotations.ts';
import { type CopiedLabels, copyLabels, withCopiedLabels } from '../../document/editing/labels.ts';
import { findDocument } from '../document/store.ts';

/** After a longer paste the view stays at the top of it, where reading starts. */
const SCREENFUL = 500;

let copied: { text: string; labels: CopiedLabels } | undefined;

const noteCopy = EditorView.clipboardOutputFilter.of((text, state) => {
  const { from, to, empty } = state.selection.main;
  const line = state.doc.lineAt(from); // is copied when nothing is selected
  copied = { text, labels: empty ? copyLabels(state, line.from, line.to) : copyLabels(state, from, to) };
  return text;
});

/** Windows turns line feeds into CR LF on the way through its clipboard. */
const restoreLineEnds = EditorView.clipboardInputFilter.of((text) =>
  copied && text.replaceAll('\r\n', '\n') === copied.text.replaceAll('\r\n', '\n') ? copied.text : text,
);

const pasteLabels = EditorState.transactionFilter.of((transaction) => {
  if (!['input.paste', 'input.drop', 'move.drop'].some((event) => transaction.isUserEvent(event)))
    return transaction;
  const { changes, startState, selection } = transaction;
  let labelled = mapAnnotations(startState.field(annotations), changes);
  let scrollIntoView = transaction.scrollIntoView;
  changes.iterChanges((_, __, from, ___, inserted) => {
    if (inserted.length > SCREENFUL) scrollIntoView = false;
    if (!copied || inserted.length === 0 || inserted.length > copied.text.length + 1) return;
    if (inserted.toString().startsWith(copied.text))
      labelled = withCopiedLabels(labelled, copied.labels, from);
  }, true);
  const userEvent = transaction.isUserEvent('move') ? 'move.drop' : 'input.paste';
  const step = { effects: setAnnotations.of(labelled), annotations: isolateHistory.of('full') };
  return { changes, selection, scrollIntoView, userEvent, ...step };
});

/** Labels travel with text that is cut, copied or dragged. Text pasted on an untouched example replaces it. */
export function clipboard(id: string): Extension {
  const handlers = EditorView.domEventHandlers({
    paste(_, view) {
      if (findDocument(id)?.transient === 'example' && view.state.selection.main.empty)
        view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
    },
    // The page opens a dropped file, so the editor must not paste it.
    drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
  });
  return [noteCopy, restoreLineEnds, pasteLabels, handlers];
}
