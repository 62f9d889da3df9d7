import type { Page } from '@playwright/test';
import { range } from 'es-toolkit';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../src/cli/output';
import { loadPool } from '../src/cli/pools';
import { byteSize, count, percent } from '../src/core/format';
import { toJsonLines } from '../src/core/json';
import { inPage, watchMemory } from './harness';
import { releasedCli } from './released';

const ANSWERS_A_PROMPT = 8;
const CRITERIA = [
  'Is under 300 words',
  'Uses a list or headings',
  'Does not apologise',
  'Gives a reason',
  'Does not repeat itself',
];

interface Figures {
  importSeconds: number;
  /** From the file to the findings, the import included. */
  totalSeconds: number;
  /** Of that, over all threads. */
  cpuSeconds?: number;
  peakBytes: number;
  longestTaskMs?: number;
}

/** AlpacaEval's answers, one a row with a score, under as many numbered copies of its prompts as it takes. */
async function writeRollouts(folder: string, sizes: number[]): Promise<string[]> {
  const { rows } = await loadPool('alpaca-eval');
  return sizes.map((size) => {
    const lines = range(size).map((i) => {
      const group = Math.floor(i / ANSWERS_A_PROMPT);
      const { prompt, responses } = rows[group % rows.length];
      const { text, quality } = responses[(i + group) % responses.length];
      return { prompt: `${group}. ${prompt}`, response: text, score: quality };
    });
    const path = join(folder, `rollouts-${size}.jsonl`);
    writeFileSync(path, toJsonLines(lines));
    return path;
  });
}

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Whole processes, at default settings. */
function onCommandLine(main: string, data: string, rubric: string): Figures {
  const timed = (...args: string[]): [seconds: number, usage: NodeJS.ResourceUsage] => {
    const started = performance.now();
    const { status, stderr } = spawnSync('node', ['--import', REPORT_USAGE, main, ...args], { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    return [
      (performance.now() - started) / 1000,
      JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage,
    ];
  };
  const [totalSeconds, { maxRSS, userCPUTime, systemCPUTime }] = timed('check', data, '--rubric', rubric);
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { importSeconds: timed('inspect', data)[0], totalSeconds, cpuSeconds, peakBytes: 1024 * maxRSS };
}

async function inThePage(page: Page, data: string, rubric: string): Promise<Figures> {
  await page.getByRole('button', { name: 'Paste your own list' }).click();
  await page.getByLabel(/^Your criteria/).fill(readFileSync(rubric, 'utf8'));
  await page.getByRole('button', { name: 'Check these criteria' }).click();
  await page.getByRole('button', { name: 'Replace the rubric' }).click();
  await page.getByText(`${CRITERIA.length} of ${CRITERIA.length} criteria`).waitFor();
  await page.getByRole('radio', { name: 'Your file' }).check();
  const longest = await page.evaluateHandle(() => {
    const seen = { ms: 0 };
    new PerformanceObserver((list) =>
      list.getEntries().forEach(({ duration }) => (seen.ms = Math.max(seen.ms, duration))),
    ).observe({ type: 'longtask' });
    return seen;
  });
  const peak = await watchMemory(page);
  const started = performance.now();
  const until = (text: RegExp): Promise<number> =>
    page
      .getByText(text)
      .waitFor()
      .then(() => (performance.now() - started) / 1000);
  await page.getByLabel('Choose a file').setInputFiles(data);
  const [importSeconds, totalSeconds] = [await until(/rows read/), await until(/prompts of rollouts-/)];
  return { importSeconds, totalSeconds, peakBytes: peak(), longestTaskMs: await longest.evaluate(({ ms }) => ms) };
}

export async function benchImport(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  const rubric = join(folder, 'rubric.txt');
  const sizes = [10_000, 100_000];
  const rows = [
    [
      `JSONL, and a check of ${CRITERIA.length} criteria`,
      'Import, s',
      'With the check, s',
      'CPU, s',
      'Peak memory',
      'Longest task, ms',
    ],
  ];
  const gains: string[] = [];
  try {
    writeFileSync(rubric, CRITERIA.join('\n'));
    for (const [i, data] of (await writeRollouts(folder, sizes)).entries()) {
      const [released, now] = [releasedCli(), 'dist/cli/main.js'].map((main) => onCommandLine(main, data, rubric));
      gains.push(
        `${count(sizes[i])} answers against 0.2.0: ${(released.totalSeconds / now.totalSeconds).toFixed(2)}× the speed, in ${percent(now.peakBytes / released.peakBytes, 0)} of the memory.`,
      );
      const all = {
        '0.2.0': released,
        'command line': now,
        page: await inPage('#/check', (page) => inThePage(page, data, rubric)),
      };
      for (const [where, { importSeconds, totalSeconds, cpuSeconds, peakBytes, longestTaskMs: ms }] of Object.entries(
        all,
      )) {
        const name = `${count(sizes[i])} answers (${byteSize(statSync(data).size)}), ${where}`;
        // A browser reports only tasks of 50 ms or more.
        rows.push([
          name,
          importSeconds.toFixed(1),
          totalSeconds.toFixed(1),
          cpuSeconds?.toFixed(1) ?? '',
          byteSize(peakBytes),
          ms === undefined ? '' : ms === 0 ? 'under 50' : ms.toFixed(0),
        ]);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.log([table(rows), '', ...gains].join('\n'));
}
