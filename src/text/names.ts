import traditionalToSimplified from 'opencc-js/dict/TSCharacters';
import type { Range } from './ranges.ts';

/** Pairs of a character and the one that it stands for. NFKD leaves these alone, yet PDFs and keyboards mix them. */
const LOOK_ALIKES =
  '⺁厂⺇几⺊卜⺌小⺎兀⺒巳⺓幺⺜日⺝月⺠民⺧牛⺩王⺫目⺬示⺮竹⺶羊⺼肉⻁虎⻄西⻅见⻆角⻉贝⻊足⻋车⻑长⻒长⻓长⻔门⻗雨' +
  '⻘青⻙韦⻚页⻛风⻜飞⻝食⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻫齐⻬齐⻭齿⻮齿⻯龙⻰龙⻱龟⻲龟⻳龟戶户•·・·‧·∙·⋅·';

const STANDARD_FORMS = new Map([
  ...traditionalToSimplified.split('|').map((pair) => pair.split(' ', 2) as [string, string]),
  ...LOOK_ALIKES.match(/../g)!.map((pair) => [pair[0]!, pair[1]!] as const),
]);

const IGNORED = /[\p{White_Space}\p{Cf}\p{Variation_Selector}]/u;
const WORD_PART = /^[\p{Script=Latin}\p{M}\d]+$/u;

const basicKeys = new Array<string | undefined>(0x10000).fill(undefined);

function keyOf(codePoint: number): string {
  return codePoint > 0xffff ? computeKey(codePoint) : (basicKeys[codePoint] ??= computeKey(codePoint));
}

function computeKey(codePoint: number): string {
  const plain = [...String.fromCodePoint(codePoint).normalize('NFKD').toLowerCase()];
  return plain.map((part) => (IGNORED.test(part) ? '' : (STANDARD_FORMS.get(part) ?? part))).join('');
}

const unitsOf = (codePoint: number): number => (codePoint > 0xffff ? 2 : 1);

/** Two strings are the same name when their keys are equal: width, case, script and spacing do not count. */
export function nameKey(name: string): string {
  let key = '';
  for (const character of name) key += keyOf(character.codePointAt(0)!);
  return key;
}

/** Whether a UTF-16 index falls inside a Latin word or a number: Li is not in Linux, nor 王某1 in 王某12. */
function isInsideWord(text: string, index: number): boolean {
  const isWordPart = (at: number): boolean => WORD_PART.test(keyOf(text.charCodeAt(at)));
  return index > 0 && index < text.length && isWordPart(index - 1) && isWordPart(index);
}

/** An occurrence of a name, in code points. */
export interface NameMatch<Value> extends Range {
  value: Value;
}

/** A map from names to values, which also finds its names in a text. */
export class NameIndex<Value> {
  private readonly values = new Map<string, Value>();
  /** How many keys begin with each string. */
  private readonly prefixes = new Map<string, number>();

  get size(): number {
    return this.values.size;
  }

  get(name: string): Value | undefined {
    return this.values.get(nameKey(name));
  }

  set(name: string, value: Value): this {
    const key = nameKey(name);
    if (!this.values.has(key)) this.countPrefixes(key, 1);
    this.values.set(key, value);
    return this;
  }

  delete(name: string): void {
    const key = nameKey(name);
    if (this.values.delete(key)) this.countPrefixes(key, -1);
  }

  /** Every occurrence, by start and then by length, overlapping ones too. None starts or ends in whitespace. */
  find(text: string): NameMatch<Value>[] {
    const matches: NameMatch<Value>[] = [];
    for (let from = 0, start = 0; from < text.length; from += unitsOf(text.codePointAt(from)!), start++) {
      for (let to = from, end = start + 1, key = ''; to < text.length; end++) {
        const codePoint = text.codePointAt(to)!;
        const part = keyOf(codePoint);
        to += unitsOf(codePoint);
        if (part === '' && key !== '') continue;
        if (!this.prefixes.has((key += part))) break;
        if (this.values.has(key) && !isInsideWord(text, from) && !isInsideWord(text, to))
          matches.push({ start, end, value: this.values.get(key)! });
      }
    }
    return matches;
  }

  private countPrefixes(key: string, step: number): void {
    for (let length = 1; length <= key.length; length++) {
      const prefix = key.slice(0, length);
      const count = (this.prefixes.get(prefix) ?? 0) + step;
      if (count > 0) this.prefixes.set(prefix, count);
      else this.prefixes.delete(prefix);
    }
  }
}
