import type { Translation } from '../../errors.ts';
import type { TRAIN_PROBLEMS } from '../../train/problems.ts';

const WORD2VEC = '应为 UTF-8 编码的 word2vec 文本格式：每行一个词和它的各个数值，以空格分隔。';

export default {
  nothingToLearn: () => '训练文本中没有标注，无从学起。',
  emptyDev: () => '验证集中没有句子。',
  correctionsNeedModel: () => '修正并不说明其余文字，因此不能用来从头训练模型。',
  noTypesLeft: () => '标注中没有任何类型，去掉其他类型后就一个也不剩了。',
  cannotDropTypes: ({ model }) => `${model} 为每个词都标注类型，因此不能去掉其中任何一种。`,
  notLstm: ({ model, cell }) =>
    `只有 LSTM 模型可以微调，而 ${model} 含有“${cell}”层。请微调其他模型，或从头训练。`,
  allForbidden: ({ model }) => `${model} 禁止了这些标注所需的标签。`,
  tooManyTags: ({ types, tags, limit }) =>
    `标注中的 ${types} 种类型需要 ${tags} 个标签，而模型最多只能有 ${limit} 个。请合并一些类型。`,
  outOfRange: ({ option, value, min, max, whole }) =>
    `${option} 不能是 ${value}，应为 ${min} 到 ${max} 之间的${whole ? '整数' : '数'}。`,
  embeddingWidth: ({ expected, actual }) => `字向量应为 ${expected} 维，而文件中的是 ${actual} 维。`,
  vectorNotNumbers: ({ token }) => `“${token}”的向量中有非数值的内容。${WORD2VEC}`,
  vectorLength: ({ token, expected, actual }) => `“${token}”应有 ${expected} 个数值，实际有 ${actual} 个。`,
  noVectors: () => `其中没有任何单个汉字的向量。${WORD2VEC}`,
  notCheckpoint: () => '这不是训练检查点。',
  newerCheckpoint: ({ version, newest }) =>
    `检查点的版本是 ${version}，而当前程序最高只能读取版本 ${newest}。`,
  damagedCheckpoint: ({ part }) => `检查点已损坏：其中的“${part}”缺失或不可用。`,
  diverged: () => '损失发散，训练已停止。',
  spansLeftOut: ({ spans }) => `有 ${spans} 个标注因重叠或过长而未被使用。`,
  sentencesLeftOut: ({ sentences, model }) =>
    `有 ${sentences} 个句子需要 ${model} 所禁止的标签转移，未被使用。`,
  lookalike: ({ type, oldType, model, matches, spans }) =>
    `${type} 看起来就是 ${oldType}：${spans} 个这样的名称中，${model} 把 ${matches} 个识别为 ${oldType}。两者会被当作互相竞争的类型来学习。`,
  noOtherText: ({ model }) =>
    `${model} 没有可用来生成文本的二元组表，也没有未标注的文本，因此只能在已标注的句子上保持原有结果。`,
  gpuFailed: ({ cause }) => `已从上一个检查点起改用 CPU 继续。${cause}`,
} satisfies Translation<typeof TRAIN_PROBLEMS>;
