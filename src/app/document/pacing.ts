import { nextTurn } from '../../workers.ts';

/** Gives a function to await between steps of long work, which lets the page draw every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < 12) return undefined;
    return nextTurn().then(() => void (since = performance.now()));
  };
}
