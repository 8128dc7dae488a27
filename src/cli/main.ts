#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json' with { type: 'json' };
import * as convert from './convert.ts';
import * as evaluate from './eval.ts';
import * as mask from './mask.ts';
import { enableRelaxedSimd } from './platform.ts';
import { withRemedy } from './remedies/index.ts';
import * as serve from './serve.ts';
import * as tag from './tag.ts';
import { warn } from './terminal.ts';
import * as train from './train.ts';
import * as unmask from './unmask.ts';

enableRelaxedSimd();

const program = new Command('zhuanming').description(description).version(version).showHelpAfterError();
for (const command of [serve, tag, mask, unmask, convert, evaluate, train]) command.register(program);

try {
  await program.parseAsync();
} catch (error) {
  warn(withRemedy(error));
  process.exitCode = 1;
}
