import { Command, Option } from 'commander';
import { cpus } from 'node:os';
import { launchChromium } from '../tooling/chromium.ts';
import {
  CONTENDERS,
  WORKLOADS,
  type Contender,
  type PeerForm,
  type Request,
  type Result,
  type WorkloadName,
} from './protocol.ts';
import { readText } from './text.ts';

const CORPUS_SENTENCES = 64;

interface Options {
  backend: Contender[];
  workload?: WorkloadName[];
  corpus?: string;
  seconds: number;
  best?: boolean;
  peer: boolean;
  json?: boolean;
}

const program = new Command('npm run bench --')
  .description('Measure our backends in Chromium, beside ONNX Runtime Web on the same weights.')
  .addOption(
    new Option('--backend <names...>', 'only these backends').choices(CONTENDERS).default(CONTENDERS),
  )
  .addOption(new Option('--workload <names...>', 'only these workloads').choices(Object.keys(WORKLOADS)))
  .option('--corpus <file>', 'real sentences: a line each, as text or as JSON with "text"; may be gzipped')
  .option('--seconds <number>', 'time to spend measuring each row', Number, 3)
  .option('--best', 'report the best sample, which is steadier than the median on a busy machine')
  .option('--no-peer', 'leave ONNX Runtime Web out')
  .option('--json', 'end with one line of JSON; the workloads default to single and batch');

/** Evenly spaced sentences, so that a sorted file is sampled fairly. */
function readCorpus(path: string): string[] {
  const lines = readText(path)
    .split(/\r?\n/)
    .filter((line) => line.trim());
  if (lines.length === 0) program.error(`${path} has no sentences.`);
  const count = Math.min(CORPUS_SENTENCES, lines.length);
  return Array.from({ length: count }, (_, index) => {
    const line = lines[Math.floor((index * lines.length) / count)]!;
    return line.startsWith('{') ? (JSON.parse(line) as { text: string }).text : line;
  });
}

const formOf = ({ int8, groupSize }: PeerForm): string => `${int8 ? 'int8' : 'f32'}, ${groupSize} at a time`;

function tableRow({ backend, workload }: Request, { ours, peer }: Result): string {
  const speed = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
  const comparison = peer
    ? [
        speed(peer.speed),
        `${(ours / peer.speed).toFixed(1)}×`,
        peer.difference.toExponential(0),
        formOf(peer.form),
      ]
    : ['', '', '', ''];
  return `| ${[backend, WORKLOADS[workload], speed(ours), ...comparison].join(' | ')} |`;
}

export async function main(url: string): Promise<void> {
  const options = program.parse().opts<Options>();
  const workloads =
    options.workload ?? (options.json ? ['single', 'batch'] : (Object.keys(WORKLOADS) as WorkloadName[]));
  const settings = {
    sentences: options.corpus === undefined ? undefined : readCorpus(options.corpus),
    seconds: options.seconds,
    statistic: options.best ? 'best' : 'median',
    withPeer: options.peer,
  } as const;

  const browser = await launchChromium({ webgpu: true });
  try {
    const rows = [];
    const facts = new Set([
      `${cpus()[0]!.model.trim()}, ${cpus().length} cores`,
      `Chromium ${browser.version()}`,
    ]);
    console.log('| Backend | Workload | Ours | Peer | Ratio | Difference | Peer’s form |');
    console.log('| --- | --- | ---: | ---: | ---: | ---: | --- |');
    for (const backend of options.backend) {
      for (const workload of workloads) {
        const request: Request = { backend, workload, ...settings };
        const page = await browser.newPage();
        await page.goto(url);
        const result = await page.evaluate((request) => globalThis.measure(request), request);
        await page.close();
        console.log(tableRow(request, result));
        facts.add(`${backend} on ${result.device}`);
        if (result.peer) facts.add(`ONNX Runtime Web ${result.peer.version}`);
        rows.push({ backend, workload, ours: result.ours, peer: result.peer?.speed });
      }
    }
    console.log(`\nCharacters a second (${settings.statistic}). ${[...facts].join('; ')}.`);
    if (options.json) console.log(JSON.stringify(rows));
  } finally {
    await browser.close();
  }
}
