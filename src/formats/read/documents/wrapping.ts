/** Characters of scripts that put no spaces between words. Surrogates count, as most stand for rare ideographs. */
const UNSPACED = /[\u2014\u2018-\u201d\u2026\u2e80-\u9fff\ud800-\udfff\uf900-\ufaff\uff00-\uffef]/;

/** What stands for a line break between these characters, once the lines are joined. */
export function gapBetween(before = '', after = ''): string {
  return UNSPACED.test(before) || UNSPACED.test(after) || before === '-' ? '' : ' ';
}
