import { isCommonHeading } from '../../formats/read/table/layout.ts';
import { nameKey } from '../../text/names.ts';
import type { KnownName } from '../section.ts';
import { hasCommonSurname, looksLikeName } from './people.ts';

/** What a heading, a form's label or a JSON key says of the values that go with it. */
export interface Heading {
  type: string;
  /** Whether a text can be such a value. */
  admits(value: string): boolean;
}

const PEOPLE =
  '联系|联络|负责|经办|收件|寄件|发件|收货|申请|借款|担保|收款|付款|持卡|开户|投保|被保险|受益|监护|当事|代理|代表|经手|填表|审核|审批|报销|举报|投诉|候选';
const FIVE_DIGITS = /(\d\D*){5}/;
/** As `headingKey` spells them, each with its type and what a value of it must hold. */
const HEADINGS: [type: string, heading: RegExp, value: RegExp][] = [
  ['EMAIL', /(邮箱|电子邮件|电邮|e-?mail)(地址|address)?$/, /@/],
  ['PHONE', /(电话|手机|座机|传真|联系方式|phone|mobile|^tel|^fax)(号码?|number|no\.?)?$/, FIVE_DIGITS],
  [
    'ID',
    /(身[份分]证件?|证件|护照|社保卡?|^passport)(字?号码?|编号|number|no\.?)?$|(信用代码|[工学证]号|病[案历]号|住院号|税号)$|^(id(card|number|no)(no)?|ssn)$/,
    /(\d\D*){4}/,
  ],
  [
    'CARD',
    /([账帐]号|卡号|(银行|工资|信用)卡|银行[账帐]户|^微信号?|^wechat(id)?|^qq号?码?|^iban|^(account|card)(number|no\.?))$/,
    /[\w-]{4}/,
  ],
  ['PLATE', /^(车牌|车牌号码?|号牌号码)$/, /\d/],
  ['CASE', /^(案号|案件编号)$/, /\d/],
  ['BIRTH', /(出生(日期|年月日?|时间)|生日|^birth(day|date)|^dateofbirth|^dob)$/, /\d|[年月]/],
  [
    'LOC',
    /(住址|住所地?|(家庭|通讯|联系|收货|收件|户籍|居住|详细|邮寄|^)地址|^(home|street|postal|mailing|shipping|billing)?address)$/,
    /\p{L}/u,
  ],
  [
    'PER',
    new RegExp(
      `(姓名|名字|曾用名|昵称|户名|会员名|签名|(${PEOPLE})人)$|^(客户|患者|学生|员工|家长|业主|户主|司机|买家|原告|被告|[中英]文名|姓|名)(名称?)?$|` +
        '^(full|first|last|given|family|sur|real|nick|user|customer|contact|patient|employee|student)?names?$',
    ),
    /\p{L}/u,
  ],
];
/** These may head a column of people, but may as well be what a cell says: 党员, 教师. */
const OCCUPATION = /^\p{sc=Han}{0,5}([人员者师]|经理|主任|主管|医生|护士|客服|审批|审核|制表|经办|领导)$/u;
const FORM_LABEL =
  /^(籍贯|民族|国籍|政治面貌|学历|专业|职业|职称|婚姻状况|关系|称谓|身份|邮编|邮政编码|数量|单价)$/;
const QUANTITY_HEADING =
  /[额价费量数率款元]|收入|支出|利润|成本|资产|负债|工资|时间|amount|price|total|revenue|time|date|(creat|updat)ed/;
const NO_VALUE = /^(无|暂无|未知|不详|同上|合计|总计|小计|n\/?a|null|none|total)$/;
const FIRM = /(公司|集团|银行|中心|商行|[厂店局院所校社会]|ltd\.?|inc\.?)$/;

/** Empty for a text that is too long to be a heading. */
function headingKey(cell: string): string {
  const key = cell.length > 30 ? '' : nameKey(cell).replace(/\(.*\)$|[_*:]|(?<=\D)\d$/g, '');
  return key.length > 10 && /\p{sc=Han}/u.test(key) ? '' : key;
}

export const PEOPLE_HEADING: Heading = { type: 'PER', admits: looksLikeName };

export function readHeading(cell: string): Heading | undefined {
  const key = headingKey(cell);
  const [type, , value] = HEADINGS.find(([, heading]) => heading.test(key)) ?? [];
  if (!type) return OCCUPATION.test(key) ? PEOPLE_HEADING : undefined;
  return { type, admits: (text) => value!.test(text.normalize('NFKC')) && !NO_VALUE.test(nameKey(text)) };
}

/** Whether a text is a word that heads columns or labels a form's fields, and so is no value. */
export function isHeadingWord(cell: string): boolean {
  const key = headingKey(cell);
  return (
    !/\d/.test(key) &&
    (HEADINGS.some(([, heading]) => heading.test(key)) || isCommonHeading(key) || FORM_LABEL.test(key)) &&
    !hasCommonSurname(key)
  );
}

export const isQuantity = (cell: string, heading: string): boolean =>
  /^-?\d*\.\d+$/.test(cell) || (/^-?\d+$/.test(cell) && QUANTITY_HEADING.test(headingKey(heading)));

/** The names in a cell that is masked whole. It may list several. */
export function namesIn(cell: string, type: string, isDemanded = false): KnownName[] {
  const items = cell.matchAll(
    type === 'PER' || type === 'PHONE' ? /[^\s、，,;；/](?:[^、，,;；/\n]*[^\s、，,;；/])?/g : /\S(?:.*\S)?/g,
  );
  return [...items].map(({ index, 0: name }) => {
    const isFirm = type === 'PER' && !isDemanded && name.length > 3 && FIRM.test(nameKey(name));
    return { start: index, end: index + name.length, type: isFirm ? 'ORG' : type, isDemanded };
  });
}
