import type { Problem } from '../errors.ts';
import { DENSE_ACTIVATIONS, GATE_ACTIVATIONS } from '../model/model.ts';
import { type Note, note } from './notes.ts';
import { importProblems } from './problems.ts';

export interface Setting {
  label: Note;
  /** The forms that a value takes, as the command line's help shows them. */
  syntax: string;
  pattern: RegExp;
  /** Every value, where they can be listed. */
  values?: readonly string[];
}

function oneOf(en: string, zh: string, ...values: string[]): Setting {
  return {
    label: note(en, zh),
    syntax: values.join('|'),
    pattern: new RegExp(`^(${values.join('|')})$`),
    values,
  };
}

function like(en: string, zh: string, syntax: string, pattern = /\S/): Setting {
  return { label: note(en, zh), syntax, pattern };
}

const ID = /^\d{1,9}$/;
const NUMBER = /^-?\d+(\.\d+)?(e-?\d+)?$/;
const ACTIVATION = `(${DENSE_ACTIVATIONS.join('|')})`;

/** All that weights leave unsaid. Values are text, so that the page and the command line share them. */
export const SETTINGS = {
  checkpoint: like('Checkpoint', '检查点', 'name'),
  encoding: oneOf(
    'Encoding of text files',
    '文本文件编码',
    'utf-8',
    'gb18030',
    'big5',
    'utf-16le',
    'utf-16be',
  ),
  vocabulary: like('Vocabulary', '词表', 'name'),
  firstId: like('Id of the first token', '首个词条的编号', 'id', ID),
  tags: like('Tag names', '标签名称', 'A,B,…'),
  orientation: oneOf('Orientation of the transitions', '转移矩阵方向', 'from-to', 'to-from'),
  sign: oneOf('Sign of the CRF', 'CRF 的符号', 'maximise', 'minimise'),
  scale: like('Scale of the transitions', '转移矩阵倍率', 'factor', NUMBER),
  startEnd: oneOf('Start and end scores', '起止分数', 'on', 'off'),
  forgetBias: like('Forget bias', '遗忘门偏置', 'number', NUMBER),
  gateActivation: oneOf('Gate activation', '门激活函数', ...GATE_ACTIVATIONS),
  merge: oneOf('Merging of directions', '双向合并方式', 'sum', 'average'),
  activations: like(
    'Dense activations',
    '全连接层激活函数',
    'tanh,linear,…',
    new RegExp(`^${ACTIVATION}(,${ACTIVATION})*$`),
  ),
  unknownId: like('Unknown id', '未登录字编号', 'id', ID),
  token: oneOf('Token', '切分单位', 'character', 'word'),
  whitespace: oneOf('Whitespace', '空白字符', 'skip', 'keep'),
  case: oneOf('Letter case', '大小写', 'keep', 'lower'),
  width: oneOf('Character width', '全角与半角', 'keep', 'half', 'full'),
  digits: oneOf('Digits', '数字', 'keep', 'zero', 'token'),
  latin: oneOf('Latin letters', '拉丁字母', 'keep', 'token'),
  wrap: oneOf('Wrapping tokens', '句首句尾标记', 'none', 'begin', 'end', 'both'),
  wrapCrf: oneOf('CRF sees the wrapping', 'CRF 包含首尾标记', 'on', 'off'),
  pad: like('Padding', '填充', 'none|left:N|right:N', /^(none|(left|right):\d{1,9})$/),
  padId: like('Padding id', '填充编号', 'id', ID),
  padCrf: oneOf('CRF sees the padding', 'CRF 包含填充', 'on', 'off'),
} satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;
export type Settings = Partial<Record<SettingName, string>>;

/** Read in a file, inferred from evidence, assumed for want of any, or chosen by the user. */
export type Source = 'read' | 'inferred' | 'assumed' | 'chosen';

export interface Proposal {
  value: string;
  source: Source;
  evidence: Note;
  /** The corpus that the value was rebuilt from, while it is still a guess. */
  corpus?: string;
}

export interface Finding extends Proposal {
  setting: SettingName;
  /** The values worth trying. */
  options: readonly string[];
}

function proposer(source: Source): (value: string | number, en: string, zh: string) => Proposal {
  return (value, en, zh) => ({ value: String(value), source, evidence: note(en, zh) });
}

export const read = proposer('read');
export const inferred = proposer('inferred');
export const assumed = proposer('assumed');

const TESTED = inferred(
  '',
  'Of the usual orders, the model tags the corpus best in this one.',
  '在各种常见顺序中，模型按这一种标注该语料的效果最好。',
);

/** Every setting passes through here, so that none is guessed silently. */
export class Decisions {
  readonly findings: Finding[] = [];
  readonly warnings: Problem[] = [];
  readonly chosen: Settings;

  private readonly tested: Settings;

  /** `tested` are the values that did best on the corpus that the tables were rebuilt from. */
  constructor(chosen: Settings, tested: Settings = {}) {
    this.chosen = {
      ...tested,
      ...Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined)),
    };
    this.tested = Object.fromEntries(Object.entries(tested).filter(([name]) => !chosen[name as SettingName]));
  }

  /** The user's choice, or else the proposal. */
  decide(setting: SettingName, proposal: Proposal, options?: readonly string[]): string {
    const { label, syntax, pattern, values }: Setting = SETTINGS[setting];
    const chosen = this.chosen[setting];
    const value = chosen ?? proposal.value;
    const { source, evidence } =
      setting in this.tested
        ? TESTED
        : chosen === undefined
          ? proposal
          : { ...proposal, source: 'chosen' as const };
    const all = new Set([proposal.value, ...(options ?? values ?? []), value]);
    const corpus = chosen === undefined ? proposal.corpus : undefined;
    this.findings.push({ setting, value, source, evidence, corpus, options: [...all] });
    if (chosen === undefined || pattern.test(chosen)) return value;
    throw importProblems.error('badSetting', { label, syntax, value: chosen });
  }
}
