// A carriage return stays in the text, so that a file keeps its line ends. To the user, CR LF is one line break.
import { EditorSelection, EditorState, type Extension, type Text } from '@codemirror/state';
import { type Command, Decoration, MatchDecorator, ViewPlugin } from '@codemirror/view';
import styles from './marks.module.css';

const isInsideBreak = (text: Text, position: number): boolean =>
  position > 0 && text.sliceString(position - 1, position + 1) === '\r\n';

const wholeBreaks = EditorState.transactionFilter.of((transaction) => {
  const { startState, changes, newDoc, newSelection } = transaction;
  const halves: { from: number; to: number }[] = [];
  changes.iterChangedRanges((from, to) => {
    if (from < to && isInsideBreak(startState.doc, from)) halves.push({ from: from - 1, to: from });
    if (from < to && isInsideBreak(startState.doc, to)) halves.push({ from: to, to: to + 1 });
  });
  if (halves.length > 0) return [transaction, { changes: halves }];
  const [anchor, head] = [newSelection.main.anchor, newSelection.main.head].map((position) =>
    isInsideBreak(newDoc, position) ? position - 1 : position,
  );
  const selection = EditorSelection.single(anchor!, head);
  return selection.eq(newSelection) ? transaction : [transaction, { selection, sequential: true }];
});

export const stepOverBreak =
  (extend: boolean): Command =>
  ({ state, dispatch }) => {
    const { anchor, head, empty } = state.selection.main;
    if (!isInsideBreak(state.doc, head + 1) || !(extend || empty)) return false;
    dispatch({
      selection: { anchor: extend ? anchor : head + 2, head: head + 2 },
      scrollIntoView: true,
      userEvent: 'select',
    });
    return true;
  };

export const insertBreak: Command = ({ state, dispatch }) => {
  const lineEnd = state.doc.line(1).text.endsWith('\r') ? '\r\n' : '\n';
  dispatch(state.replaceSelection(lineEnd), { scrollIntoView: true, userEvent: 'input' });
  return true;
};

// A browser gives a carriage return no place on the screen, and the editor cannot move the caret past such a line.
const [HIDDEN, LINE_BREAK] = [Decoration.replace({}), Decoration.mark({ class: styles.lineBreak! })];

const returns = new MatchDecorator({
  regexp: /\r+/g,
  decoration: ([found], { state }, from) =>
    from + found.length === state.doc.lineAt(from).to ? HIDDEN : LINE_BREAK,
});

export const lineEnds: Extension = [
  wholeBreaks,
  ViewPlugin.define(
    (view) => ({
      marks: returns.createDeco(view),
      update(update) {
        this.marks = returns.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  ),
];
