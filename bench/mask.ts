// npm run bench:mask -- FOLDER [MILLIONS…]: masks one text file made of the folder's JSONL records, on one thread.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openEngine } from '../src/cli/platform.ts';
import type { SentenceTagger } from '../src/document/pipeline.ts';
import { maskFiles } from '../src/mask/index.ts';
import { readText } from './text.ts';

const [folder, ...sizes] = process.argv.slice(2);

/** The same share of each file, so that every size has the same mix. */
function sample(characters: number): Uint8Array {
  const files = readdirSync(folder!).map((name) => {
    const records = readText(join(folder!, name)).trim().split('\n');
    return records.map((record) => JSON.parse(record).text).join('\n\n');
  });
  const share = characters / files.reduce((sum, text) => sum + text.length, 0);
  if (share > 1) throw new Error(`${folder} has fewer than ${characters} characters`);
  return Buffer.from(files.map((text) => text.slice(0, share * text.length)).join('\n\n'));
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const engine = await openEngine({
  model: process.env.MODEL ?? 'public/models/ner.safetensors',
  backend: 'wasm',
});
for (const millions of sizes.length > 0 ? sizes.map(Number) : [1, 10]) {
  const bytes = sample(millions * 1e6);
  let inModel = 0;
  const tagger: SentenceTagger = {
    info: engine.info,
    async tagSentences(...call) {
      const began = cpuSeconds();
      return engine.tagSentences(...call).finally(() => (inModel += cpuSeconds() - began));
    },
  };
  const began = cpuSeconds();
  const batch = await maskFiles(tagger, [{ name: 'a.txt', bytes }]);
  for await (const copy of batch.copies()) if ('failure' in copy) throw new Error(copy.failure.message);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  console.log(
    `${millions} million characters, ${batch.key.length} names: ${(cpuSeconds() - began).toFixed(1)} CPU seconds, ` +
      `${inModel.toFixed(1)} of them in the model; peak memory ${megabytes.toFixed(0)} MB`,
  );
}
engine.dispose();
