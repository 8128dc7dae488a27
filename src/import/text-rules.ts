import type { TextRules } from '../text/rules.ts';
import type { Contents } from './containers/contents.ts';
import type { Structure } from './conventions/structure.ts';
import { barredLines, START, STOP, type TagLayout } from './conventions/tag-layout.ts';
import { importProblems } from './problems.ts';
import { assumed, type Decisions, inferred, type Proposal, read } from './settings.ts';

/** What the text rules are inferred from. */
export interface Clues {
  vocabulary: ReadonlyMap<string, number>;
  /** Plain settings found in the files, under lower-case keys. */
  config: ReadonlyMap<string, unknown>;
  contents: Contents;
  structure: Structure;
  layout: TagLayout;
}

const UNKNOWN = /^[<[_$#]*(unk|unknown?|oov)(_?(token|word))?[>\]_$#]*$/i;
const PADDING = /^[<[_$#/]*(pad|padding)(_?token)?[>\]_$#]*$/i;
const NUMBER = /^([<[$]num(ber)?[>\]$]|_+num_*|NUM)$/i;
const LATIN = /^([<[$]eng[>\]$]|_+eng_*)$/i;
const FULL_WIDTH = 0xfee0; // from an ASCII character to its full-width form

export function decideTextRules(clues: Clues, decisions: Decisions): TextRules {
  const { vocabulary } = clues;
  const unknownId = Number(decisions.decide('unknownId', proposeUnknown(clues), ['0', '1']));
  const token = decisions.decide('token', proposeToken(clues)) as TextRules['token'];
  const whitespace = vocabulary.has(' ')
    ? inferred('keep', 'The vocabulary holds a space.', '词表中有空格。')
    : assumed('skip', 'The vocabulary holds no space.', '词表中没有空格。');
  const skipWhitespace = token === 'word' || decisions.decide('whitespace', whitespace) === 'skip';

  const [number, latin] = [NUMBER, LATIN].map((pattern) => reserved(vocabulary, pattern));
  const digits = decisions.decide('digits', proposeDigits(clues, number?.token), ['keep', 'zero']);
  const letters =
    (latin ?? decisions.chosen.latin) &&
    decisions.decide(
      'latin',
      inferred('token', `The vocabulary holds ${latin?.token}.`, `词表中有 ${latin?.token}。`),
    );
  const lower = decisions.decide('case', proposeCase(clues)) === 'lower';
  const width = decisions.decide(
    'width',
    assumed('keep', 'No file says that it was folded.', '没有文件表明做过全角、半角转换。'),
  );

  return {
    token,
    skipWhitespace,
    folding: foldingOf(lower, width, digits === 'zero'),
    unknownId,
    numberId: digits === 'token' ? required(number, '<NUM>') : undefined,
    latinId: letters === 'token' ? required(latin, '<ENG>') : undefined,
    wrap: decideWrap(clues, decisions),
    padding: decidePadding(clues, decisions),
  };
}

interface Reserved {
  token: string;
  id: number;
}

/** A word-level vocabulary can hold "unknown" or "end" as a word, so marked spellings come first. */
function reserved(vocabulary: ReadonlyMap<string, number>, pattern: RegExp): Reserved | undefined {
  const found = [...vocabulary.keys()].filter((token) => token.length > 2 && pattern.test(token));
  const token =
    found.find((spelling) => !/^[a-z]+$/.test(spelling)) ?? found.find((word) => /^(unk|pad|oov)/.test(word));
  return token === undefined ? undefined : { token, id: vocabulary.get(token)! };
}

function required(found: Reserved | undefined, example: string): number {
  if (found) return found.id;
  throw importProblems.error('noSuchToken', { example });
}

function proposeUnknown({ vocabulary, structure, contents }: Clues): Proposal {
  const named = reserved(vocabulary, UNKNOWN);
  if (named)
    return read(named.id, `The vocabulary gives it to ${named.token}.`, `词表将它分配给 ${named.token}。`);
  const guess = (id: number, en: string, zh: string): Proposal =>
    assumed(id, `The vocabulary names no unknown token. ${en}`, `词表未指明未登录字。${zh}`);
  const rows = structure.embedding.shape[0]!;
  const taken = new Set(vocabulary.values());
  const free = [1, 0, rows - 1].find((id) => id < rows && !taken.has(id));
  const padding = reserved(vocabulary, PADDING);
  if (vocabulary.has(''))
    return guess(vocabulary.get('')!, 'This is the id of the empty string.', '这是空字符串的编号。');
  if (free !== undefined) return guess(free, 'No token has this row.', '这一行没有对应的词条。');
  if (padding)
    return guess(padding.id, `This is the id of ${padding.token}.`, `这是 ${padding.token} 的编号。`);
  if (contents.framework === 'keras' && rows > 1)
    return guess(1, 'Keras programs mostly use 1.', 'Keras 程序大多使用 1。');
  return guess(
    rows,
    'This id, one past the embedding, gets a row of zeros.',
    '这一编号紧接嵌入表之后，对应一行零向量。',
  );
}

function proposeToken({ vocabulary }: Clues): Proposal {
  const tokens = [...vocabulary.keys()].filter(
    (token) => !/^[<[].+[>\]]$/.test(token) && !token.startsWith('##'),
  );
  const share = Math.round(
    (100 * tokens.filter((token) => [...token].length > 1).length) / (tokens.length || 1),
  );
  // BERT's vocabulary, which character models borrow, has many English words and few Chinese ones.
  const chinese = tokens.filter((token) => /\p{Script=Han}/u.test(token));
  const judged = chinese.length > tokens.length / 4 ? chinese : tokens;
  const isWords = judged.filter((token) => [...token].length > 1).length > judged.length / 4;
  return inferred(
    isWords ? 'word' : 'character',
    `${share}% of the tokens are longer than one character.`,
    `${share}% 的词条长于一个字。`,
  );
}

function proposeDigits({ vocabulary, config }: Clues, number: string | undefined): Proposal {
  const others = [...'123456789'].some((digit) => vocabulary.has(digit));
  if (number)
    return (others ? assumed : inferred)('token', `The vocabulary holds ${number}.`, `词表中有 ${number}。`);
  if (config.get('zeros') === true)
    return read('zero', 'The configuration has "zeros": true.', '配置中有 "zeros": true。');
  if (others) return inferred('keep', 'The vocabulary holds digits.', '词表中有数字。');
  if (vocabulary.has('0'))
    return assumed('zero', 'The only digit in the vocabulary is 0.', '词表中唯一的数字是 0。');
  return assumed('keep', 'The vocabulary holds no ASCII digit.', '词表中没有半角数字。');
}

function proposeCase({ vocabulary, config }: Clues): Proposal {
  const tokens = [...vocabulary.keys()].filter(
    (token) => ![UNKNOWN, PADDING, NUMBER, LATIN, START, STOP, /^[<[]./].some((kind) => kind.test(token)),
  );
  const [upper, lower] = [/\p{Lu}/u, /\p{Ll}/u].map(
    (letter) => tokens.filter((token) => letter.test(token)).length,
  ) as [number, number];
  const counts = [
    `${lower} tokens have small letters, and ${upper} have capitals.`,
    `${lower} 个词条含小写字母，${upper} 个含大写字母。`,
  ] as const;
  if (upper > 0) return inferred('keep', ...counts);
  if (config.get('lower') === true)
    return read('lower', 'The configuration has "lower": true.', '配置中有 "lower": true。');
  return lower >= 10 ? inferred('lower', ...counts) : assumed('keep', ...counts);
}

function foldingOf(lower: boolean, width: string, zero: boolean): Map<number, number> {
  const folding = new Map<number, number>();
  for (let code = 0x21; code <= 0xff5e; code++) {
    let character = String.fromCharCode(code);
    if (width === 'half' && code > 0xff00) character = String.fromCharCode(code - FULL_WIDTH);
    if (lower) character = character.toLowerCase();
    if (zero && /\p{Nd}/u.test(character)) character = '0';
    if (width === 'full' && character <= '~')
      character = String.fromCharCode(character.charCodeAt(0) + FULL_WIDTH);
    if (character.length === 1 && character.charCodeAt(0) !== code)
      folding.set(code, character.charCodeAt(0));
  }
  return folding;
}

function decideWrap(
  { vocabulary, structure: { crf }, layout }: Clues,
  decisions: Decisions,
): TextRules['wrap'] {
  const [begin, end] = [START, STOP].map((pattern) => reserved(vocabulary, pattern));
  if (!begin && !end && !decisions.chosen.wrap) return undefined;

  // A token that is also a tag was most likely trained with it, unless the matrix bars that tag outright.
  const isTag = (found?: Reserved): boolean =>
    !!found && layout.names.includes(found.token) && !(crf && barredLines(crf.matrix, layout));
  const both = isTag(begin) && (!crf || crf.start || begin?.token === '[CLS]');
  const held = [begin?.token, end?.token].filter(Boolean).join(', ');
  const proposal = isTag(end)
    ? assumed(
        both ? 'both' : 'end',
        `Both the vocabulary and the tags hold ${end!.token}.`,
        `词表和标签中都有 ${end!.token}。`,
      )
    : assumed(
        'none',
        `The vocabulary holds ${held}, but nothing shows their use.`,
        `词表中有 ${held}，但没有迹象表明用到了它们。`,
      );
  const options = [
    'none',
    ...(begin ? ['begin'] : []),
    ...(end ? ['end'] : []),
    ...(begin && end ? ['both'] : []),
  ];
  const wrap = decisions.decide('wrap', proposal, options);
  if (wrap === 'none') return undefined;

  const seen = layout.named
    ? inferred('off', 'Their tags became the start and end scores.', '它们的标签已转为起止分数。')
    : assumed('on', 'They have no tags of their own.', '它们没有专门的标签。');
  return {
    beginId: wrap === 'end' ? undefined : required(begin, '<START>'),
    endId: wrap === 'begin' ? undefined : required(end, '<END>'),
    crf: decisions.decide('wrapCrf', seen) === 'on',
  };
}

function decidePadding(
  { vocabulary, config, contents: { recorded } }: Clues,
  decisions: Decisions,
): TextRules['padding'] {
  const configured = [...config].find(
    ([key, value]) => /^(max_?(seq(uence)?_?)?|seq(uence)?_?)len(gth)?$/.test(key) && Number.isInteger(value),
  );
  const known = recorded?.inputLength ?? configured?.[1];
  const proposal = recorded?.masksPadding
    ? read('none', 'The embedding masks its padding.', '嵌入层会屏蔽填充。')
    : known
      ? assumed(
          'none',
          `The files mention a length of ${known}, but not a side. Unmasked padding changes the scores.`,
          `文件提到长度 ${known}，但未说明填充在哪一侧。未屏蔽的填充会改变分数。`,
        )
      : assumed(
          'none',
          'No file records it. A model trained with unmasked padding needs the same here.',
          '没有文件记录此项。若训练时使用了未屏蔽的填充，这里也需要同样设置。',
        );
  const options = ['left', 'right'].flatMap((side) =>
    (known ? [known] : [60, 100]).map((length) => `${side}:${length}`),
  );
  const [side, length] = decisions.decide('pad', proposal, options).split(':');
  if (side === 'none') return undefined;

  const named = reserved(vocabulary, PADDING);
  const id = named
    ? read(named.id, `The vocabulary gives it to ${named.token}.`, `词表将它分配给 ${named.token}。`)
    : assumed(0, 'Most programs pad with 0.', '大多数程序用 0 填充。');
  const seen = assumed(
    'on',
    'Padding that is not masked usually reaches the CRF too.',
    '未屏蔽的填充通常也会进入 CRF。',
  );
  return {
    side: side as 'left' | 'right',
    length: Number(length),
    id: Number(decisions.decide('padId', id)),
    crf: decisions.decide('padCrf', seen) === 'on',
  };
}
