import type { ReactNode } from 'react';
import { problems } from '../../train/problems.ts';
import { wordProblem } from '../problems/index.ts';
import { reportError } from '../ui/alerts.ts';
import { Button, Note, Row } from '../ui/index.ts';
import { useForm } from './form.ts';
import { useMessages } from './messages.ts';
import { useTraining } from './store.ts';

/** Asks, before the run, whether a new type is an old one under another name. `onAnswer` starts the run again. */
export function Question({ onAnswer }: { onAnswer(): Promise<void> }): ReactNode {
  const t = useMessages();
  // No run can start until the worker that asked has ended.
  const question = useTraining((state) => (state.activity ? undefined : state.question));
  if (!question) return null;
  const { type, oldType } = question;
  function answer(target: string): void {
    useForm.setState(({ renames }) => ({ renames: { ...renames, [type]: target } }));
    onAnswer().catch(reportError);
  }
  return (
    <Note tone="warning">
      <p role="alert">{wordProblem(problems.notice('lookalike', question))}</p>
      <Row>
        <Button onClick={() => answer(oldType)}>{t.sameAs(type, oldType)}</Button>
        <Button onClick={() => answer(type)}>{t.keepApart}</Button>
      </Row>
    </Note>
  );
}
