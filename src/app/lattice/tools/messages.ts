import { defineMessages } from '../../i18n/index.ts';
import { plural } from '../../ui/index.ts';

const en = {
  sums: {
    from: 'from',
    previous: 'its score',
    start: 'start',
    transition: 'transition',
    end: 'end',
    emission: 'emission',
    hint: 'bonus',
    total: 'sum',
    share: 'share',
    winner: 'winner',
    max: 'max',
    impossible: (tags: string[], more: number) =>
      `−∞ from ${tags.join(', ')}${more > 0 ? ` and ${more} more` : ''}`,
    more: (count: number) => `and ${count} more, none higher`,
  },
  change: { ins: 'gains', del: 'loses' },
  sameSpans: 'the same spans',
  cell: {
    label: 'How this cell got its score',
    titles: {
      marginals: 'Probability: the share of all paths that pass through here',
      emissions: 'Emission: what the LSTM gives this tag here',
      viterbi: 'Viterbi: the best way into this cell',
      forward: 'Forward: all the ways into this cell, pooled',
    },
    upToHere: 'paths up to here (forward)',
    onward: '+ paths from here on (backward)',
    allPaths: (pinned: boolean): string => (pinned ? '− all paths through the pins' : '− all paths (log Z)'),
    logProbability: '= log of the probability',
    probability: 'probability',
    bonus: 'then, for this name elsewhere in the document',
    highest: (tag: string) => `the highest here, ${tag}`,
    lessPeak: (peak: string, shown: string) => `Less the column's best, ${peak}, the cell shows ${shown}.`,
    pinned: (cost: string) => `Pinned, at a cost of ${cost}.`,
    ruledOutByKnowledge: (reason: string) => `Ruled out. ${reason}`,
    keptWhole: 'Ruled out, since a number or a Latin word is kept whole.',
    onBest: 'On the best path.',
    trails: (gap: string, pinned: boolean) =>
      `The best path through here trails the ${pinned ? 'pinned path' : 'best'} by ${gap}.`,
    ruledOut: 'Ruled out by the pin at this position.',
    noPath: 'No allowed path passes through here.',
    spoken: (from: string, [previous, transition, emission, total]: string[]) =>
      `Best from ${from}: ${previous}, plus transition ${transition}, plus emission ${emission}, makes ${total}.`,
    pin: 'Click, tap again or press Enter to pin this tag.',
    unpin: 'Click, tap again or press Enter to unpin it.',
  },
  loss: {
    loss: 'loss',
    logZ: 'log Z',
    emission: 'emissions',
    transition: 'transitions',
    probability: 'probability',
    unpinnedProbability: 'probability with nothing pinned',
  },
  gold: {
    title: 'Gold',
    agrees: 'The model agrees.',
    unspellable: "This model's tags cannot spell the gold spans, so there is no gold path to draw.",
  },
  pins: {
    title: 'Pinned',
    remove: (pin: string) => `Unpin ${pin}`,
    clear: 'Clear pins',
    cost: 'cost',
    costHint: 'How far the best path through the pins trails the best of all',
    conflict(from: string | undefined, to: string | undefined, between: number): string {
      const lead = from && to ? 'These pins contradict each other' : 'This pin cannot hold';
      const [a, b] = [from ?? 'the start of the sentence', to ?? 'the end of the sentence'];
      const why =
        between === 0
          ? `the step from ${a} to ${b} is forbidden`
          : `every way from ${a} to ${b} takes a forbidden step`;
      return `${lead}: ${why}.`;
    },
  },
  steps: {
    play: 'Play',
    pause: 'Pause',
    previous: 'Previous step',
    following: 'Next step',
    step: 'Step',
    first: (token: string, tag: string) =>
      `At ${token}, each tag scores its start plus its emission. ${tag} leads:`,
    next: {
      viterbi: (token: string, tag: string) =>
        `At ${token}, each tag keeps its best way in, and a pointer back along it. ${tag} leads:`,
      forward: (token: string, tag: string) => `At ${token}, each tag pools all its ways in. ${tag} leads:`,
    },
    end: {
      viterbi: "END keeps the best of the last column. That is the best path's score; now to find the path.",
      forward: 'END pools the last column. That is log Z, the log-sum-exp of every path.',
    },
    back: (from: string, token: string, tag: string) =>
      `The pointer from ${from} leads back to ${tag} at ${token}.`,
    done: (score: string) => ` The path is complete, with a score of ${score}.`,
  },
  greedy: {
    intro: 'Alone, each position would take its highest emission.',
    agrees: 'Here that gives the same tags.',
    overruled: (count: number, total: number) =>
      `The CRF overruled ${count} of ${plural(total, 'position')}:`,
    instead: (tag: string, greedy: string) => `${tag}, not ${greedy}`,
    gaveUp: (gap: string) => `emission −${gap}`,
    without: 'Without it:',
    illegal: (count: number) => `That sequence takes ${plural(count, 'illegal step')}:`,
  },
  paths: {
    label: 'Paths, best first',
    intro: (count: number, share: string, pinned: boolean) =>
      `Top ${count}${pinned ? ', given the pins' : ''}: ${share}`,
    best: 'best path',
    score: 'score',
    probability: 'prob.',
    hint: 'Each row shows where it differs from the best. Choose one to see its spans.',
  },
  transitions: {
    label: "Transition scores, from the row's tag to the column's",
    key: 'Row → column. ◤ illegal in the tag scheme.',
    illegal: ', illegal in the tag scheme',
    enforce: "Enforce the tag scheme's rules",
    rulesLabel: "The tag scheme's rules",
    rules: {
      start: 'No I at the start',
      unopened: 'No I after O or a closed span',
      otherType: 'No I after B of another type',
      unclosed: 'No span left open',
    },
    verdicts: { forbidden: 'forbidden', learned: 'learned', unlearned: 'not learned' },
    weakest: (step: string, score: string) => `The weakest case: ${step} scores ${score}.`,
  },
  lstm: {
    loading: 'Tracing the LSTM',
    layer: 'Layer',
    vector: (token: string, width: number) => `${token} enters as ${width} numbers:`,
    shares: (token: string, tag: string) => `The emission of ${tag} at ${token}`,
    left: 'from the left',
    right: 'from the right',
    bias: 'bias',
    emission: 'emission',
    barsHint: "Bars: what each side adds to the best path's tags. Point at a cell for another tag.",
    deep: "The sides are the last layer's passes; through the layer below, each knows something of the other.",
    notLinear: "This model's output layer is not linear, so its emissions cannot be split into exact shares.",
    gatesOfLayer: (layer: number) => `Gates of layer ${layer}`,
    directions: ['→', '←'],
    directionNames: ['Reading left to right', 'Reading right to left'],
    names: { input: 'input', forget: 'forget', output: 'output', reset: 'reset', update: 'update' },
    roles: { input: 'writes', forget: 'keeps', output: 'reveals', reset: 'consults', update: 'keeps' },
    gatesHint: 'Lines, each on its own scale: how far the gates are open to write, keep or reveal memory.',
    units: (token: string) => `Each unit at ${token}`,
  },
};

const zh: typeof en = {
  sums: {
    from: '来自',
    previous: '其得分',
    start: '起始',
    transition: '转移',
    end: '结束',
    emission: '发射',
    hint: '加分',
    total: '总分',
    share: '占比',
    winner: '胜出',
    max: '最大',
    impossible: (tags, more) =>
      `来自 ${tags.join('、')}${more > 0 ? ` 等 ${tags.length + more} 个标签` : ' '}的总分为 −∞`,
    more: (count) => `另有 ${count} 个，均不高于此`,
  },
  change: { ins: '多出', del: '少了' },
  sameSpans: '片段相同',
  cell: {
    label: '这个单元格的得分从何而来',
    titles: {
      marginals: '概率：经过此处的路径在所有路径中的比重',
      emissions: '发射：LSTM 在此处给这个标签的分数',
      viterbi: '维特比：到达此处的最佳来路',
      forward: '前向：到达此处的所有来路之汇总',
    },
    upToHere: '到此为止的路径（前向）',
    onward: '+ 此后的路径（后向）',
    allPaths: (pinned) => (pinned ? '− 经过固定点的所有路径' : '− 所有路径（log Z）'),
    logProbability: '= 概率的对数',
    probability: '概率',
    bonus: '另加：本文别处也有这个专名',
    highest: (tag) => `此处最高的是 ${tag}`,
    lessPeak: (peak, shown) => `减去本列最高分 ${peak}，单元格显示 ${shown}。`,
    pinned: (cost) => `已固定，代价为 ${cost}。`,
    ruledOutByKnowledge: (reason) => `已被排除：${reason}`,
    keptWhole: '已被排除：数字和拉丁字母词不切开。',
    onBest: '位于最优路径上。',
    trails: (gap, pinned) => `经过此处的最佳路径比${pinned ? '固定后的路径' : '最优路径'}低 ${gap}。`,
    ruledOut: '此位置已固定为其他标签。',
    noPath: '没有合法路径经过此处。',
    spoken: (from, [previous, transition, emission, total]) =>
      `最佳来源是 ${from}：${previous}，加转移 ${transition}，加发射 ${emission}，得 ${total}。`,
    pin: '单击、再点一次或按回车键可固定此标签。',
    unpin: '单击、再点一次或按回车键可取消固定。',
  },
  loss: {
    loss: '损失',
    logZ: 'log Z',
    emission: '发射分',
    transition: '转移分',
    probability: '概率',
    unpinnedProbability: '不固定时的概率',
  },
  gold: {
    title: '标准答案',
    agrees: '模型与之一致。',
    unspellable: '此模型的标签无法表示标准答案中的片段，因此无法画出其路径。',
  },
  pins: {
    title: '已固定',
    remove: (pin) => `取消固定 ${pin}`,
    clear: '全部取消',
    cost: '代价',
    costHint: '经过固定点的最佳路径比最优路径低多少',
    conflict(from, to, between) {
      const lead = from && to ? '这些固定点互相矛盾' : '这个固定点无法成立';
      const way = `从${from ? `“${from}”` : '句首'}到${to ? `“${to}”` : '句尾'}`;
      return `${lead}：${way}${between === 0 ? '的转移是被禁止的' : '的每条路都含有被禁止的转移'}。`;
    },
  },
  steps: {
    play: '播放',
    pause: '暂停',
    previous: '上一步',
    following: '下一步',
    step: '步骤',
    first: (token, tag) => `在“${token}”处，每个标签的得分是起始分加发射分。${tag} 领先：`,
    next: {
      viterbi: (token, tag) => `在“${token}”处，每个标签只保留最佳来路，并记下回溯指针。${tag} 领先：`,
      forward: (token, tag) => `在“${token}”处，每个标签汇总它的所有来路。${tag} 领先：`,
    },
    end: {
      viterbi: 'END 取最后一列中的最佳者，这就是最优路径的得分；接下来回溯出路径。',
      forward: 'END 汇总最后一列，得到 log Z，即所有路径得分的 log-sum-exp。',
    },
    back: (from, token, tag) => `${from} 的回溯指针指向“${token}”处的 ${tag}。`,
    done: (score) => `路径完成，得分 ${score}。`,
  },
  greedy: {
    intro: '没有 CRF 时，每个位置各取发射分最高的标签。',
    agrees: '在这句话里，结果相同。',
    overruled: (count, total) => `CRF 在 ${total} 个位置中改判了 ${count} 个：`,
    instead: (tag, greedy) => `取 ${tag} 而非 ${greedy}`,
    gaveUp: (gap) => `发射分低 ${gap}`,
    without: '去掉 CRF 后：',
    illegal: (count) => `该序列含有 ${count} 处非法转移：`,
  },
  paths: {
    label: '路径，按得分排序',
    intro: (count, share, pinned) => `${pinned ? '固定后的' : ''}前 ${count} 条，合计 ${share}`,
    best: '最优路径',
    score: '得分',
    probability: '概率',
    hint: '每行只列出与最优路径不同之处。选择一条即可查看它的片段。',
  },
  transitions: {
    label: '转移分数：从行标签到列标签',
    key: '行 → 列。◤ 表示标注体系不允许。',
    illegal: '，标注体系不允许',
    enforce: '强制遵守标注体系的规则',
    rulesLabel: '标注体系的规则',
    rules: {
      start: '句首不能是 I',
      unopened: 'O 或已结束的片段之后不能是 I',
      otherType: 'B 之后不能是其他类型的 I',
      unclosed: '片段必须收尾',
    },
    verdicts: { forbidden: '已禁止', learned: '已学会', unlearned: '未学会' },
    weakest: (step, score) => `最弱的一例：${step} 得分 ${score}。`,
  },
  lstm: {
    loading: '正在追踪 LSTM',
    layer: '层',
    vector: (token, width) => `“${token}”以 ${width} 个数的形式输入：`,
    shares: (token, tag) => `“${token}”处 ${tag} 的发射分`,
    left: '来自左侧',
    right: '来自右侧',
    bias: '偏置',
    emission: '发射分',
    barsHint: '柱形：两侧各为最优路径上的标签加了多少分。指向单元格可查看其他标签。',
    deep: '两侧指最后一层的两个方向；经由下面一层，它们也知道另一侧的一些信息。',
    notLinear: '此模型的输出层不是线性的，发射分无法精确拆分。',
    gatesOfLayer: (layer) => `第 ${layer} 层的门`,
    directions: ['→', '←'],
    directionNames: ['从左向右读', '从右向左读'],
    names: { input: '输入门', forget: '遗忘门', output: '输出门', reset: '重置门', update: '更新门' },
    roles: { input: '写入', forget: '保留', output: '读出', reset: '参考', update: '保留' },
    gatesHint: '折线（各用各的刻度）：写入、保留、读出记忆的门平均开了多大。',
    units: (token) => `“${token}”处的每个单元`,
  },
};

export const useToolWording = defineMessages({ en, zh });
