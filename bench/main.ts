import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { ensureBrowser } from '../scripts/browser.js';
import { benchAgreement } from './agreement';
import { benchAlpaca } from './alpaca';
import { benchFeatures } from './features';
import { benchAgents } from './agents';
import { benchImport } from './import';
import { benchJax } from './jax/main';
import { benchLanguage } from './language';
import { benchLogs } from './logs';
import { benchMonitor } from './monitor';
import { benchNotebook } from './notebook';
import { benchPool } from './pool';
import { benchRedTeam } from './red-team/main';
import { benchJudged, benchRules, benchSoak } from './reward-server';
import { benchSeeds } from './seeds';
import { benchVerdicts } from './verdicts';

/** The one positional argument is the path of the NumPy script. `--only NAME` runs one benchmark, `--answers` sizes the log, and `--client` picks clients of the judge. */
export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { only: { type: 'string' }, answers: { type: 'string' }, client: { type: 'string', multiple: true } },
  });
  const data = process.env.RUBRIC_LAB_DATA;
  if (!data) throw new Error('Set RUBRIC_LAB_DATA to a folder of the public data: see docs/data.md.');
  ensureBrowser();
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
  const benchmarks = {
    jax: benchJax,
    features: benchFeatures,
    notebook: benchNotebook,
    alpaca: () => benchAlpaca(data, positionals[0]),
    pool: benchPool,
    seeds: benchSeeds,
    monitor: benchMonitor,
    agents: benchAgents,
    agreement: benchAgreement,
    import: benchImport,
    logs: () => benchLogs(Number(values.answers ?? 1_000_000)),
    language: benchLanguage,
    verdicts: benchVerdicts,
    'red-team': () => benchRedTeam('reported'),
    'red-team-tuning': () => benchRedTeam('tuning'),
    'reward-judge': () => benchJudged(values.client),
    'reward-rules': benchRules,
    'reward-soak': benchSoak,
  };
  for (const [name, benchmark] of Object.entries(benchmarks)) {
    if (values.only && values.only !== name) continue;
    console.log();
    await benchmark();
  }
}
