import { NameIndex, nameKey } from '../../text/names.ts';
import { toUtf16 } from '../../text/offsets.ts';
import { type Finding, isLikely, isPerson, SURE, thresholdOf } from './finding.ts';
import { plainForms } from './plain-forms.ts';

/** The commonest first. */
const SURNAMES =
  '王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石' +
  '金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严欧莫孔汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章' +
  '鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟' +
  '艾尤阳穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛' +
  '仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻位厉伊仝区郜海阚花权强帅屠豆朴盖练' +
  '廉禹井祖漆巴丰支卿国狄平计索宣晋相初门云容敬来扈晁芮都普阙浦戈伏鹿薄邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉' +
  '银亢嵇公哈湛宾戎勾茅利於呼居揭干但尉冶斯元束檀衣信展阴昝智幸奉植衡富尧闭由傅阎萧赖洪向于和时从';
const COMPOUND_SURNAMES = '欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|令狐|夏侯|司徒|端木|南宫|宇文|长孙';
/** The surnames that more often stand as a word before 某: 向某公司, 于某日. */
const WORDS_TOO =
  '向于於和时从都那应常经任但由来位原区门公国全关安解连干居支计开成平初信利方包车路明修展管查付';
const SURNAME = `(?:${COMPOUND_SURNAMES}|[${SURNAMES}])`;
const COMMONEST_SURNAMES = SURNAMES.slice(0, 100);

const CHINESE_NAME = new RegExp(`^${SURNAME}\\p{sc=Han}{1,2}$`, 'u');
/** How headings and common nouns end, and given names hardly ever do. */
const NOUN_ENDING = /[号位级额绩间别龄址式称期量门务族注名数态况型类价目话件码人者部室院局司的了是款率方]$/;
const COMMON_WORD =
  /^(陈述|任何|许可|应当|全部|支付|平均|文化|方式|成立|解除|申请|申诉|商定|包括|谢谢|计算|相关|管理|周[一二三四五六日末]$)/;

/** Whether a short text has the shape of a person's name. That alone does not make it one. */
export function looksLikeName(text: string): boolean {
  const key = nameKey(text);
  if (CHINESE_NAME.test(key)) return !NOUN_ENDING.test(key) && !COMMON_WORD.test(key);
  return (
    /^\p{Lu}\p{Ll}+(?: \p{Lu}\.?)? \p{Lu}\p{Ll}+$/u.test(text.trim()) && !/user|name|number|date/.test(key)
  );
}

export const hasCommonSurname = (text: string): boolean =>
  COMMONEST_SURNAMES.includes(nameKey(text)[0]!) && looksLikeName(text);

/** Whether a column's cells are people's names: nearly all have the shape, and most have a very common surname. */
export function areNames(cells: readonly string[]): boolean {
  const distinct = [...new Set(cells)];
  const names = distinct.filter(
    (cell) => cell.length < 8 && looksLikeName(cell) && !/[省市县区州色]$/.test(cell),
  );
  return (
    names.length >= 0.75 * distinct.length &&
    names.filter(hasCommonSurname).length >= Math.max(3, distinct.length / 2)
  );
}

const ROLE =
  '原告人?|被告人?|上诉人|申请人|执行人|第三人|被害人|证人|嫌疑人|罪犯|审判[长员]|陪审员|书记员|法官助理|检察员|代理人|辩护人|' +
  '代表人|负责人|联系人|经办人|收件人|借款人|担保人|签名|签字|姓名|患者|户名|[甲乙丙]方|承办人|联络人|制表人|书记官';
const UNIT = '[年月日时点分号岁万亿千百元块克次名个笔件部辆台张份条%]|[.,，]\\d';

/** 王某, 张某某, 刘某甲, 陈××. The number of 王某1 is read apart, since it may run into a date or a sum. */
const REDACTED = new RegExp(
  `${SURNAME}(?:某{1,3}|[×Ｘ*＊]{1,3}|[Xx]{1,3}(?![A-Za-z]))(?![些种个天])(?:[甲乙丙丁戊己庚辛](?![方醇])|(?=[\\d０-９]))?`,
  'gu',
);
const OWN_NUMBER = new RegExp(`^(?:[1-9１-９][\\d０-９]?(?![\\d０-９]|${UNIT})|[1-9](?=(?:19|20)\\d\\d年))`);
const AFTER_ROLE = new RegExp(`(?:${ROLE})[)）]?[:：\\s]{0,4}$`);
/** A name between a role and whatever ends it. In a signature its characters stand apart. */
const NAMED_ROLE = new RegExp(
  `(?:${ROLE.replace(/\p{sc=Han}(?=\p{sc=Han}|\[)(?![^[]*\])/gu, '$&[ \u3000]?')})(?:[(（][^()（）]{1,12}[)）]|[)）])?[:：\\t \u3000]{0,4}` +
    `(${SURNAME}(?:[ \u3000]{0,2}\\p{sc=Han}){1,2}?)(?=[,，。、;；(（\\s]|$|诉|辩称|诉称)`,
  'dgu',
);
/** A name set off by spaces from Latin words, or standing by a number or an address. */
const SET_APART = new RegExp(
  `(?<=[a-z] )${SURNAME}\\p{sc=Han}{1,2}(?= [a-z])|(?<!\\p{sc=Han})${SURNAME}\\p{sc=Han}{1,2}(?=[ \\t\u3000:：,，(（<]{0,2}(?:1[3-9]\\d[ -]?\\d{4}|\\d{17}|[\\w.]{1,30}@))`,
  'gu',
);
/** A surname before a title: 周总, 王队长. */
const TITLED = new RegExp(
  `[${COMMONEST_SURNAMES}](?<![${WORDS_TOO}])(?=先生|女士|小姐|老师|医生|大夫|律师|经理|老板|师傅|教授|警官|阿姨|主任|书记|[队局处科院校厂所]长|总(?![是共算会结体之部数额量计统队局线要能觉价分人面产资市股收成]))`,
  'g',
);
const HANDLE = /(?<![\w.])[@＠]([\p{L}\d_-]{2,30})(?=[\s:：)）]|$|\/\/|[@＠])/dgu;

const followsRole = (text: string, start: number): boolean =>
  AFTER_ROLE.test(plainForms(text.slice(Math.max(0, start - 10), start)));

function* findRedacted(text: string): Generator<Finding> {
  const matches = Array.from(text.matchAll(REDACTED), ({ 0: name, index: start }) => {
    const end = start + name.length;
    return { name, start, end, number: OWN_NUMBER.exec(text.slice(end, end + 8))?.[0] ?? '' };
  });
  const numbered = new Set(matches.map(({ name, number }) => name + number));
  for (const { name, start, end, number } of matches) {
    // In 王某15万元, the 1 is his if there is a 王某1 elsewhere.
    const suffix = number || (/\d/.test(text[end] ?? '') && numbered.has(name + text[end]) ? text[end]! : '');
    // 向某公司 and 高*宽 are no people, though 被告向某 is one.
    const isAmbiguous = /^.[Xx×*＊]$/.test(name) || (WORDS_TOO.includes(name[0]!) && !/某./.test(name));
    if (isAmbiguous && !suffix && !followsRole(text, start)) continue;
    yield { start, end: end + suffix.length, type: 'PER', probability: 1, source: 'rule' };
  }
}

/** People whom their surroundings give away, whatever the model makes of them. */
export function findPeople(written: string): Finding[] {
  const text = plainForms(written);
  const person = ([start, end]: [number, number], probability: number): Finding => ({
    start,
    end,
    type: 'PER',
    probability,
    source: 'rule',
  });
  return [
    ...findRedacted(text),
    ...[...text.matchAll(NAMED_ROLE)]
      .filter(({ 1: name = '' }) => looksLikeName(name) && !name.includes('某'))
      .filter(({ 0: whole, 1: name = '' }) => /[:：\s]/.test(whole) || !WORDS_TOO.includes(name[0]!))
      .map((match) => person(match.indices![1]!, /[:：\s]/.test(match[0]) ? 0.9 : 0.5)),
    ...[...text.matchAll(SET_APART)]
      .filter(([name]) => looksLikeName(name))
      .map(({ index, 0: name }) => person([index, index + name.length], 0.5)),
    ...Array.from(text.matchAll(TITLED), ({ index }) => person([index, index + 1], 0.3)),
    ...Array.from(text.matchAll(HANDLE), (match) => person(match.indices![1]!, 0.5)),
  ];
}

/** A faint guess of the model's is likely after all if it follows a role and starts with a surname. */
export function withRolesWeighed(text: string, guess: Finding): Finding {
  const { start, end } = guess;
  if (!isPerson(guess) || isLikely(guess) || !followsRole(text, start)) return guess;
  const name = text.slice(start, Math.max(end, start + 2));
  return looksLikeName(name)
    ? { ...guess, end: start + name.length, probability: thresholdOf(guess) }
    : guess;
}

/** A person is spread through one text from this probability, or from two guesses. */
const PROBABLE = 0.3;

/** The other mentions in a text of the people who are probably in it, by their whole names or their given names. */
export function findRepeats(text: string, findings: readonly Finding[]): Finding[] {
  const names = new NameIndex<{ type: string; probability: number; isSought: boolean }>();
  for (const finding of findings) {
    const { start, end, type, probability } = finding;
    const name = nameKey(text.slice(start, end));
    if (!isPerson(finding) || !isLikely(finding) || name.length < 2) continue;
    if (probability < SURE) {
      names.set(name, {
        type,
        probability,
        isSought: probability >= PROBABLE || names.get(name) !== undefined,
      });
    } else if (name.length === 3 && CHINESE_NAME.test(name) && !/某/.test(name))
      names.set(name.slice(1), { type, probability: PROBABLE, isSought: true });
  }
  if (names.size === 0) return [];
  return toUtf16(text, names.find(text)).flatMap(({ start, end, value: { isSought, ...name } }) =>
    isSought ? { start, end, ...name, source: 'elsewhere' as const } : [],
  );
}
