import { create } from 'zustand';
import { wordProblem } from '../problems/index.ts';

export interface Alert {
  tone: 'error' | 'notice';
  message: string;
  action?: { label: string; run(): void };
}

const SHOWN = 4;

export const useAlerts = create<{ alerts: Alert[] }>(() => ({ alerts: [] }));

function show(alert: Alert): void {
  useAlerts.setState(({ alerts }) => ({
    alerts: [...alerts.filter(({ message }) => message !== alert.message), alert].slice(-SHOWN),
  }));
}

/** Shows the cause until the user dismisses it. `subject`, such as a file's name, goes in front. */
export function reportError(error: unknown, subject?: string): void {
  if (error instanceof Error && error.name === 'AbortError') return;
  const cause = wordProblem(error);
  show({ tone: 'error', message: subject && !cause.includes(subject) ? `${subject}: ${cause}` : cause });
}

/** Says what just happened, for a few seconds. */
export function notify(message: string, action?: Alert['action']): void {
  show({ tone: 'notice', message, action });
}

export function dismiss(alert: Alert): void {
  useAlerts.setState(({ alerts }) => ({ alerts: alerts.filter((other) => other !== alert) }));
}
