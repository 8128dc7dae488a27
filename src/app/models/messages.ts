import { defineMessages } from '../i18n/index.ts';

export const useMessages = defineMessages({
  en: {
    view: 'What to tag',
    views: { entities: 'Entities', words: 'Words', partsOfSpeech: 'Parts of speech' },
    loading: 'Loading the model',
    retry: 'Load the model again',
    model: 'Model',
    backend: 'Where it runs',
    backends: { auto: 'Automatic', webgpu: 'WebGPU', wasm: 'WASM', reference: 'Reference' },
    reasons: {
      chosen: 'You chose this backend.',
      hardware: 'This browser offers a hardware GPU.',
      'no-api': 'This browser has no WebGPU here, so the model runs on the CPU.',
      'no-adapter': 'WebGPU found no GPU, so the model runs on the CPU.',
      'software-adapter': 'The only GPU on offer is emulated in software, and the CPU is faster.',
      slower: 'The CPU measured faster than this GPU.',
      fault: 'The GPU failed, so the model runs on the CPU.',
    },
  },
  zh: {
    view: '标注内容',
    views: { entities: '实体', words: '分词', partsOfSpeech: '词性' },
    loading: '正在加载模型',
    retry: '重新加载模型',
    model: '模型',
    backend: '运行后端',
    backends: { auto: '自动', webgpu: 'WebGPU', wasm: 'WASM', reference: '参考实现' },
    reasons: {
      chosen: '这是你指定的后端。',
      hardware: '浏览器提供了硬件 GPU。',
      'no-api': '浏览器在此处不支持 WebGPU，模型改用 CPU 运行。',
      'no-adapter': 'WebGPU 没有找到 GPU，模型改用 CPU 运行。',
      'software-adapter': '只有软件模拟的 GPU 可用，CPU 更快。',
      slower: '实测 CPU 比这块 GPU 更快。',
      fault: 'GPU 出现故障，模型改用 CPU 运行。',
    },
  },
});
