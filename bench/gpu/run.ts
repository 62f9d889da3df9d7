// Runs the GPU tests and benchmarks from dist/gpu, or from a bundle of it, and writes their table into the docs.
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { GpuCalls } from '../../src/benchmark/gpu-calls';
import { nodeGpu } from '../../src/cli/compute-host';
import { table } from '../../src/cli/output';
import { gpuRows, withReport, type GpuReport, type GpuRow } from './report';

const PAGE = 'docs/performance.md';
const FOLDER = dirname(fileURLToPath(import.meta.url));
/** From the start of this process. Whatever is still running then is stopped, and reported as out of time. */
const DEADLINE_MS = 570_000;

/** A process of its own, with an empty cache and no data but what is built in. */
function node(args: string[], mostMs = DEADLINE_MS): SpawnSyncReturns<string> {
  const cache = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  try {
    return spawnSync(process.execPath, args, {
      cwd: FOLDER,
      encoding: 'utf8',
      maxBuffer: 1e9,
      timeout: Math.max(1, Math.floor(Math.min(mostMs, DEADLINE_MS - performance.now()))),
      killSignal: 'SIGKILL',
      env: { ...process.env, XDG_CACHE_HOME: cache, CI: '', RUBRIC_LAB_DATA: '' },
    });
  } finally {
    rmSync(cache, { recursive: true });
  }
}

interface TestReport {
  numPassedTests: number;
  testResults: {
    name: string;
    message: string;
    assertionResults: { fullName: string; status: string; failureMessages: string[] }[];
  }[];
}

/** The unit tests with "WebGPU" in their names. Gives how many passed, and throws unless all did. */
function runParityTests(): number {
  const vitest = join(dirname(createRequire(import.meta.url).resolve('vitest/package.json')), 'vitest.mjs');
  const { stdout, stderr, error } = node([vitest, 'run', '--config', 'vitest.config.js', '--reporter', 'json']);
  if (!stdout.includes('"testResults"')) throw new Error(`The tests did not finish. ${error?.message ?? stderr}`);
  const { numPassedTests, testResults } = JSON.parse(stdout.slice(stdout.indexOf('{"num'))) as TestReport;
  const faults = testResults.flatMap(({ name, message, assertionResults: tests }) => [
    ...tests.filter(({ status }) => status === 'failed').map((test) => `${test.fullName}\n${test.failureMessages[0]}`),
    ...(tests.some(({ status }) => status === 'passed') ? [] : [`No test passed in ${name}. ${message}`]),
  ]);
  if (faults.length > 0) throw new Error(`GPU tests failed, so nothing was timed.\n\n${faults.join('\n\n')}`);
  return numPassedTests;
}

interface Work {
  name: string;
  args(backend: string): string[];
  /** It prints its own seconds. The others are timed as whole processes. */
  timesItself?: boolean;
  mostMs: number;
}

/** A software adapter gets just enough of each to show that it runs. */
function workFor(software: boolean): Work[] {
  const [seeds, rounds] = software ? [2, 1] : [64, 3];
  const timed = (name: string, ...args: string[]): Work => ({
    name,
    args: (backend) => ['gpu-time.js', backend, ...args],
    timesItself: true,
    mostMs: 60_000,
  });
  const [model, small] = software ? ['a tiny model', ['small']] : ['SmolLM2-135M’s shape', []];
  const settings = [`rounds=${rounds}`, ...(software ? ['steps=1'] : [])].flatMap((value) => ['--set', value]);
  return [
    ...(software ? [2] : [64, 1000]).map((count) => timed(`Alpaca, training ${count} seeds`, 'alpaca', `${count}`)),
    timed(`Sampling and training on 1,000 tokens, ${model}`, 'language', ...small),
    {
      name: `DynamicRubric on \`starter\`, ${seeds} seeds to round ${rounds}`,
      args: (backend) => [
        'main.js',
        'run',
        'dynamic-rubric',
        `--seeds=0-${seeds - 1}`,
        `--backend=${backend}`,
        ...settings,
      ],
      mostMs: 200_000,
    },
  ];
}

function measure(work: Work, backend: 'cpu' | 'webgpu'): { seconds?: number; calls?: GpuCalls } {
  const counting = backend === 'webgpu' ? ['--import', pathToFileURL(join(FOLDER, 'gpu-count.js')).href] : [];
  const started = performance.now();
  const { status, stdout, stderr, error } = node([...counting, ...work.args(backend)], work.mostMs);
  if (error && 'code' in error && error.code === 'ETIMEDOUT') return {};
  if (status !== 0) throw new Error(`${work.name} failed on ${backend}.\n${stderr}`);
  return {
    seconds: work.timesItself ? Number(stdout) : (performance.now() - started) / 1000,
    calls: backend === 'webgpu' ? (JSON.parse(/\{"dispatches.*\}/.exec(stderr)?.[0] ?? '') as GpuCalls) : undefined,
  };
}

async function main(): Promise<void> {
  const page = readFileSync(PAGE, 'utf8');
  const info = (await (await nodeGpu()).requestAdapter({ powerPreference: 'high-performance' }))?.info;
  if (!info) throw new Error('WebGPU found no graphics adapter. On Linux it needs a Vulkan driver and libvulkan.so.1.');
  const adapter = [info.device || `${info.vendor} ${info.architecture}`, info.description].filter(Boolean).join(', ');
  const software = info.isFallbackAdapter;
  console.log(`Adapter: ${adapter}.`);
  const parityTests = runParityTests();
  console.log(`All ${parityTests} GPU tests passed.\n`);

  const rows = workFor(software).map((work): GpuRow => {
    const { seconds: webgpu, calls } = measure(work, 'webgpu');
    return { work: work.name, webgpu, calls, cpu: measure(work, 'cpu').seconds };
  });
  const processor = `${cpus()[0].model.trim()} with ${availableParallelism()} cores, under Node ${process.versions.node}`;
  const report: GpuReport = { adapter, software, processor, parityTests, rows };
  console.log(`${table(gpuRows(report))}\n\nThis took ${Math.round(performance.now() / 1000)} s.`);
  if (software) return console.log(`The adapter is software, so no speed is shown, and ${PAGE} is left as it is.`);
  writeFileSync(PAGE, withReport(page, report));
  console.log(`The table is in ${PAGE}.`);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
// Dawn keeps the event loop alive.
process.stdout.write('', () => process.exit());
