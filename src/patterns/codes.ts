import { type Finder, finderOf } from './compact.ts';
import { arabicDigits } from './numerals.ts';

const withoutBlanks = (text: string): string => text.replace(/\s/g, '');

// A line may be wrapped anywhere but after a whole address.
const EMAIL =
  /(?<![\w.%+-])\w[\w.%+-]{0,63}(?:\n[\w.%+-]{1,63})?\s?(?:@|[([]at[)\]]|#(?=[a-z\d]{2,20}\.c(?:om|n)\b))\s?(?:[a-z\d-]{1,63}(?:\n[a-z\d-]{0,63})?\.\s?)(?:[a-z\d-]{1,63}\.\n?(?=[a-z])){0,6}(?:c\no?m\b|co\nm\b|[a-z]{2,24})/gi;

export const findEmails = finderOf('EMAIL', EMAIL, ([email]) =>
  withoutBlanks(email)
    .toLowerCase()
    .replace(/#|[([]at[)\]]/, '@'),
);

const URL_START = '(?:(?:https?|ftp)://|www\\.)';
const URL_CHARACTER = '[\\w./:?#@!$&*+=%~-]';
/** Brackets and commas belong to an address only when more of it follows. */
const INNER_PUNCTUATION = `[,;](?!${URL_START})(?=\\w)|\\(\\w{1,64}\\)`;
/** The next line goes on with the address, unless it starts with a plain word or another address. */
const WRAP = `\\n(?!${URL_START})(?=[\\w-]{0,200}(?:[/=?&%#_]|\\.\\w)|[a-z]{0,20}\\d{1,20}[a-z\\d])`;
const URL_REST = `(?:${URL_CHARACTER}|${INNER_PUNCTUATION}|${WRAP}){0,2000}`;
/** Under a rarer top-level domain, a name is taken for a host only if a path follows. */
const DOMAIN =
  '(?:[a-z\\d-]{1,63}\\.){1,6}(?:(?:com|cn|net|org|edu|gov|io)(?:\\.(?:hk|tw))?|(?<=[a-z]\\.)[a-z]{2,4}(?=/\\w))';
/** A version, such as 1.2.3.4, starts lower. */
const IP_ADDRESS = '[1-9]\\d\\d?(?:\\.(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}(?!\\.\\d)';
const HOST = `(?<![\\w.-])(?:${DOMAIN}|${IP_ADDRESS})(?![\\w@-])`;

const urlFinder = (source: string): Finder =>
  finderOf('URL', new RegExp(`${source}(?<=[\\w/=#)-])`, 'gi'), ([url]) => withoutBlanks(url));

export const findUrls = urlFinder(`(?<!@)${URL_START}[\\w\\n]${URL_REST}`);
/** Addresses that start with neither a scheme nor www. */
export const findBareUrls = urlFinder(`${HOST}(?:[/:?]${URL_REST})?`);

const PROVINCE = '[京津沪滬渝冀豫云雲辽遼黑湘皖鲁魯新苏蘇浙赣贛鄂桂甘晋晉蒙陕陝吉闽閩贵貴粤粵青藏川宁寧琼瓊]';
const PLATE = new RegExp(
  `(${PROVINCE}[A-Z])[ \\n·•.-]?((?:[A-Z\\d×*]\\n?){3}[A-Z\\d×*](?:[挂掛学學警港澳领領]|(?:\\n?[A-Z\\d×*]){1,2}))(?![A-Z\\d])`,
  'gi',
);

/** A plate has at least two digits, or marks in their place: 新iPhone is none. */
export const findPlates = finderOf('PLATE', PLATE, ([, region, serial]) =>
  /[\d×*X].*[\d×*X]/s.test(serial!) && !/[a-z]{2}/.test(serial!)
    ? withoutBlanks(region! + serial!).toUpperCase()
    : undefined,
);

/** The kinds of case, which tell a court's number from any other document's. */
const PROCEEDING = /[民刑行执執赔賠商知破财財清协協认認司]|[初终終再申监監]字?第?$/;
// The year; the court and the kind of case; the serial number. Before 2016 the last followed 字第.
const CASE =
  /[([〔【﹝]\s?((?:19|20)\d\d|[一二][〇零一二三四五六七八九]{3})\s?[)\]〕】﹞]((?:[\p{sc=Han}\d×X*\s]|\(\p{sc=Han}{1,3}\)){1,24}?\p{sc=Han})([\d×X*\s]{1,10}(?:-\d{1,4})?)[号號](之[一二三四五六七八九十]{1,3})?/gu;

const findCourtCases = finderOf('CASE', CASE, ([, year, court, serial, part = '']) =>
  PROCEEDING.test(court!) ? withoutBlanks(`(${arabicDigits(year!)})${court}${serial}号${part}`) : undefined,
);

/** An indictment's, a penalty's or an arbitration's number has its year after the office: 京朝检刑诉〔2019〕123号. */
const findOfficeCases = finderOf(
  'CASE',
  /(?=[([〔【﹝])(?<=[刑公不][诉訴]字?|[决決鉴鑒]字|仲案?字)[([〔【﹝]((?:19|20)\d\d)[)\]〕】﹞]第?(\d{1,8})[号號]/g,
  ([, year, serial]) => `(${year})${serial}号`,
);

export const findCases: Finder = (characters) => [
  ...findCourtCases(characters),
  ...findOfficeCases(characters),
];
