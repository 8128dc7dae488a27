/** How corpora, tools and people spell the three classic types of name. */
const SPELLINGS: [type: string, spellings: RegExp][] = [
  ['PER', /^(per|pers|person(_name)?|nr([12fgjt]|fg)?|人名|人物|姓名)$/i],
  ['LOC', /^(loc|location|place|gpe|nsf?|地名|地点)$/i],
  ['ORG', /^(org(_name)?|organi[sz]ation|company_name|nt(c[bfh]?|[hosu])?|(组织)?机构名?|组织名?)$/i],
];

/** PER for `nr` or 人名, and so on. In capitals, NR and NT are the Penn Treebank's proper nouns and times. */
export function classicType(type: string): string | undefined {
  if (/^N[RST]$/.test(type)) return undefined;
  const named = type.replace(/\.NAM$/, ''); // Weibo's corpus marks names apart from common nouns
  return SPELLINGS.find(([, spellings]) => spellings.test(named))?.[0];
}

/** The one of `types` that is this type, however it is spelled. */
export function spellingAmong(types: readonly string[], type: string): string | undefined {
  if (types.includes(type)) return type;
  const classic = classicType(type);
  if (!classic) return types.find((other) => other.toLowerCase() === type.toLowerCase());
  return types
    .filter((other) => classicType(other) === classic)
    .sort((a, b) => Number(b === classic) - Number(a === classic) || a.length - b.length)[0];
}
