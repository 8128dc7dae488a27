import { enableRelaxedSimd } from '../src/cli/platform.ts';
import { nodePlatform } from '../src/library/node-platform.ts';
import { createTaggerOn } from '../src/library/tagger.ts';

const SENTENCE =
  '1935年他前往美国，先后就读于麻省理工学院和加州理工学院，二十年后，他与妻子蒋英经香港回到了北京。';
const QUESTION = { start: 39, end: 41, type: 'PER' };
const RUNS = 21;

/** Times a whole answer to "Why?" on one thread of WASM, every input hidden in turn. */
async function main(): Promise<void> {
  enableRelaxedSimd();
  const tagger = await createTaggerOn(nodePlatform, { backend: 'wasm' });
  const times: { wall: number; cpu: number }[] = [];
  let inputs = 0;
  for (let run = 0; run < RUNS; run++) {
    const [began, used] = [performance.now(), process.cpuUsage()];
    inputs = (await tagger.explain(SENTENCE, { why: QUESTION })).why!.inputs.length;
    const { user, system } = process.cpuUsage(used);
    times.push({ wall: performance.now() - began, cpu: (user + system) / 1000 });
  }
  const describe = ({ wall, cpu }: (typeof times)[number]): string =>
    `${wall.toFixed(0)} ms (${cpu.toFixed(0)} ms of CPU)`;
  console.log(`${SENTENCE.length} characters, ${inputs} inputs`);
  console.log(`First answer: ${describe(times[0]!)}`);
  console.log(`Median of ${RUNS}: ${describe(times.toSorted((a, b) => a.wall - b.wall)[RUNS >> 1]!)}`);
  tagger.dispose();
}

await main();
