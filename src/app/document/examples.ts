import type { Language } from '../i18n/index.ts';
import { addDocuments } from './store.ts';

export interface Example {
  title: Record<Language, string>;
  text: string;
}

export const EXAMPLES: Example[] = [
  // The page opens on this one. Its first sentence, "Washington was angry at the time", could mean the man or the city.
  {
    title: { en: 'A man or a city?', zh: '人还是城？' },
    text: `华盛顿当时很生气。那是1782年，一位上校写信劝他当美国的国王。
七年后，他在纽约就任总统，请杰斐逊主持国务院，汉密尔顿主持财政部。`,
  },
  {
    title: { en: 'A life', zh: '人物' },
    text: `钱学森生于上海，早年在交通大学读书。1935年他前往美国，先后就读于麻省理工学院和加州理工学院。二十年后，他与妻子蒋英经香港回到北京，在中国科学院主持力学研究。
同一时期，华罗庚和邓稼先也从海外归来。此后，邓稼先长年在青海和新疆工作。`,
  },
  {
    title: { en: 'News', zh: '新闻' },
    text: `2015年10月5日，瑞典卡罗林斯卡医学院在斯德哥尔摩宣布，中国科学家屠呦呦获得诺贝尔生理学或医学奖。与她一同获奖的，还有威廉·坎贝尔和日本学者大村智。
屠呦呦是浙江宁波人，毕业于北京医学院，长期在中国中医科学院从事研究。世界卫生组织推荐以青蒿素为基础的联合疗法，它已在非洲和东南亚广泛使用。`,
  },
  {
    title: { en: 'Ambiguous names', zh: '歧义' },
    text: `南京市长江大桥是1968年通车的。
白居易在杭州做官时，常去西湖散步。
孙中山出生的香山县，如今叫中山市；以他命名的中山大学却在广州。
华盛顿从未在华盛顿办过公。`,
  },
  {
    title: { en: 'Traditional script', zh: '繁体' },
    text: `張愛玲生於上海，曾在香港大學讀書，後來移居美國，晚年住在洛杉磯。
胡適早年留學哥倫比亞大學，回國後任教於北京大學，晚年在臺北主持中央研究院。`,
  },
  {
    title: { en: 'A chat message', zh: '聊天' },
    text: `周末去成都啦🐼 先逛杜甫草堂，再坐高铁去乐山～
晚上在四川大学旁边吃火锅，店里一直在放周杰伦的歌😂 下次想去重庆和西安！`,
  },
];

export function openExample({ text }: Example): void {
  addDocuments([{ text, transient: 'example' }]);
}
