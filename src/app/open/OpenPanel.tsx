import { Fragment, type ReactNode, useState } from 'react';
import type { Problem } from '../../errors.ts';
import type { ReadOptions } from '../../formats/read/index.ts';
import { useDocuments } from '../document/store.ts';
import { wordProblem } from '../problems/index.ts';
import { Button, Note, Section, Switch } from '../ui/index.ts';
import { choicesFor, codeOf, columnsIn, waysPast } from './choices.ts';
import { ChoiceList, ColumnChoice, HeaderChoice } from './Choices.tsx';
import { useMessages } from './messages.ts';
import { answer, reopen } from './opening.ts';
import { type OpenedFile, type Question, useOpening } from './store.ts';

/** Files can share an answer if they have the same problem and, for tables, the same headings. */
const kindOf = ({ problem }: Question): string =>
  JSON.stringify([problem.code, columnsIn(problem)?.headings ?? waysPast(problem)]);

/** Asks how to read each file that could be read in more than one way, one file at a time. */
function Questions({ questions }: { questions: Question[] }): ReactNode {
  const t = useMessages();
  const [forAll, setForAll] = useState(false);
  const question = questions[0]!;
  const { problem, encodings } = question;
  const alike = questions.filter((other) => kindOf(other) === kindOf(question));
  const choose = (options?: ReadOptions) => void answer(forAll ? alike : [question], options);
  const table = columnsIn(problem);
  return (
    <Section key={question.id}>
      <Note tone={table ? 'plain' : 'error'}>
        {table ? t.chooseColumns(problem.place!.file!) : wordProblem(problem) + t.fullStop}{' '}
        {encodings && t.chooseEncoding}
      </Note>
      {alike.length > 1 && <Switch label={t.forAll(alike.length)} checked={forAll} onChange={setForAll} />}
      <ChoiceList
        choices={encodings ?? waysPast(problem)}
        current={table && question.options}
        onChoose={choose}
      />
      {table && <ColumnChoice table={table} chosen={[]} onChoose={choose} />}
      <Button onClick={() => choose()}>{t.leave}</Button>
    </Section>
  );
}

/** What the reader left out of the shown document's file or took another way, each with the way to take it back. */
function FileNotes({ id, opened }: { id: string; opened: OpenedFile }): ReactNode {
  const t = useMessages();
  const { file, options, notices, answered } = opened;
  const topicOf = (notice: Problem) =>
    codeOf(notice).replace('noHeader', 'header').replace('chooseColumn', 'readColumn');
  const earlier = answered.filter((old) => !notices.some((notice) => topicOf(notice) === topicOf(old)));
  const withoutName = (notice: Problem) =>
    wordProblem(notice)
      .replace(file.name, '')
      .replace(/^[,:： ]+/, '')
      .replace(/^./, (first) => first.toUpperCase());

  function choices(notice: Problem): ReactNode {
    const choose = (chosen: ReadOptions) => void reopen(id, chosen, notice);
    const table = columnsIn(notice);
    const { heading, sheet, column, row } = notice.values as Partial<
      Record<'heading' | 'sheet' | 'column', string> & { row: number }
    >;
    if (table) {
      const chosen = options.columns ?? [`${table.headings.indexOf(heading!) + 1}`];
      return <ColumnChoice table={table} chosen={chosen} onChoose={choose} />;
    }
    if (topicOf(notice) === 'header')
      return (
        <HeaderChoice row={options.header ?? (codeOf(notice) === 'header' ? row! : 0)} onChoose={choose} />
      );
    return (
      <ChoiceList
        choices={choicesFor(notice)}
        current={{ sheet, labelColumn: column, ...options }}
        onChoose={choose}
      />
    );
  }
  return (
    <Section title={t.howRead(file.name)}>
      {notices.length + earlier.length === 0 && <p>{t.asItStands}</p>}
      {earlier.map((notice) => (
        <Fragment key={notice.code}>{choices(notice)}</Fragment>
      ))}
      {notices.map((notice) => (
        <Fragment key={notice.code}>
          <Note
            tone={/^(unsure.*|mergedLines|xfaForm|unknownGlyphs)$/.test(codeOf(notice)) ? 'warning' : 'plain'}
          >
            {withoutName(notice) + t.fullStop}
          </Note>
          {choices(notice)}
        </Fragment>
      ))}

      {answered.length > 0 && (
        <Button onClick={() => reopen(id, { encoding: options.encoding })}>{t.startOver}</Button>
      )}
    </Section>
  );
}

export function OpenPanel(): ReactNode {
  const t = useMessages();
  const { questions, byDocument } = useOpening();
  const id = useDocuments((state) => state.activeId)!;
  const opened = byDocument[id];
  if (questions.length > 0) return <Questions questions={questions} />;
  return opened ? <FileNotes key={id} id={id} opened={opened} /> : <Section>{t.noFile}</Section>;
}
