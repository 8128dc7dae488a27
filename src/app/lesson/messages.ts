import { defineMessages } from '../i18n/index.ts';
import type { StepName } from './steps.ts';

type Steps = Record<StepName, { title: string; text: string; task: string }>;

const ENGLISH: Steps = {
  vectors: {
    title: 'Characters become vectors',
    text: 'This sentence says that Bai Juyi visits West Lake every day. To find its names, the model gives every character a tag: B begins a name, I is inside it, E ends it, S is a name of one character, and O is outside any name.\nFirst it looks each character up in a table of learnt numbers, its vector. It does the same for each pair of characters, and for each word that is in its word list.',
    task: 'Point at different columns of the lattice, and watch the numbers at the top of “Inside the LSTM” change.',
  },
  directions: {
    title: 'Two LSTMs read the sentence',
    text: '白 alone means white; only its neighbours make it a surname.\nSo one LSTM reads from the left and another from the right. Each carries a memory, and its gates decide what to write into it, keep and reveal. The two rows of bars show what each one adds to every tag of the answer.',
    task: 'In the text, delete the three characters 居易天, which leaves 白天, “by day”. The first character is the same, but what the right adds to B-PER falls, and O wins.',
  },
  emissions: {
    title: 'Emissions score every tag',
    text: 'At each character, the two memories are turned into one score for every tag: its emission. A higher score means that the tag looks more likely here.\nOnly the differences within a column matter, and nothing yet makes neighbouring tags fit together.',
    task: 'Point at a cell. Its emission is exactly what comes from the left, plus what comes from the right, plus a constant.',
  },
  greedy: {
    title: 'The best emissions alone go wrong',
    text: 'Why not take the highest emission in each column? Because each column would choose alone.\nIn this toy, where Wang Fang joins the League, that choice (the dashed line) begins a person and carries on as an organisation. Each cross marks a step that makes no sense.',
    task: 'Raise I-PER under 芳 from 0.8 to 1.5 in the Emissions table. One cross goes, and the other stays.',
  },
  transitions: {
    title: 'Transitions make tags fit together',
    text: 'The CRF adds a second kind of score, for each tag that follows another. Here a person that carries on earns 1, and one that turns into an organisation loses 4.\nA path takes one tag for each character, and its score is the sum of all its emissions and transitions. The best path is the answer.',
    task: 'Change B-PER → I-ORG from −4 to 2 in the Transitions table. The best path now makes the mistake.',
  },
  viterbi: {
    title: 'Viterbi finds the best path',
    text: 'With 13 tags, these nine characters have over ten billion paths. Viterbi never lists them.\nIt goes column by column, and each cell keeps only its best way in, with a pointer back. At the end it follows the pointers home.',
    task: 'Press Play, and watch the scores go forward and the path come back.',
  },
  sum: {
    title: 'The sum over all paths',
    text: 'How sure is the model? That depends on the other paths. Give each a weight of e to the power of its score, and add them up: the total is Z, and a path’s probability is its share of it.\nThe forward algorithm finds log Z as Viterbi finds the best score, but it pools the ways into a cell and drops none.',
    task: 'This toy has only eight paths, all listed below. Change any score: their pooled total always equals the figure at END.',
  },
  loss: {
    title: 'The loss teaches the model',
    text: 'Training is given the right path, and lowers its loss: log Z minus that path’s score.\nThe loss is near 0 when the right path has nearly all the probability, and large when the model is confidently wrong. Every vector, gate and transition is nudged to make it smaller.',
    task: 'Click the O cell under 西, to pretend that West Lake is no name. Under the lattice, read the loss that training would charge.',
  },
};

const CHINESE: Steps = {
  vectors: {
    title: '字变成向量',
    text: '为了找出专名，模型给每个字一个标签：B 是专名的开头，I 是中间，E 是结尾，S 是单字专名，O 不是专名。\n第一步是查表：每个字对应一串学来的数，即它的向量。相邻的字对，以及词表里有的词，也各有向量。',
    task: '指向网格的不同列，看“LSTM 内部”第一行的那串数如何变化。',
  },
  directions: {
    title: '两个 LSTM 读这句话',
    text: '单看“白”只是一种颜色，是前后的字让它成了姓。\n所以一个 LSTM 从左往右读，另一个从右往左读。它们各带一份记忆，由“门”决定写入、保留和读出什么。两行柱形显示它们各为答案中的标签加了多少分。',
    task: '在文本里删掉“居易天”，剩下“白天”。第一个字没变，右侧给 B-PER 的分却降了，胜出的变成了 O。',
  },
  emissions: {
    title: '发射分：给每个标签打分',
    text: '在每个字上，两份记忆被换算成每个标签的一个分数，即发射分。分数越高，这个标签在此越像。\n有意义的只是同一列之内的差值；到这一步，还没有任何东西保证前后标签接得上。',
    task: '指向一个单元格。它的发射分恰好等于来自左侧的分，加来自右侧的分，再加一个常数。',
  },
  greedy: {
    title: '只取最高发射分会出错',
    text: '为什么不直接取每列最高的发射分？因为那样每一列都各选各的。\n在这个示例里，这样选（虚线）会以人名开头，却以机构继续。每个叉号都是一处讲不通的衔接。',
    task: '在“发射分”表里，把“芳”的 I-PER 从 0.8 调到 1.5。一个叉号消失了，另一个还在。',
  },
  transitions: {
    title: '转移分：让标签接得上',
    text: 'CRF 加入第二种分数，给“一个标签接另一个标签”打分。在这里，人名接着人名得 1 分，人名中途变成机构扣 4 分。\n一条路径给每个字取一个标签，它的得分是沿途所有发射分与转移分之和。得分最高的路径就是答案。',
    task: '在下方“转移分”表里，把 B-PER → I-ORG 从 −4 改成 2。最优路径也跟着犯错了。',
  },
  viterbi: {
    title: '维特比算法找出最优路径',
    text: '有 13 个标签，这九个字就有一百多亿条路径。\n维特比算法不必列出它们：它逐列前进，每个单元格只保留最佳来路和一个回溯指针，到终点后再顺着指针走回来。',
    task: '按“播放”，看分数向前推进，路径再回溯出来。',
  },
  sum: {
    title: '对所有路径求和',
    text: '模型有多大把握？这要看其他路径。以 e 的得分次方作为每条路径的权重，全部相加得到 Z，一条路径的概率就是它在其中的占比。\n前向算法求 log Z 的方式与维特比相同，只是汇总所有来路，一条也不丢。',
    task: '这个示例只有八条路径，都列在下方。随意修改分数：它们汇总的结果始终等于 END 处的数。',
  },
  loss: {
    title: '损失：模型如何学习',
    text: '训练时给定正确路径，并设法降低它的损失，即 log Z 减去该路径的得分。\n正确路径几乎占全部概率时，损失接近 0；模型自信地出错时，损失就很大。每个向量、门和转移分都会被微调，使损失变小。',
    task: '单击“西”下方的 O，假装西湖不是专名，再看网格下方训练会为此计入多少损失。',
  },
};

export const useLessonWording = defineMessages({
  en: {
    title: 'Lesson',
    progress: (step: number, count: number) => `How it works: step ${step} of ${count}`,
    try: 'Try it.',
    back: 'Back',
    next: 'Next',
    finish: 'Finish',
    leave: 'Leave the lesson',
    steps: ENGLISH,
  },
  zh: {
    title: '课程',
    progress: (step, count) => `工作原理：第 ${step} 步，共 ${count} 步`,
    try: '试一试：',
    back: '上一节',
    next: '下一节',
    finish: '完成',
    leave: '退出课程',
    steps: CHINESE,
  },
});
