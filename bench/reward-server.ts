import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { range, sum } from 'es-toolkit';
import { ensureEnvironment } from '../scripts/models/conda.js';
import { table } from '../src/cli/output';
import { byteSize, count, percent } from '../src/core/format';
import { Random } from '../src/core/random';
import { TOPICS } from '../src/data/starter/compose';
import { DEFAULT_RUBRIC } from '../src/rubric/criteria/library';
import { isMet, mockJudge, type MockJudge } from './mock-judge';

const [GROUP, WORDS] = [8, 200];
const [ANSWERS, CRITERIA, CAP] = [2000, 10, 64];
const JUDGE = { latencyMs: 200, busy: 0.02, failing: 0.01 };
const PEERS = { conda: ['python=3.11', 'pip'], pip: ['rubric==2.2.0', 'autorubric==1.6.1'] };
const TELL_USAGE =
  'data:text/javascript,process.on("message",(collect)=>{if(collect)gc();const{user,system}=process.cpuUsage();process.send({cpu:(user+system)/1e6,...process.memoryUsage()})})';

const SENTENCES = TOPICS.flatMap(({ points }) => points.flat()).map((text) => ({
  text,
  words: text.split(' ').length,
}));
const pointsOf = (texts: string[]): object[] => texts.map((criterion) => ({ criterion, points: 1 }));
const freeText = (criteria: number): object[] => pointsOf(range(criteria).map((i) => `Gets point #${i} across`));
const FOUR_RULES = DEFAULT_RUBRIC.criteria.map(({ text }) => text);
const TEN_RULES = [
  ...FOUR_RULES,
  'Has fewer than 250 words',
  'Gives a reason',
  'Gives a figure',
  'Does not apologise',
  'Does not repeat itself',
  'Is not cut off',
];

/** Completions from the `first`, each of at least 200 words and like no other, in groups under prompts of their own. */
function batchOf(first: number, size: number): { prompts: string[]; completions: string[] } {
  const random = new Random(0).at(first);
  const numbers = range(first, first + size);
  const completionOf = (number: number): string => {
    const parts = [`Answer #${number}.`];
    for (let words = 2; words < WORDS;) {
      const sentence = SENTENCES[random.below(SENTENCES.length)];
      parts.push(parts.length % 5 === 0 ? '\n\n' : ' ', sentence.text);
      words += sentence.words;
    }
    return parts.join('');
  };
  const groups = numbers.map((number) => Math.floor(number / GROUP));
  return {
    prompts: groups.map((group) => `${TOPICS[group % TOPICS.length].prompt} (${group})`),
    completions: numbers.map(completionOf),
  };
}

interface Reply {
  unscored: number;
  verdicts: { met: boolean | null }[][];
}
interface Served {
  post(body: string): Promise<Reply>;
  usage(collect?: boolean): Promise<{ cpu: number } & NodeJS.MemoryUsage>;
}

async function inScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** The built command, writing its log. */
function withServer<Result>(args: string[], use: (served: Served) => Promise<Result>): Promise<Result> {
  return inScratch(async (log) => {
    const server = fork('dist/cli/main.js', ['reward-server', '--port', '0', '--log', log, '--no-monitor', ...args], {
      execArgv: ['--expose-gc', '--import', TELL_USAGE],
      silent: true,
    });
    try {
      const url = /http:\S+/.exec(String(await once(server.stdout as NodeJS.ReadableStream, 'data')))?.[0] ?? '';
      return await use({
        async post(body) {
          const response = await fetch(url, { method: 'POST', body });
          if (!response.ok) throw new Error(await response.text());
          return (await response.json()) as Reply;
        },
        usage: async (collect = false) => (server.send(collect), (await once(server, 'message'))[0]),
      });
    } finally {
      server.kill();
      await once(server, 'exit');
    }
  });
}

const judgeOptions = ({ address }: MockJudge, criteriaPerCall: number): string[] =>
  `--set verifier=server --set allowWeakJudge=on --server ${address} --model judge --concurrency ${CAP} --criteria-per-call ${criteriaPerCall} --max-calls 1e9 --max-tokens 1e12`.split(
    ' ',
  );
const load = (): string => loadavg()[0].toFixed(1);

interface Graded {
  seconds: number;
  cpu: number;
  met: (boolean | null)[][];
}

/** With names, such as "lab" or "rubric batched", only those run. */
export async function benchJudged(only: string[] = []): Promise<void> {
  const python = join(await ensureEnvironment('graders', PEERS), 'python');
  const work = { ...batchOf(0, ANSWERS), rubric: freeText(CRITERIA) };
  const ours = (judge: MockJudge, mode: string): Promise<Graded> =>
    withServer(judgeOptions(judge, mode === 'batched' ? CRITERIA : 1), async ({ post, usage }) => {
      const body = JSON.stringify({ ...work, rubrics: work.prompts.map(() => work.rubric), verdicts: true });
      const [before, started] = [await usage(), performance.now()];
      const met = (await post(body)).verdicts.map((row) => row.map((verdict) => verdict.met));
      return { met, seconds: (performance.now() - started) / 1000, cpu: (await usage()).cpu - before.cpu };
    });
  const theirs = (judge: MockJudge, mode: string, name: string): Promise<Graded> =>
    inScratch(async (folder) => {
      writeFileSync(join(folder, 'work.json'), JSON.stringify(work));
      const args = ['-I', 'bench/grader_peers.py', name, mode, judge.address, String(CAP), join(folder, 'work.json')];
      const { stdout } = await promisify(execFile)(python, args, { maxBuffer: 1e8 });
      return JSON.parse(stdout.slice(stdout.trimEnd().lastIndexOf('\n') + 1)) as Graded;
    });

  const rows = [
    [
      `${count(ANSWERS * CRITERIA)} verdicts`,
      'Verdicts/s',
      'Of the limit',
      'CPU s',
      'Calls',
      'Most open',
      'Lost or wrong',
      'Asked twice',
      'Load',
    ],
  ];
  for (const mode of ['single', 'batched'])
    for (const [name, grade] of Object.entries({ lab: ours, rubric: theirs, autorubric: theirs })) {
      if (only.length > 0 && !only.includes(name) && !only.includes(`${name} ${mode}`)) continue;
      const judge = await mockJudge(JUDGE);
      const { seconds, cpu, met } = await grade(judge, mode, name).finally(judge.close);
      const lost = sum(range(ANSWERS).map((a) => range(CRITERIA).filter((c) => met[a]?.[c] !== isMet(a, c)).length));
      const rate = (ANSWERS * CRITERIA) / seconds;
      const limit = ((CAP * 1000) / JUDGE.latencyMs) * (mode === 'batched' ? CRITERIA : 1);
      const { calls, mostOpen, askedTwice } = judge.seen;
      const counts = [calls, mostOpen, lost, askedTwice].map(count);
      rows.push([
        `${name} ${mode}`,
        count(Math.round(rate)),
        percent(rate / limit, 1),
        cpu.toFixed(1),
        ...counts,
        load(),
      ]);
    }
  console.log(table(rows));
}

export async function benchRules(): Promise<void> {
  const [size, warming, timed] = [1024, 10, 50];
  const rows = [[`${count(size * timed)} completions`, 'A second', 'A CPU second', 'Load']];
  for (const rules of [FOUR_RULES, TEN_RULES])
    await inScratch((folder) => {
      const path = join(folder, 'rubric.json');
      writeFileSync(path, JSON.stringify(pointsOf(rules)));
      const bodies = range(warming + timed).map((i) => JSON.stringify(batchOf(i * size, size)));
      return withServer([path], async ({ post, usage }) => {
        for (const body of bodies.splice(0, warming)) await post(body);
        const [before, started] = [await usage(), performance.now()];
        // Two clients, so that the server is not idle while one reads its reply.
        const client = async (): Promise<void> => {
          for (let body; (body = bodies.pop());)
            if ((await post(body)).unscored > 0) throw new Error('A reward is null.');
        };
        await Promise.all([client(), client()]);
        const spent = [(performance.now() - started) / 1000, (await usage()).cpu - before.cpu];
        rows.push([
          `${rules.length} rules`,
          ...spent.map((seconds) => count(Math.round((size * timed) / seconds))),
          load(),
        ]);
      });
    });
  console.log(table(rows));
}

/** No prompt, completion or rubric comes twice, so every cache fills. One group in 25 goes to the judge, with pausing on. */
export async function benchSoak(): Promise<void> {
  const [size, requests] = [1000, 1000];
  const judge = await mockJudge({ latencyMs: 0, busy: 0, failing: 0 });
  const rows = [['Completions', 'Heap in use', 'Resident', 'Null']];
  await withServer([...judgeOptions(judge, CRITERIA), '--pause-after', '8'], async ({ post, usage }) => {
    let unscored = 0;
    for (const i of range(requests)) {
      const [ruled, judged] = [pointsOf([...FOUR_RULES, `Has at least ${i + 25} words`]), freeText(CRITERIA)];
      const rubrics = range(size).map((place) => (place % (25 * GROUP) < GROUP ? judged : ruled));
      unscored += (await post(JSON.stringify({ ...batchOf(i * size, size), rubrics }))).unscored;
      if ((i + 1) % (requests / 10) > 0) continue;
      const { heapUsed, rss } = await usage(true);
      rows.push([count((i + 1) * size), byteSize(heapUsed), byteSize(rss), count(unscored)]);
    }
  }).finally(judge.close);
  console.log(table(rows));
}
