// npm run fuzz -- MINUTES [FIRST_SEED]: keeps the first file of each kind of failure in build/fuzz/found.
import { mkdirSync, writeFileSync } from 'node:fs';
import { fuzzCase } from './cases.ts';

const FOUND = 'build/fuzz/found';
/** No case is over a megabyte, so one that takes longer grows faster than its input. */
const SLOW_CPU_SECONDS = 1.5;

const [minutes = 1, firstSeed = 0] = process.argv.slice(2).map(Number);
const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const cases: Record<string, number> = {};
const failures = new Map<string, number>();
mkdirSync(FOUND, { recursive: true });

for (let seed = firstSeed; performance.now() < minutes * 60_000; seed++) {
  const { target, file, run } = fuzzCase(seed);
  process.title = `fuzz ${seed}`; // names a case that never ends
  const start = cpuSeconds();
  const failure = await run().then(
    () => (cpuSeconds() - start > SLOW_CPU_SECONDS ? new Error(`slow on ${file.name}`) : undefined),
    (error: Error) => error,
  );
  cases[target] = (cases[target] ?? 0) + 1;
  if (!failure) continue;
  const kind = `${target}: ${failure.message.replace(/".*"|\d+/gs, '').slice(0, 120)}`;
  failures.set(kind, (failures.get(kind) ?? 0) + 1);
  if (failures.get(kind)! > 1) continue;
  writeFileSync(`${FOUND}/${seed}-${file.name}`, file.bytes);
  console.log(
    `Seed ${seed}, ${target}, ${file.name}: ${failure.stack!.split('\n', 3).join('\n').slice(0, 500)}`,
  );
}
console.log({ wallSeconds: performance.now() / 1000, cpuSeconds: cpuSeconds(), cases, failures });
