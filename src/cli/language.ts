import { totalmem } from 'node:os';
import type { Backend } from '../compute/backend';
import { byteSize } from '../core/format';
import { createJob } from '../core/job';
import { describeLanguageCost, type LanguageCost } from '../core/language-cost';
import type { DecoderConfig } from '../data/model-files/decoder-config';
import { decoderConfigOf, planBytes, planDownload } from '../data/model-files/model-files';
import type { Pool } from '../data/pool';
import { splitPool } from '../environments/answer-pool/split';
import type { RunReport } from '../engine/run-seeds';
import type { Plan } from '../environments/environment';
import { describeHeldOut } from '../environments/generation/settings.meta';
import { choiceOf, findModel, modelHost, type ModelOptions } from './model-host';

/** Downloads nothing but the model's configuration, and refuses a run that cannot fit. */
export async function languageCost(
  backend: Backend,
  pool: Pool,
  plan: Plan,
  options: ModelOptions,
): Promise<{ cost: LanguageCost & { downloadBytes: number }; sentence: string }> {
  const { estimateLanguageCost } = await import('../environments/generation/cost');
  const [choice, job] = [choiceOf('base', options), createJob()];
  const model = await findModel(choice);
  const planned = model ? undefined : await planDownload(choice, modelHost, job.signal);
  const config = model
    ? await decoderConfigOf(model.name, model.files['config.json'])
    : (planned?.config as DecoderConfig);
  const cost = await estimateLanguageCost(backend, config, await splitPool(pool, plan, job), plan, totalmem());
  const downloadBytes = planned ? planBytes(planned) : 0;
  const download = planned ? `, after a download of ${byteSize(downloadBytes)}` : '';
  return {
    cost: { ...cost, downloadBytes },
    sentence: `Training ${(model ?? choice).name} takes ${describeLanguageCost(cost)}${download}.`,
  };
}

/** What quality means, and the first seed's first answer to each prompt that it kept, before and after. */
export function beforeAndAfter({ settings, runs: [{ records }] }: RunReport): string[] {
  if (!records) return [];
  const samples = records.map((record) => record.samples ?? []);
  const last = samples.length - 1;
  // As JSON strings, so that a model's text cannot drive the terminal.
  const line = (round: number, i: number): string =>
    `  round ${round}: ${JSON.stringify(samples[round][i].answers[0].text)}`;
  return [
    '',
    describeHeldOut(settings),
    ...samples[0].flatMap(({ prompt }, i) => ['', JSON.stringify(prompt), line(0, i), line(last, i)]),
  ];
}
