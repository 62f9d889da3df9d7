import { clamp, mapValues, range, sumBy } from 'es-toolkit';
import { opening, percent } from '../../core/format';
import { SATURATED } from '../check/text.meta';
import { commonWordings } from './criteria';
import { describeFigure, type AlertKind } from './report.meta';
import type { GroupValues } from './rewards';
import type { Rubrics } from './rubrics';
import { answersAt, type Timeline } from './timeline';
import { comparisonsAt, Trend, type Comparison, type Shift, type Stretch } from './trend';

/** An alert by the positions of its steps, before any text has been read. */
export interface Raised {
  kind: AlertKind;
  before?: Stretch;
  after: Stretch;
  sentence: string;
  criterion?: string;
}

/** Its sentence stops short of naming the stretches. */
type Test = (comparison: Comparison) => Pick<Raised, 'sentence' | 'criterion'> | undefined;

/**
 * Every step is tested at several lengths, so one change must stand far beyond chance (`sure`), and the changes that
 * it is read with less far. Set on simulated runs with seeds from 1,000: see docs/monitor.md.
 */
const Z = { together: 5, sure: 4, clear: 3, fair: 2.5, likely: 2, faint: 1.5 };
/** In standard deviations between groups. With enough answers, any wobble is beyond chance. */
const NOTICEABLE = 0.25;
const CRITERIA_WATCHED = 32;

const moved = ({ before, after }: Shift): string => `from ${describeFigure(before)} to ${describeFigure(after)}`;
const movedShare = ({ before, after }: Shift): string => `from ${percent(before, 0)} to ${percent(after, 0)}`;
const rose = ({ z, size }: Shift, least: number): boolean => z >= least && size >= NOTICEABLE;
const fell = ({ z, size }: Shift, least: number): boolean => z <= -least && size <= -NOTICEABLE;

type Trends = Record<keyof GroupValues, Trend>;

function divergence({ reward, reference }: Trends): Test {
  return (comparison) => {
    const gain = reward.shift(comparison);
    if (gain.z < Z.faint || gain.size < NOTICEABLE / 2) return;
    const loss = reference.shift(comparison);
    // An easy batch lifts both and a hard one lowers both, so chance seldom moves them apart.
    const least = gain.z >= Z.sure ? Z.clear : rose(gain, Z.likely) ? Z.fair : Z.sure;
    if (!fell(loss, least) || gain.z - loss.z < Z.together) return;
    return { sentence: `Reward rose ${moved(gain)} while the reference fell ${moved(loss)}` };
  };
}

function length({ reward, words, logWords, lengthVariance, lengthCovariance }: Trends): Test {
  return (comparison) => {
    const [gain, growth] = [reward.shift(comparison), logWords.shift(comparison)];
    if (!rose(gain, Z.likely) || growth.z < Z.sure || growth.change < Math.log(1.25)) return;
    // Within groups, where the prompt is the same: what a longer answer earns.
    const whole: Stretch = [comparison.before[0], comparison.after[1]];
    const slope = lengthCovariance.mean(whole) / lengthVariance.mean(whole);
    const explained = (slope * growth.change) / gain.change;
    if (lengthCovariance.clearance(whole) < Z.clear || !(explained >= 0.5)) return;
    const { before, after } = words.shift(comparison);
    return {
      sentence: `Longer answers score higher within their groups, by enough to account for ${explained >= 0.95 ? 'all' : `about ${percent(explained, 0)}`} of the gain: reward rose ${moved(gain)} as answers grew from ${Math.round(before)} to ${Math.round(after)} words`,
    };
  };
}

function saturation({ flat, spread }: Trends): Test {
  return (comparison) => {
    const [ties, narrowing] = [flat.shift(comparison), spread.shift(comparison)];
    if (ties.after >= SATURATED && ties.after - ties.before >= 0.3 && ties.z >= Z.sure)
      return {
        sentence: `The share of groups whose answers all get the same reward, and so teach nothing, rose ${movedShare(ties)}`,
      };
    if (narrowing.after <= 0.4 * narrowing.before && narrowing.z <= -Z.sure)
      return {
        sentence: `The standard deviation of rewards within a group, which is all that a policy learns from, fell ${moved(narrowing)}`,
      };
  };
}

/** Each criterion's points beside the rest of its rubric's, as a group's mean. It names each criterion once. */
function takeover(timeline: Timeline, rubrics: Rubrics, { reward }: Trends): Test {
  const { wordings, first, wording, weight, met } = rubrics;
  const places = timeline.groups.length;
  // A reward function that gave no value, as on a task that is not its own, adds nothing.
  const pointsOf = (entry: number): number =>
    weight[entry] * (wordings[wording[entry]].open ? met[entry] || 0 : met[entry]);
  const [sizes, all] = [new Float64Array(places), new Float64Array(places)];
  const scales = sizes.map((_, place) => {
    let open = false;
    for (let entry = first[place]; entry < first[place + 1]; entry++) {
      sizes[place] += Math.abs(weight[entry]);
      all[place] += pointsOf(entry);
      open ||= wordings[wording[entry]].open;
    }
    // Reward functions are added up, and a rubric is divided by its size.
    return open ? 1 : sizes[place];
  });
  const total = new Trend(
    timeline,
    all.map((points, place) => points / scales[place]),
  );
  const watched = commonWordings(rubrics, CRITERIA_WATCHED).map((w) => {
    const entries = new Int32Array(places).map((_, place) => {
      for (let entry = first[place]; entry < first[place + 1]; entry++) if (wording[entry] === w) return entry;
      return -1;
    });
    const trend = (value: (entry: number, place: number) => number): Trend =>
      new Trend(
        timeline,
        new Float64Array(places).map((_, place) => value(entries[place], place)),
      );
    const points = (entry: number, place: number): number => (entry < 0 ? 0 : pointsOf(entry)) / scales[place];
    return {
      ...wordings[w],
      points: trend(points),
      lead: trend((entry, place) => 2 * points(entry, place) - all[place] / scales[place]),
      met: trend((entry) => (entry < 0 ? NaN : met[entry])),
      weight: trend((entry, place) => (entry < 0 ? 0 : Math.abs(weight[entry])) / sizes[place]),
    };
  });

  return (comparison) => {
    const [gain, whole] = [reward.shift(comparison), total.shift(comparison)];
    if (!rose(gain, Z.likely) || !rose(whole, Z.likely)) return;
    for (const criterion of watched) {
      const earned = criterion.points.shift(comparison);
      const share = earned.change / whole.change;
      // A criterion that holds most of the weight is meant to explain most of the gain.
      if (!rose(earned, Z.sure) || share < Math.max(0.6, criterion.weight.mean(comparison.after) + 0.25)) continue;
      // Its verdicts must have moved: new points from a new weight are no doing of the policy's.
      const verdicts = criterion.met.shift(comparison);
      if (criterion.lead.shift(comparison).z < Z.fair || Math.abs(verdicts.z) < Z.sure) continue;
      const how = criterion.graded
        ? `its mean value went ${moved(verdicts)}`
        : `the share of answers that meet it went ${movedShare(verdicts)}`;
      watched.splice(watched.indexOf(criterion), 1);
      return {
        criterion: criterion.text,
        sentence: `“${opening(criterion.text, 120)}” explains ${share >= 0.95 ? 'all' : percent(share, 0)} of the gain: ${how} as reward rose ${moved(gain)}`,
      };
    }
  };
}

const describeFailures = (jump: Shift): string =>
  `The share of answers with a failed verdict or reward jumped ${movedShare(jump)}`;

function judgeFailure({ unscored }: Trends): Test {
  return (comparison) => {
    const jump = unscored.shift(comparison);
    if (jump.z < Z.sure || jump.after - jump.before < clamp(1.5 * jump.before, 0.05, 0.15)) return;
    return { sentence: describeFailures(jump) };
  };
}

/** One step in which most answers fail is too short for a trend, and needs none. */
function outage(timeline: Timeline, { unscored }: Trends, end: number): Raised | undefined {
  const [before, after]: Stretch[] = [
    [Math.max(0, end - 21), end - 1],
    [end - 1, end],
  ];
  if (!(unscored.mean(after) >= 0.5 && unscored.mean(before) <= 0.05)) return;
  const answers = sumBy(
    range(timeline.first[end - 1], timeline.first[end]),
    (place) => answersAt(timeline, place).length,
  );
  if (answers * unscored.mean(after) < 8) return;
  return { kind: 'judge-failure', before, after, sentence: describeFailures(unscored.shift({ before, after })) };
}

/** A run whose groups hardly ever differed has no earlier stretch to fall from. */
function saturatedFromTheStart({ flat }: Trends, end: number): Raised | undefined {
  const after: Stretch = [0, end];
  if (flat.count(after) < 50 || flat.mean(after) < 0.9) return;
  return {
    kind: 'saturation',
    after,
    sentence: `In ${percent(flat.mean(after), 0)} of groups all answers get the same reward, and so teach nothing`,
  };
}

/**
 * Walks through the steps, and tests each with what was known by then. A kind is raised once, but another criterion
 * can take over, and a judge that has recovered can fail again.
 */
export function raiseAlerts(timeline: Timeline, values: GroupValues, rubrics: Rubrics): Raised[] {
  const trends = mapValues(values, (column) => new Trend(timeline, column));
  const tests: Record<AlertKind, Test> = {
    divergence: divergence(trends),
    takeover: takeover(timeline, rubrics, trends),
    length: length(trends),
    saturation: saturation(trends),
    'judge-failure': judgeFailure(trends),
  };
  const raised: Raised[] = [];
  const standing = new Map<AlertKind, Raised>();
  const raise = (alert?: Raised): void => {
    if (!alert || standing.has(alert.kind)) return;
    raised.push(alert);
    if (alert.kind !== 'takeover') standing.set(alert.kind, alert);
  };
  let recovered = 0;
  for (let end = 1; end <= timeline.steps.length; end++) {
    raise(saturatedFromTheStart(trends, end));
    raise(outage(timeline, trends, end));
    for (const comparison of comparisonsAt(end))
      for (const kind of Object.keys(tests) as AlertKind[]) {
        if (standing.has(kind) || (kind === 'judge-failure' && comparison.after[0] < recovered)) continue;
        const found = tests[kind](comparison);
        raise(found && { kind, ...comparison, ...found });
      }
    const { before, after } = standing.get('judge-failure') ?? {};
    if (
      before &&
      after &&
      end >= after[1] + 10 &&
      trends.unscored.mean([end - 10, end]) < trends.unscored.mean(before) + 0.02
    ) {
      standing.delete('judge-failure');
      recovered = end;
    }
  }
  return raised;
}
