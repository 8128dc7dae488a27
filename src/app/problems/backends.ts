import type { backendWordings } from '../../backends/problems.ts';
import type { Translation } from '../../errors.ts';

export default {
  unknownBackend: ({ choice, known }) => `后端应为 ${known} 之一，实为“${choice}”。`,
  noWebGpu: () => '此处无法使用 WebGPU。浏览器需要通过 HTTPS 或 localhost 访问页面。',
  noAdapter: () => 'WebGPU 在本机没有找到 GPU。',
  deviceRefused: ({ cause }) => `GPU 拒绝提供设备：${cause}`,
  deviceLost: ({ cause }) => `GPU 设备已丢失：${cause}`,
  compileFailed: ({ kernel, cause }) => `着色器 ${kernel} 编译失败：${cause}`,
  gpuOutOfMemory: ({ cause }) => `显存不足：${cause}`,
  gpuFailed: ({ cause }) => `GPU 出现故障：${cause}`,
  commandRefused: ({ cause }) => `GPU 拒绝了一条命令：${cause}`,
  tensorTooLarge: ({ mebibytes, limit }) =>
    `有一个张量为 ${mebibytes} MiB，超过 WebGPU 的上限 ${limit} MiB。`,
  tooFewThreads: ({ needed, limit }) =>
    `这个模型需要每个工作组 ${needed} 个线程，而 GPU 只允许 ${limit} 个。`,
  coupledLstm: () => 'WebGPU 不支持耦合门 LSTM。',
  untrainableCell: ({ cell }) => `只能训练 LSTM 层，而这个模型含有“${cell}”层。`,
  selfCheckFailed: ({ output }) => `GPU 未通过自检：“${output}”与 CPU 的结果不符。`,
  slowerThanCpu: ({ gpu, cpu }) =>
    `实测这块 GPU 比 CPU 慢：每秒 ${gpu.toLocaleString('zh')} 字，而 CPU 为 ${cpu.toLocaleString('zh')} 字。`,
  wasmOutOfMemory: ({ megabytes }) => `内存不足：WASM 后端处理这个模型和文本需要 ${megabytes} MB。`,
} satisfies Translation<typeof backendWordings>;
