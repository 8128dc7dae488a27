import { type ReactNode, useEffect, useState } from 'react';
import { Button, Note, Section, Switch } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import styles from './OpenPanel.module.css';
import { answer, type Question, useQuestions } from './store.ts';

/** Files can share an answer if they offer the same encodings, or have the same headings. */
function kindOf({ about, choices }: Question): string {
  return JSON.stringify([about, about === 'encoding' || choices]);
}

/** Asks how to read each file that could be read in more than one way, one file at a time. */
export function OpenPanel(): ReactNode {
  const t = useMessages();
  const questions = useQuestions((state) => state.questions);
  const [forAll, setForAll] = useState(false);
  // Closing the panel leaves the waiting files unopened.
  useEffect(() => () => useQuestions.setState({ questions: [] }), []);
  const question = questions[0];
  if (!question) return null;

  const alike = questions.filter((other) => kindOf(other) === kindOf(question));
  const answered = forAll ? alike : [question];
  return (
    <Section key={question.id}>
      <Note tone={question.about === 'otherColumn' ? 'plain' : 'error'}>
        {t.questions[question.about](question.file.name)} {question.cause}
      </Note>
      {alike.length > 1 && <Switch label={t.forAll(alike.length)} checked={forAll} onChange={setForAll} />}
      {question.choices.map((choice) => (
        <button
          key={choice.label}
          type="button"
          className={styles.choice}
          onClick={() => answer(answered, choice)}
        >
          <b>{choice.label}</b> <span lang="zh">{choice.preview}</span>
        </button>
      ))}
      <Button onClick={() => answer(answered)}>{t.leave}</Button>
    </Section>
  );
}
