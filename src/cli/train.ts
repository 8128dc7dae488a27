import { type Command, InvalidArgumentError, Option } from 'commander';
import { BACKEND_NAMES } from '../backends/backend.ts';
import { DEFAULT_ARCHITECTURE, type NumericOption, rangeProblem, SCHEMES } from '../train/settings.ts';
import { withInputOptions } from './passages.ts';
import type { TrainOptions } from './train-job.ts';

function numeric(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.argParser((text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    const problem = rangeProblem(option.attributeName() as NumericOption, value);
    if (problem) throw new InvalidArgumentError(problem);
    return value;
  });
}

export function register(program: Command): void {
  const { embedding, units, layers, vocabulary, scheme } = DEFAULT_ARCHITECTURE;
  const command = program
    .command('train')
    .description('train a model on labelled text, or fine-tune one; repeat the command to resume it')
    .argument('<train>', 'a labelled file, or a folder of them')
    .requiredOption('-o, --output <model>', 'the model file to write when the run ends')
    .option(
      '--dev <file>',
      'labelled text that picks the best epoch (default: a tenth of TRAIN, if that is enough to score)',
    )
    .option('--from <name|file>', 'fine-tune this model: ner, words, or a model file')
    .option(
      '--corrections',
      "TRAIN's labels are partial, as the page exports them: only the listed spans are known",
    )
    .option('--only-my-types', 'drop the types of --from that TRAIN does not use')
    .option('--float32', 'write the weights in full, and not as int8')
    .option('--types <map.json>', 'renames types, as in {"PER": ["nr", "name"]}; others count as no entity')
    .addOption(
      new Option('--backend <name>', 'where it runs').choices(['auto', ...BACKEND_NAMES]).default('auto'),
    )
    .option('--tensorboard <dir>', 'also write the losses and scores as TensorBoard events')
    .option('--restart', 'discard an unfinished run instead of resuming it');
  withInputOptions(command.optionsGroup('Reading the labelled files:'))
    .optionsGroup('Learning (the defaults follow the size of TRAIN, and --from):')
    .addOption(numeric('--epochs <n>', 'passes over the text'))
    .addOption(numeric('--batch-size <n>', 'sentences a step'))
    .addOption(numeric('--rate <x>', "Adam's peak learning rate"))
    .addOption(numeric('--dropout <x>', 'the share of values dropped before and after each LSTM layer'))
    .addOption(numeric('--clip <x>', 'the largest gradient norm'))
    .addOption(numeric('--seed <n>', 'decides every random choice'))
    .optionsGroup('A model from scratch:');
  for (const option of [
    numeric('--embedding <n>', `the width of a character's vector (default: ${embedding})`),
    new Option('--embeddings <file>', 'starting vectors, in the word2vec text format'),
    numeric('--units <n>', `LSTM units in each direction (default: ${units})`),
    numeric('--layers <n>', `BiLSTM layers (default: ${layers})`),
    numeric('--vocabulary <n>', `how many of the most frequent characters to keep (default: ${vocabulary})`),
    new Option('--scheme <name>', `the tags of entities (default: ${scheme})`).choices(SCHEMES),
  ]) {
    command.addOption(option.conflicts('from'));
  }
  command.action(async (path: string, options: TrainOptions) =>
    (await import('./train-job.ts')).runJob(path, options),
  );
}
