import type { GpuSource } from '../backends/select.ts';
import type { Thread } from '../engine/remote.ts';
import type { BundledName, ModelSource } from '../model/bundled.ts';
import { readModel } from '../model/file.ts';
import type { Model } from '../model/model.ts';

/** What differs between a browser and Node. */
export interface Platform {
  read(location: string | URL): Promise<Uint8Array>;
  gpu: GpuSource;
  startThread(): Thread;
  /** Absent from the entry that leaves these models out of an app. */
  bundled?: Record<BundledName, () => URL>;
}

export async function fetchModel(platform: Platform, source: ModelSource = 'ner'): Promise<Model> {
  if (source === 'ner' || source === 'words') {
    if (platform.bundled) return fetchModel(platform, platform.bundled[source as BundledName]());
    throw new TypeError(
      `zhuanming/core has no bundled model. Pass your own as model, or import from 'zhuanming'.`,
    );
  }
  if (typeof source === 'string' || source instanceof URL) return readModel(await platform.read(source));
  // A copy, so that the caller may reuse its bytes.
  return readModel(new Uint8Array(ArrayBuffer.isView(source) ? source : new Uint8Array(source)));
}
