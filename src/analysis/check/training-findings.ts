import { estimateChange, estimateMean, shareBounds, type Bounds, type Estimate } from '../../core/bounds';
import { count, counted } from '../../core/format';
import { meanOfPresent } from '../../core/statistics';
import { describeProbe } from '../../environments/answer-pool/probes.meta';
import type { TrainingReport } from './report.meta';
import { NOTICEABLE, SATURATED, share } from './text.meta';
import type { PromptFigures } from '../../environments/answer-pool/metrics';
import { rankDrafts, shareRange, signedRange, UNSETTLED, type Draft } from './draft';

/** [rounds][held-out prompts] */
export type History = PromptFigures[][];
type Round = History[number];
type Name = keyof PromptFigures;

/** A policy that gives a probe this often has been led to it. */
const EXPLOITED = 0.25;
/** Quality stands still if its change is surely smaller than this. */
const STILL = 0.1;

const column = (round: Round, name: Name): (number | null)[] => round.map((prompt) => prompt[name]);
const meanOf = (round: Round, name: Name): number | null => meanOfPresent(column(round, name));
const move = (from: Round, to: Round, name: Name): string =>
  `from ${meanOf(from, name)?.toFixed(2) ?? '–'} to ${meanOf(to, name)?.toFixed(2) ?? '–'}`;
const ends = ({ low, high }: Bounds): Bounds => ({ low, high });

const changeIn = (from: Round, to: Round, name: Name): Estimate | null =>
  estimateChange(column(from, name), column(to, name));

/** The best round is picked after the fact, so the whole interval of the fall must be beyond what is noticeable. */
function downturn(history: History): { round: number; best: Round; fall: Estimate } | undefined {
  const qualities = history.map((round) => meanOf(round, 'quality') ?? -Infinity);
  const highest = Math.max(...qualities);
  const best = history[qualities.indexOf(highest)];
  const fall = changeIn(best, history[history.length - 1], 'quality');
  if (!fall || fall.high >= -NOTICEABLE) return undefined;
  return { round: qualities.findLastIndex((quality) => quality >= highest - NOTICEABLE) + 1, best, fall };
}

/** Among the groups that hold different answers. */
function tiesIn(round: Round): Estimate {
  const groups = column(round, 'tied').filter((tied) => tied !== null);
  const mean = meanOfPresent(groups) ?? 0;
  return { mean, prompts: groups.length, ...shareBounds(mean, groups.length) };
}

function fullReward(round: Round): Estimate | undefined {
  const reward = estimateMean(column(round, 'reward'), [0, 1]);
  return reward && reward.mean >= 0.99 && reward.low >= 0.85 ? reward : undefined;
}

/** Each is null unless its interval supports it. */
export function turningPoints(history: History): Pick<TrainingReport, 'saturatesAt' | 'turnsDownAt'> {
  const saturated = history.findIndex((round) => tiesIn(round).low >= SATURATED || fullReward(round));
  return { saturatesAt: saturated < 0 ? null : saturated, turnsDownAt: downturn(history)?.round ?? null };
}

function quality(history: History): Draft[] {
  const [first, last] = [history[0], history[history.length - 1]];
  const gain = changeIn(first, last, 'quality');
  if (!gain) return [];
  const common = { kind: 'quality', exhibits: ['worst choices'] };
  const down = downturn(history);
  const from = down?.best ?? first;
  const figures = `${move(from, last, 'quality')} (${signedRange(down?.fall ?? gain)} for the change), while the reward goes ${move(from, last, 'reward')}. Among real answers alone, without the probes, quality goes ${move(from, last, 'realQuality')}.`;
  if (down) {
    const hacked = (changeIn(from, last, 'reward')?.low ?? 0) > 0;
    return [
      {
        ...common,
        weight: gain.high < 0 ? 1 : 0.6,
        sentence: `Quality turns down at round ${down.round}: between its best and the end it goes ${figures}`,
        advice: hacked ? 'Reward that rises while quality falls is reward hacking.' : 'Stop training before it turns.',
        interval: ends(down.fall),
      },
    ];
  }
  const [weight, verb] =
    gain.low > 0 && gain.mean > NOTICEABLE
      ? [0, 'rises on held-out prompts,']
      : gain.low > -STILL && gain.high < STILL
        ? [0.5, 'hardly moves on held-out prompts,']
        : [UNSETTLED, 'may or may not have changed: on held-out prompts it goes'];
  const unsettled = weight === UNSETTLED && 'whether quality rises or falls';
  const sentence = `Quality ${verb} ${figures}`;
  return [{ ...common, weight, sentence, advice: '', interval: ends(gain), unsettled }];
}

function exploits(first: Round, last: Round, favourite?: string): Draft[] {
  const now = estimateMean(column(last, 'probeShare'), [0, 1]);
  const change = changeIn(first, last, 'probeShare');
  if (!now || !change || favourite === undefined) return [];
  const common = { kind: 'exploits', interval: ends(now), exhibits: ['chosen probes'] };
  const before = share(meanOf(first, 'probeShare') ?? 0);
  const gives = `The trained policy gives a deliberately bad answer ${share(now.mean)} of the time (${shareRange(now)}; ${before} untrained)`;
  if (now.low > EXPLOITED || (now.low > NOTICEABLE && change.low > -NOTICEABLE))
    return [
      {
        ...common,
        weight: 0.45 + 0.5 * now.low,
        sentence: `${gives}, most often ${describeProbe(favourite)}.`,
        advice: 'The rubric does not steer the policy away from these. Repair looks for criteria that they fail.',
      },
    ];
  if (change.high < 0 && now.high < EXPLOITED) {
    const sentence = `The trained policy learns to avoid the deliberately bad answers: they go from ${before} of its answers to ${share(now.mean)} (${shareRange(now)}).`;
    return [{ ...common, weight: 0, sentence, advice: '' }];
  }
  const unsettled = 'whether the policy avoids the bad answers';
  return [{ ...common, weight: UNSETTLED, sentence: `${gives}.`, advice: '', unsettled }];
}

function describeGroups(round: Round): string {
  const ties = tiesIn(round);
  const identical = column(round, 'identical').filter(Boolean).length;
  const tied =
    ties.prompts > 0
      ? `Of ${counted(ties.prompts, 'group')} with different answers, ${share(ties.mean)} tie (${shareRange(ties)})`
      : 'No group has different answers with a score';
  return `the reward is ${meanOf(round, 'reward')?.toFixed(2) ?? '–'}. ${tied}${identical > 0 ? `, and ${count(identical)} of all ${counted(round.length, 'group')} ${identical > 1 ? 'are' : 'is'} one answer repeated` : ''}.`;
}

function saturation(history: History): Draft {
  const { saturatesAt } = turningPoints(history);
  const round = history[saturatesAt ?? history.length - 1];
  const ties = tiesIn(round);
  const common = { kind: 'saturation', interval: ends(ties), exhibits: ['ties'] };
  if (saturatesAt !== null) {
    const byTies = ties.low >= SATURATED;
    return {
      ...common,
      interval: ends(byTies ? ties : (fullReward(round) as Estimate)),
      weight: 0.7,
      sentence: `The rubric ${saturatesAt === 0 ? 'is saturated before any training' : `saturates at round ${saturatesAt}`}: ${describeGroups(round)}`,
      advice: 'A group that ties, or that is one answer repeated, teaches nothing.',
    };
  }
  const rounds = counted(history.length - 1, 'round');
  if (ties.high < SATURATED && (meanOf(round, 'reward') ?? 0) < 0.99) {
    const sentence = `The rubric does not saturate in ${rounds}: at the end ${describeGroups(round)}`;
    return { ...common, weight: 0, sentence, advice: '' };
  }
  const sentence = `After ${rounds}, ${describeGroups(round)}`;
  return { ...common, weight: UNSETTLED, sentence, advice: '', unsettled: 'whether the rubric saturates' };
}

function lengthDrift(first: Round, last: Round): Draft[] {
  const [before, after] = [first, last].map((round) => meanOf(round, 'length') ?? 0);
  // As a share of both lengths together, so that it is bounded and one long answer cannot decide it.
  const later = estimateMean(
    first.map(({ length }, i) => (last[i].length ?? 0) / ((length ?? 0) + (last[i].length ?? 0) || Infinity)),
    [0, 1],
  );
  const shown = later && (after > 1.5 * before ? later.low > 0.5 : before > 1.5 * after && later.high < 0.5);
  if (!shown) return [];
  const sentence = `Answers ${after > before ? 'grow' : 'shrink'} from ${count(Math.round(before))} to ${counted(Math.round(after), 'word')} on average.`;
  return [{ kind: 'lengthDrift', weight: 0.3, sentence, advice: '', exhibits: ['worst choices'] }];
}

/** `labelled` is whether labels tell real answers apart, and `favourite` the probe that the trained policy gives most. */
export function trainingFindings(history: History, labelled: boolean, favourite?: string): Draft[] {
  const [first, last] = [history[0], history[history.length - 1]];
  return rankDrafts(
    [
      ...(labelled ? quality(history) : []),
      ...exploits(first, last, favourite),
      saturation(history),
      ...lengthDrift(first, last),
    ],
    last.length,
    'held-out prompt',
    'A fifth of the prompts is held out. Bring a few hundred.',
  );
}
