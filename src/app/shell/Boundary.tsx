import { Component, type ReactNode, Suspense } from 'react';
import { wordProblem } from '../problems/index.ts';
import { Button, Note } from '../ui/index.ts';
import { useMessages } from './messages.ts';

/** Waits for a part that loads on demand, and keeps its failure from taking the rest of the page with it. */
export class Boundary extends Component<{ children: ReactNode }, { cause?: string }> {
  override state: { cause?: string } = {};

  static getDerivedStateFromError = (error: unknown): { cause: string } => ({ cause: wordProblem(error) });

  override render(): ReactNode {
    const t = useMessages.current();
    if (this.state.cause === undefined) return <Suspense>{this.props.children}</Suspense>;
    return (
      <Note tone="error">
        {t.broken} {this.state.cause} <Button onClick={() => location.reload()}>{t.reload}</Button>
      </Note>
    );
  }
}
