import type { Translation } from '../../errors.ts';
import type { importWordings, Unreadable, Unsupported } from '../../import/problems.ts';

const UNSUPPORTED: Record<Unsupported, string> = {
  transformer: ' BERT 或 Transformer 编码器',
  attention: '注意力层',
  layerNorm: ' LayerNorm 层',
  normalisation: '归一化层',
  convolution: '卷积层',
  highway: ' Highway 层',
  peepholes: '带对角窥孔的 LSTM',
  projection: '带投影的 LSTM',
  coupledCell: ' TensorFlow 自带的耦合门单元',
  packedWeights: ' cuDNN 打包权重',
  initialState: '非零的初始状态',
  computedWeights: '权重由计算得出的循环单元',
  otherCell: ' LSTM、GRU 以外的循环单元',
  mixedCells: '门的类型各不相同的循环层',
  branching: '不在同一堆叠中的循环层',
  onlyBackward: '只反向运行的循环层',
  sentenceOutput: '整句只有一个输出的层',
  otherInput: '字词与词边界以外的输入',
  earlyDense: '位于循环层之前的全连接层',
  earlySoftmax: '后面还有其他层的 softmax',
  strayActivation: '不紧跟全连接层的激活函数',
};

const UNREADABLE: Record<Unreadable, string> = {
  newerHdf5: '新版 HDF5 格式',
  compressedHdf5: '分块或压缩的 HDF5 数据集',
  bigEndian: '大端字节序',
  pickleBuffers: '带外 pickle 缓冲区',
  quantised: '量化张量',
  partitioned: '分片变量',
  compressedIndex: '压缩索引',
  zipEncryption: '压缩包加密',
  zipCompression: '非 deflate 压缩方式',
};

export default {
  empty: () => '文件是空的。',
  overLimit: () => '内容超过 1 GiB 的上限。',
  truncated: () => '文件不完整：内容未结束就被截断了。请重新复制或下载。',
  damaged: () => '文件已损坏：内部结构不一致。请重新复制或下载。',
  checksum: ({ name }) => `文件已损坏：“${name}”与校验和不符。请重新复制或下载。`,
  unreadable: ({ feature }) => `无法读取文件所用的${UNREADABLE[feature]}。`,
  missingFile: ({ name }) => `权重保存在 ${name} 中，但缺少该文件。`,
  shortShard: ({ name }) => `${name} 不完整，或来自另一次保存：长度小于索引中的记录。`,
  otherSave: ({ name }) => `${name} 与索引来自不同的两次保存。`,
  notText: ({ encoding }) => `既不是已知格式的检查点，也不是 ${encoding} 文本。如果是文本，请设置其编码。`,
  alreadyOurs: () => '这已经是专名的模型文件，无需导入。',
  frozenGraph: () =>
    '这是冻结的 TensorFlow 计算图，无法读取。请使用冻结前的检查点（.index 和 .data），或将其中的常量按名称存为 .npz。',
  paddleVariable: () =>
    '这是 Paddle 1 的变量文件，无法读取。请用 paddle.static.load_program_state 加载，再用 paddle.save 存为 .pdparams。',
  mxnet: () => '这是 MXNet 的参数文件，无法读取。请用 mxnet.nd.load 加载，再按名称存为 .npz。',
  deployed: ({ format }) => `这是 ${format} 模型，无法读取。请使用转换前的检查点。`,
  archive: ({ format }) => `这是 ${format} 压缩包。请先解压，或改用 zip 打包。`,

  noCheckpoint: () =>
    '缺少检查点：没有文件含有 MindSpore、TensorFlow、PyTorch、Keras、Paddle、ONNX、NumPy 或 safetensors 的权重。',
  noIndex: ({ name }) => `缺少 ${name}，它记录各张量的位置。`,
  noSuchCheckpoint: ({ name }) => `文件中没有名为“${name}”的检查点。`,
  notRecurrent: () => '其中没有循环层（LSTM 或 GRU），不是专名能运行的标注模型。',
  tooManyTensors: () => '张量过多，不像是标注模型。',
  unsupported: ({ name, feature }) => `“${name}”表明模型含有${UNSUPPORTED[feature]}，专名无法运行。`,
  unsupportedOption: ({ name, option }) => `“${name}”使用了 ${option}，专名无法运行。`,
  unknownLayer: ({ name, kind }) =>
    `无法识别“${name}”层（${kind}）。如果它不影响分数，请用 save_weights 只保存权重后再导入。`,
  shape: ({ name, expected, actual }) => `“${name}”的形状应为 ${expected}，实为 ${actual}。`,
  noPartner: ({ name, partner }) => `“${name}”缺少对应的“${partner}”。`,
  noEmbedding: ({ name, width }) =>
    `“${name}”的输入宽度为 ${width}，但没有这一宽度的嵌入表。如果嵌入表另行保存，请一并添加。`,
  noDense: ({ width }) => `找不到从循环层的 ${width} 维输出通向标签的全连接层。`,
  noCrf: () => '检查点中没有 CRF，每个字各自取分数最高的标签。如果 CRF 另行保存，请一并添加。',
  unusedTensor: ({ name, shape }) => `张量“${name}” [${shape.join(', ')}] 未被使用。`,
  transitionsByShape: ({ name }) => `仅凭形状将“${name}”视为转移矩阵。`,
  directionsByOrder: ({ first, second }) => `假定“${first}”正向运行，“${second}”反向运行。`,
  decoderLeftOut: ({ name }) => `“${name}”及其后的计算图被视为解码器，已略过。`,

  noVocabulary: ({ rows, misfit }) =>
    `缺少词表：嵌入表有 ${rows} 行${misfit ? `，与 ${misfit.name} 的 ${misfit.ids} 个编号不符` : ''}。请添加 pickle、JSON 或文本格式的词表，或添加训练语料。`,
  shortVocabulary: ({ name, ids, rows }) =>
    `${name} 只有 ${ids} 个编号，嵌入表却有 ${rows} 行，可能来自另一次训练。请添加与这些权重一同保存的词表。`,
  tokensPastRows: ({ count }) => `有 ${count} 个词条超出嵌入表的范围，按未登录字处理。`,
  noSuchTable: ({ name }) => `文件中没有名为“${name}”的表。`,
  noSuchToken: ({ example }) => `词表中没有 ${example} 之类的词条。`,
  noTags: ({ count, misfit }) =>
    `缺少标签：模型为 ${count} 个标签打分${misfit ? `，但 ${misfit.name} 列出了 ${misfit.ids} 个` : ''}。请按顺序给出标签名称，或添加含有标签的文件。`,
  repeatedTag: () => '有标签重复出现。',
  tagCount: ({ expected, actual }) => `应有 ${expected} 个标签，实为 ${actual} 个。`,
  foreignCorpus: ({ name, f1 }) =>
    `由 ${name} 重建词表和标签后，无论按哪种常见顺序，模型在该语料上的 F1 最高也只有 ${f1}。请添加与这些权重一同保存的词表和标签。`,
  activationCount: ({ expected, actual }) => `应有 ${expected} 个全连接层激活函数，实为 ${actual} 个。`,
  badSetting: ({ label, syntax, value }) => `${label.zh}：应为 ${syntax}，实为“${value}”。`,
  noLabels: () => '其中没有标注的实体。',
} satisfies Translation<typeof importWordings>;
