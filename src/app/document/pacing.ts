/** Resolves once the page has had a turn. A timer would do, but a tab in the background gets few of those. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

/** Gives a function to await between steps of long work, which lets the page draw every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < 12) return undefined;
    return nextTurn().then(() => void (since = performance.now()));
  };
}
