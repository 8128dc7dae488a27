import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Where .ci/install-peers puts what it takes from conda-forge. */
export const PEERS = resolve('build/peers');

const DRIVERS = join(PEERS, 'share/vulkan/icd.d');

/** The environment of a program that is to find lavapipe, a software Vulkan driver. */
export const ON_LAVAPIPE = {
  ...process.env,
  VK_ICD_FILENAMES: join(
    DRIVERS,
    readdirSync(DRIVERS).find((name) => name.startsWith('lvp')),
  ),
  LD_LIBRARY_PATH: join(PEERS, 'loader'),
};
