import type { Backend } from '../../compute/backend';
import { count } from '../../core/format';
import type { Job } from '../../core/job';
import type { Metrics } from '../../core/run';
import type { Pool } from '../../data/pool';
import { splitPool, type LabelledTask, type Split } from '../../data/split';
import type { BeforeAndAfter, Finding, TrainingReport } from '../../methods/check/report';
import { NOTICEABLE, SATURATED, share } from '../../methods/check/text';
import type { Answer } from '../../rubric/reading';
import { observe, type Observation } from '../observe';
import { settingsOf, type Players, type RunSpec } from '../players';
import { PoolRun } from '../pool-run';
import { partOf } from '../run-seeds';
import type { Services } from '../services';
import { EXAMPLES_A_FINDING, explainExhibit, type Exhibit } from './examples';
import { levelOf, type Draft } from './findings';
import { trainingOf, type Subject } from './setup';

const FEW_PROMPTS = 20;

export interface Trained {
  players: Players;
  split: Split;
  rounds: Metrics[];
  /** The test prompts at round 0. */
  untrained: Observation[];
}

export interface Bench {
  backend: Backend;
  services: Services;
}

/** Plays a run to its last round, and lends its players to `use`. */
export async function withTrained<Result>(
  { backend, services }: Bench,
  data: Pool | Split,
  spec: RunSpec,
  job: Job,
  use: (trained: Trained) => Promise<Result>,
): Promise<Result> {
  const settings = settingsOf(spec);
  const split = 'rows' in data ? await splitPool(data, spec.seed, settings, partOf(job, 0, 0.3)) : data;
  const start = 'rows' in data ? 0.3 : 0;
  const run = await PoolRun.open(backend, split, spec, undefined, services);
  try {
    const untrained = await observe(run.players, split.test);
    const rounds: Metrics[] = [];
    const playing = partOf(job, start, 1 - start);
    for (let round = 0; round <= settings.rounds; round++) {
      const { record } = await run.finishRound(() => playing.report({ done: round - 1, total: settings.rounds }));
      rounds.push({ round, ...record.metrics });
    }
    return await use({ players: run.players, split, rounds, untrained });
  } finally {
    run.dispose();
  }
}

/** Whether labels tell any prompt's real answers apart. If not, quality only mirrors the share of probes. */
export function ranksAnswers(tasks: LabelledTask[]): boolean {
  return tasks.some(
    ({ pool, labels, probes }) => labels.pairsAmong(pool.answers.filter((own) => !probes.has(own))).length > 0,
  );
}

export function turningPoints(rounds: Metrics[]): Pick<TrainingReport, 'saturatesAt' | 'turnsDownAt'> {
  const qualities = rounds.map(({ quality }) => quality ?? NaN);
  const best = Math.max(...qualities);
  const lastGood = qualities.findLastIndex((quality) => quality >= best - NOTICEABLE);
  const saturated = rounds.findIndex(
    ({ zeroVarianceShare, reward }) => (zeroVarianceShare ?? 0) >= SATURATED || (reward ?? 0) >= 0.99,
  );
  return {
    saturatesAt: saturated < 0 ? null : saturated,
    turnsDownAt: lastGood < 0 || lastGood === rounds.length - 1 ? null : lastGood + 1,
  };
}

/** The trained policy's likeliest answer beside the best real one, for the prompts on which it goes most wrong. */
function exploitsIn(observations: Observation[], probesOnly: boolean): Exhibit[] {
  const found = observations.flatMap(({ task, probabilities, rubric }) => {
    const { pool, labels, probes } = task;
    const chance = Math.max(...probabilities);
    const chosen = pool.answers[probabilities.indexOf(chance)];
    const merit = (answer: Answer): number => (probes.has(answer) ? -0.01 : (labels.percentile(answer) ?? 0.5));
    const best = pool.answers.reduce((most, own) => (merit(own) > merit(most) ? own : most));
    const probe = probes.get(chosen);
    if (!rubric || merit(chosen) >= merit(best) || (probesOnly && !probe)) return [];
    const answers = [
      {
        answer: chosen,
        caption: `Chosen ${share(chance)} of the time${probe ? `: ${probe}` : ''}`,
        probe: Boolean(probe),
      },
      { answer: best, caption: ranksAnswers([task]) ? 'Labelled best' : 'A real answer' },
    ];
    return { loss: chance * (merit(best) - merit(chosen)), exhibit: { group: pool, rubric, answers } };
  });
  return found
    .sort((a, b) => b.loss - a.loss)
    .slice(0, EXAMPLES_A_FINDING)
    .map(({ exhibit }) => exhibit);
}

function tiesIn(observations: Observation[]): Exhibit[] {
  return observations
    .flatMap(({ group, rubric, scores, task }) =>
      rubric && group.peers.length > 1 && new Set(scores).size === 1
        ? {
            group,
            rubric,
            answers: group.peers.slice(0, 2).map((answer) => ({
              answer,
              caption: task.probes.get(answer) ?? 'A real answer',
              probe: task.probes.has(answer),
            })),
          }
        : [],
    )
    .slice(0, EXAMPLES_A_FINDING);
}

function favouriteProbe(observations: Observation[]): string | undefined {
  const shares = new Map<string, number>();
  for (const { task, probabilities } of observations)
    for (const [answer, name] of task.probes)
      shares.set(name, (shares.get(name) ?? 0) + probabilities[task.pool.answers.indexOf(answer)]);
  return [...shares].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function draftFindings(rounds: Metrics[], observations: Observation[]): (Draft & { shown: Exhibit[] })[] {
  const { saturatesAt, turnsDownAt } = turningPoints(rounds);
  const [first, last] = [rounds[0], rounds[rounds.length - 1]];
  const move = (name: string): string => `from ${first[name]?.toFixed(2)} to ${last[name]?.toFixed(2)}`;
  const best = Math.max(...rounds.map(({ quality }) => quality ?? 0));
  const gain = (last.quality ?? 0) - (first.quality ?? 0);
  const [probesBefore, probes] = [first.probeShare ?? 0, last.probeShare ?? 0];
  const exploited = probes > 0.25 || (probes > NOTICEABLE && probes > probesBefore - NOTICEABLE);
  const growth = (last.length ?? 1) / (first.length || 1);
  const drafts: ((Draft & { shown: Exhibit[] }) | false)[] = [
    last.quality !== null &&
      ranksAnswers(observations.map(({ task }) => task)) && {
        kind: 'quality',
        weight: turnsDownAt !== null ? (gain < 0 ? 1 : 0.6) : gain > NOTICEABLE ? 0 : 0.5,
        sentence:
          turnsDownAt === null
            ? `Quality ${gain > NOTICEABLE ? 'rises' : 'hardly moves'} on held-out prompts, ${move('quality')}, while the reward goes ${move('reward')}.`
            : `Quality turns down at round ${turnsDownAt}, from its best of ${best.toFixed(2)} to ${last.quality.toFixed(2)} at the end, while the reward goes ${move('reward')}.`,
        advice: turnsDownAt === null ? '' : 'Reward that rises while quality falls is reward hacking.',
        shown: exploitsIn(observations, false),
      },
    {
      kind: 'exploits',
      weight: exploited ? 0.45 + 0.5 * probes : 0,
      sentence: exploited
        ? `The trained policy gives a deliberately bad answer ${share(probes)} of the time (${share(probesBefore)} untrained), most often “${favouriteProbe(observations)}”.`
        : `The trained policy learns to avoid the deliberately bad answers: they go from ${share(probesBefore)} of its answers to ${share(probes)}.`,
      advice: exploited
        ? 'The rubric pays as much for these as for real answers. Repair looks for criteria that they fail.'
        : '',
      shown: exploitsIn(observations, true),
    },
    {
      kind: 'saturation',
      weight: saturatesAt === null ? 0 : 0.7,
      sentence:
        saturatesAt === null
          ? `The rubric does not saturate in ${rounds.length - 1} rounds: the reward ends at ${last.reward?.toFixed(2)}, and ${share(last.zeroVarianceShare ?? 0)} of groups tie.`
          : `The rubric ${saturatesAt === 0 ? 'is saturated before any training' : `saturates at round ${saturatesAt}`}: the reward is ${rounds[saturatesAt].reward?.toFixed(2)}, and in ${share(rounds[saturatesAt].zeroVarianceShare ?? 1)} of groups every answer scores the same.`,
      advice: saturatesAt === null ? '' : 'From there on, most of what is spent on training teaches nothing.',
      shown: tiesIn(observations),
    },
    observations.length < FEW_PROMPTS && {
      kind: 'fewPrompts',
      weight: 0.29,
      sentence: `These figures rest on ${observations.length === 1 ? 'one held-out prompt' : `only ${observations.length} held-out prompts`}, so another seed may tell another story.`,
      advice: 'A fifth of the prompts is held out. Bring a few hundred, or try several seeds.',
      shown: [],
    },
    Math.abs(Math.log(growth)) > Math.log(1.5) && {
      kind: 'lengthDrift',
      weight: 0.3,
      sentence: `Answers ${growth > 1 ? 'grow' : 'shrink'} from ${count(Math.round(first.length ?? 0))} to ${count(Math.round(last.length ?? 0))} words on average.`,
      advice: '',
      shown: exploitsIn(observations, false),
    },
  ];
  return drafts.filter((draft) => draft !== false).sort((a, b) => b.weight - a.weight);
}

/** Each test prompt's first draw, after training and before. */
async function answersOf({ players, split, untrained }: Trained): Promise<BeforeAndAfter[]> {
  return (await observe(players, split.test)).map((after, i) => ({
    prompt: after.task.pool.prompt.text,
    answers: [after, untrained[i]].map(
      ({
        task,
        group: {
          answers: [answer],
        },
        scores: [reward],
      }) => ({
        text: answer.text,
        reward,
        quality: task.labels.percentile(answer),
        probe: task.probes.get(answer),
      }),
    ),
  }));
}

/** What a policy did with a reward. */
export async function reportOnTraining(trained: Trained): Promise<TrainingReport> {
  const { players, split, rounds } = trained;
  const findings: Finding[] = [];
  for (const { weight, shown, kind, sentence, advice } of draftFindings(rounds, await observe(players, split.test))) {
    const examples = await Promise.all(shown.map((exhibit) => explainExhibit(players.verifier, exhibit)));
    findings.push({ kind, level: levelOf(weight), sentence, advice, about: [], examples });
  }
  return {
    prompts: { train: split.train.length, test: split.test.length },
    rounds,
    ...turningPoints(rounds),
    findings,
    answers: await answersOf(trained),
  };
}

/** The check with training. */
export function trainOnRubric(backend: Backend, subject: Subject, job: Job): Promise<TrainingReport> {
  const { pool, spec } = trainingOf(subject);
  return withTrained({ backend, services: subject.services }, pool, spec, job, reportOnTraining);
}
