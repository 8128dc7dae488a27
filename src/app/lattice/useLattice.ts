import { startTransition, useEffect, useRef, useState } from 'react';
import type { Entity, ExplainOptions, Lattice } from '../../engine/types.ts';

/** Where lattices come from. Pins last as long as `subject` stays the same. */
export interface Source {
  subject: string;
  explain(options: ExplainOptions): Promise<Lattice>;
  /** False where the emissions are given, so that `why` and `lstm` have nothing to look into. */
  hasNetwork: boolean;
  /** Shows a path's entities in the text, or puts the text's own back. */
  preview?(entities: readonly Entity[] | undefined): void;
  /** An address that opens the page on what the lattice shows now. */
  link?(): string;
}

export interface Decoded {
  source: Source;
  lattice: Lattice;
}

interface Outcome {
  /** The latest lattice, which stays while the next is computed. If pins are refused, it is the one without them. */
  decoded?: Decoded;
  error?: unknown;
}

async function decode(source: Source, options: ExplainOptions): Promise<Outcome> {
  try {
    return { decoded: { source, lattice: await source.explain(options) } };
  } catch (error) {
    return options.pins?.length ? { ...(await decode(source, { ...options, pins: [] })), error } : { error };
  }
}

/** Asks whenever `source` or `options`, which must be memoised, change and then rest for `delay` ms. */
export function useLattice(
  source: Source,
  options: ExplainOptions | undefined,
  delay = 0,
): Outcome & { pending: boolean } {
  const [state, setState] = useState<Outcome & { source?: Source; options?: ExplainOptions }>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    if (!options) return;
    let wanted = true;
    async function ask(options: ExplainOptions): Promise<void> {
      if (!wanted) return;
      const outcome = await decode(source, options);
      // Drawing a lattice takes more than a frame, so highlights and typing go first.
      await new Promise(requestAnimationFrame);
      if (wanted) startTransition(() => setState({ ...outcome, source, options }));
    }
    // One at a time, so that typing skips the sentences it has already replaced.
    const timer = setTimeout(() => (queue.current = queue.current.then(() => ask(options))), delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [source, options, delay]);
  const pending = state.source !== source || state.options !== options;
  return { decoded: state.decoded, error: pending ? undefined : state.error, pending };
}

const WITH_LSTM: ExplainOptions = { lstm: true };

/** The inner values of the source's network, once they are `wanted` and computed. */
export function useLstm(source: Source, wanted = true): { lstm: Lattice['lstm']; error?: unknown } {
  const { decoded, error } = useLattice(source, wanted && source.hasNetwork ? WITH_LSTM : undefined);
  return { lstm: decoded?.source.subject === source.subject ? decoded.lattice.lstm : undefined, error };
}
