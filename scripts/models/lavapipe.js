import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureEnvironment } from './conda.js';

/** The environment in which Dawn under Node uses Mesa's software driver, which runs a real model many times faster than Chromium's. */
export async function ensureLavapipe() {
  if (process.platform !== 'linux' || process.env.VK_ICD_FILENAMES) return {};
  const prefix = join(await ensureEnvironment('lavapipe', { conda: ['mesa-lavapipe', 'libvulkan-loader'] }), '..');
  const drivers = join(prefix, 'share', 'vulkan', 'icd.d');
  return { VK_ICD_FILENAMES: join(drivers, readdirSync(drivers)[0]), LD_LIBRARY_PATH: join(prefix, 'lib') };
}
