/**
 * Maps a stream with up to `limit` calls under way, and yields the results in order. A finished result never waits
 * for the source, which may be a slow pipe, and an error from the source comes after the results before it.
 */
export async function* mapInOrder<Item, Result>(
  source: AsyncIterator<Item>,
  limit: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  type Step = Promise<IteratorResult<Result, undefined>>;
  const steps: Step[] = [];
  let arrival: Promise<IteratorResult<Item>> | undefined;
  function startStep(): void {
    arrival = arrival?.then((last) => (last.done ? last : source.next())) ?? source.next();
    const step: Step = arrival.then(async (next) =>
      next.done ? { done: true, value: undefined } : { value: await work(next.value) },
    );
    step.catch(() => {}); // It is reported in its turn.
    steps.push(step);
  }

  try {
    for (;;) {
      while (steps.length < limit) startStep();
      const { done, value } = await steps.shift()!;
      if (done) return;
      yield value;
    }
  } finally {
    // Not awaited, since a read from a silent pipe may never end.
    source.return?.().catch(() => {});
  }
}
