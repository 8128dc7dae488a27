import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findChromium } from '../../tooling/chromium.ts';

const ICD = 'vk_swiftshader_icd.json';
const [RTLD_LAZY, RTLD_NODELETE] = [0x1, 0x1000];

/** Points Dawn at the SwiftShader that Chromium ships, unless VK_ICD_FILENAMES already names a driver. */
export function offerSwiftShader() {
  if (process.platform !== 'linux' || process.env.VK_ICD_FILENAMES) return;
  // Debian's `chromium` on the PATH is a script, away from the browser's files.
  const folders = [dirname(realpathSync(findChromium())), '/usr/lib/chromium'];
  const folder = folders.find((folder) => existsSync(join(folder, ICD)));
  if (!folder) return;
  process.env.VK_ICD_FILENAMES = join(folder, ICD);
  try {
    // Dawn asks for the Vulkan loader by name, and finds Chromium's once it is in the process.
    process.dlopen({ exports: {} }, join(folder, 'libvulkan.so.1'), RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node complains that it is no add-on, but it stays loaded.
  }
}
