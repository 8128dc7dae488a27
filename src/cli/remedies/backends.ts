import type { Wordings } from '../../errors.ts';

const useTheCpu = (): string => 'Use --backend wasm or --backend auto.';

export default {
  noWebGpu: useTheCpu,
  noAdapter: useTheCpu,
  deviceRefused: useTheCpu,
  tooFewThreads: useTheCpu,
  coupledLstm: useTheCpu,
  slowerThanCpu: (): string => 'Use --backend webgpu to stay on it.',
} satisfies Wordings;
