import { requestAdapter } from '../support/gpu.ts';

/** Passes every member of a WebGPU object on, but for those that `changes` replaces. */
export const altered = <T extends object>(target: T, changes: object): T =>
  new Proxy(changes, {
    get(_, name) {
      const member = name in changes ? changes[name] : target[name];
      return typeof member === 'function' && !(name in changes) ? member.bind(target) : member;
    },
  }) as T;

/** Makes any adapter pass for a hardware GPU, which `auto` takes. */
export const asHardware = (adapter: GPUAdapter) =>
  altered(adapter, { info: { description: 'Test GPU', isFallbackAdapter: false } });

/**
 * One device on which shaders can be miscompiled. It compiles each text once, however many backends are opened,
 * and `compiled` lists the shaders as they were given.
 */
export async function faultyDriver() {
  const adapter = await requestAdapter();
  const device = await adapter.requestDevice();
  const pipelines = new Map<string, Promise<GPUComputePipeline>>();
  const compiled = new Map<string, string>();
  const adapterWith = (miscompile = (code: string) => code) => {
    const changes = {
      destroy() {},
      createShaderModule: (descriptor) => descriptor,
      createComputePipelineAsync({ label, compute: { module } }) {
        compiled.set(module.code, label);
        const code = miscompile(module.code);
        if (!pipelines.has(code)) {
          const compute = { module: device.createShaderModule({ code }) };
          pipelines.set(code, device.createComputePipelineAsync({ layout: 'auto', compute }));
        }
        return pipelines.get(code);
      },
    };
    return altered(adapter, { requestDevice: async () => altered(device, changes) });
  };
  return { adapterWith, compiled, dispose: () => device.destroy() };
}
