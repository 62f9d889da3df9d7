import { cpus } from 'node:os';
import { ensureBrowser } from '../scripts/browser.js';
import { benchAlpaca } from './alpaca';

/** `baseline` is the path of the NumPy script. */
export async function main([baseline]: string[]): Promise<void> {
  const data = process.env.RUBRIC_LAB_DATA;
  if (!data) throw new Error('Set RUBRIC_LAB_DATA to a folder of the public data: see docs/data.md.');
  ensureBrowser();
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}\n`);
  await benchAlpaca(data, baseline);
}
