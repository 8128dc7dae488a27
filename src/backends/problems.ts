import { defineProblems, type Wordings } from '../errors.ts';

type Cause = { cause: string };

export const backendWordings = {
  unknownBackend: ({ choice, known }: { choice: string; known: string }) =>
    `Expected the backend ${known}; got "${choice}".`,
  noWebGpu: () =>
    'WebGPU is not available here. A browser needs HTTPS or localhost for it, and Node needs the "webgpu" package.',
  noAdapter: () => 'WebGPU found no GPU adapter on this machine.',
  deviceRefused: ({ cause }: Cause) => `The GPU refused to give a device: ${cause}`,
  deviceLost: ({ cause }: Cause) => `The GPU device was lost: ${cause}`,
  compileFailed: ({ kernel, cause }: Cause & { kernel: string }) =>
    `The ${kernel} shader failed to compile: ${cause}`,
  gpuOutOfMemory: ({ cause }: Cause) => `The GPU is out of memory: ${cause}`,
  gpuFailed: ({ cause }: Cause) => `The GPU failed: ${cause}`,
  commandRefused: ({ cause }: Cause) => `The GPU refused a command: ${cause}`,
  tensorTooLarge: ({ mebibytes, limit }: { mebibytes: number; limit: number }) =>
    `A tensor of ${mebibytes} MiB is over WebGPU's limit of ${limit} MiB.`,
  tooFewThreads: ({ needed, limit }: { needed: number; limit: number }) =>
    `This model needs workgroups of ${needed} threads, and the GPU allows ${limit}.`,
  coupledLstm: () => 'WebGPU has no kernel for the coupled-gate LSTM.',
  untrainableCell: ({ cell }: { cell: string }) =>
    `Only LSTM layers can be trained; this model has a "${cell}" layer.`,
  selfCheckFailed: ({ output }: { output: string }) =>
    `The GPU failed its self-check: it differs from the CPU in "${output}".`,
  slowerThanCpu: ({ gpu, cpu }: { gpu: number; cpu: number }) =>
    `This GPU measured slower than the CPU: ${gpu.toLocaleString('en')} characters a second against ${cpu.toLocaleString('en')}.`,
  wasmOutOfMemory: ({ megabytes }: { megabytes: number }) =>
    `Out of memory: the WASM backend needs ${megabytes} MB for this model and text.`,
} satisfies Wordings;

export const problems = defineProblems('backends', backendWordings);
