import type { Translation } from '../../errors.ts';
import type { modelWordings } from '../../model/problems.ts';

const COUNTED = {
  channels: '输入通道数',
  recurrent: '循环层数',
  dense: '全连接层数',
  tags: '标签数',
  padding: '填充长度',
  directions: '方向数',
  units: '单元数',
};

export default {
  empty: () => '文件是空的。请重新复制或下载。',
  download: ({ url, status }) =>
    `无法从 ${url} 下载模型：${status ? `服务器返回 ${status}` : '连接失败或中断'}。`,
  overLimit: () => '文件超过 1 GiB 的上限。',
  lfsPointer: () => '这是 Git LFS 指针，并非文件本身。请用“git lfs pull”获取文件。',
  webPage: () => '这是网页，并非文件本身。请通过该网页上的下载链接重新下载。',
  notSafetensors: () => '这不是 safetensors 文件。其他格式的检查点需要先导入。',
  truncated: ({ expected, actual }) =>
    `文件不完整：至少应有 ${expected} 字节，实为 ${actual} 字节。请重新复制或下载。`,
  damaged: () => '文件已损坏：内部结构不一致。请重新复制或下载。',
  checksum: () => '文件已损坏：内容与校验和不符。请重新复制或下载。',
  noDescription: () => '这个 safetensors 文件不含专名的模型描述。请连同词表和标签一起导入。',
  newerVersion: ({ version, known }) =>
    `模型文件是第 ${version} 版，当前只能读到第 ${known} 版。请更新专名。`,
  unknownFeature: ({ key }) => `当前版本不支持“${key}”。`,
  badDescription: ({ key }) => `无法读取模型描述${key ? `：“${key}”缺失或有误` : ''}。`,
  count: ({ what, count, most }) => `${COUNTED[what]}应在 1 到 ${most} 之间，实为 ${count}。`,
  repeatedTag: ({ tag }) => `标签“${tag}”重复出现。`,
  missingTensor: ({ name }) => `缺少张量“${name}”。`,
  strayTensor: ({ name }) => `张量“${name}”不属于所描述的模型。`,
  emptyTensor: ({ name }) => `张量“${name}”是空的。`,
  tensorType: ({ name, dtype }) => `张量“${name}”的类型不能是 ${dtype}。`,
  tensorShape: ({ name, expected, shape }) =>
    `张量“${name}”的形状应为 [${expected.join(', ')}]，实为 [${shape.join(', ')}]。`,
  tensorValue: ({ name, value, index }) =>
    `张量“${name}”的第 ${index} 项是 ${value}：文件已损坏，或训练已发散。`,
  missingRow: ({ name, rows, row, key }) => `张量“${name}”只有 ${rows} 行，但“${key}”需要第 ${row} 行。`,
} satisfies Translation<typeof modelWordings>;
