import { FEW_PROMPTS } from '../../core/bounds';
import { counted, opening, percent } from '../../core/format';
import type { AgreementReport, Finding, JudgeAgreement, MeasureName } from './report.meta';
import { showEstimate, showMeasure } from './text.meta';

type Report = Pick<AgreementReport, 'reference' | 'ceiling' | 'roster' | 'tags' | 'criteria'>;
type Found = [Finding['level'], string] | undefined;

// A level is given only to a figure whose whole interval lies past its mark.
const KAPPA = { slight: 0.2, poor: 0.4, strong: 0.6 };
const GOOD_WITHIN_CRITERION = 0.7;
const MANY_FLIPS = 0.1;
const MANY_FAILURES = 0.05;

/** On a scale of several levels a near miss is no miss. With none, only the correlation is left. */
function mainMeasure({ confusion }: JudgeAgreement): { name: MeasureName; word: string } {
  if (confusion.length === 0) return { name: 'pearson', word: 'correlation' };
  const graded = confusion.some(({ levels }) => levels.length > 2);
  return graded ? { name: 'weightedKappa', word: 'weighted kappa' } : { name: 'kappa', word: 'kappa' };
}

function agreement({ reference }: Report, row: JudgeAgreement): Found {
  if (row.n === 0) return undefined;
  const { name, word } = mainMeasure(row);
  const verb = row.exact === null ? 'is compared' : 'agrees';
  const share = row.exact === null ? '' : `${percent(row.exact, 0)} of `;
  const same = `“${row.judge}” ${verb} with “${reference}” on ${share}${counted(row.n, 'verdict')}.`;
  if (!row.intervals[name])
    return [
      'note',
      `${same} There are too few prompts, or too few differing verdicts, to say how much of that is chance.`,
    ];
  const { low, high } = row.intervals[name];
  const figure = `${same} Their ${word} is ${showMeasure(row, name)}`;
  if (low > KAPPA.strong) return ['fine', `${figure}, which is strong.`];
  if (high >= KAPPA.strong)
    return [
      'note',
      `${figure}: ${low > 0 ? 'better than chance, but ' : ''}more prompts are needed to say whether it is strong.`,
    ];
  const level = high < KAPPA.poor ? 'serious' : 'warning';
  if (low <= 0) return [level, `${figure}, which ${high < 0 ? 'is worse than' : 'cannot be told from'} chance.`];
  return [
    level,
    `${figure}, which is ${high < KAPPA.slight ? 'barely better than chance' : 'better than chance, but not strong'}.`,
  ];
}

function withinCriterion({ reference }: Report, row: JudgeAgreement): Found {
  if (!row.intervals.withinCriterion || row.withinCriterionByLength === null) return undefined;
  const { low, high } = row.intervals.withinCriterion;
  // Where shorter answers do better, length tells as much.
  const byLength = Math.max(row.withinCriterionByLength, 1 - row.withinCriterionByLength);
  const figure = `When “${reference}” rates two answers differently on a criterion, “${row.judge}” puts them in the same order ${showMeasure(row, 'withinCriterion')} of the time`;
  const length = `Going by length alone gets ${percent(byLength, 0)}.`;
  const weak = high < GOOD_WITHIN_CRITERION;
  if (low <= 0.5) return [weak ? 'serious' : 'note', `${figure}, which is not shown to beat a coin. ${length}`];
  if (low <= byLength) return [weak ? 'warning' : 'note', `${figure}, which is not shown to beat length. ${length}`];
  return [
    weak ? 'warning' : low > GOOD_WITHIN_CRITERION ? 'fine' : 'note',
    `${figure}, where a coin gets 50%. ${length}`,
  ];
}

function lengthBias({ reference }: Report, row: JudgeAgreement): Found {
  const bounds = row.intervals.lengthBias;
  if (!bounds || (bounds.low <= 0.5 && bounds.high >= 0.5)) return undefined;
  const side = bounds.low > 0.5 ? 'longer' : 'shorter';
  return [
    'warning',
    `The errors of “${row.judge}” favour ${side} answers: when it prefers one of two that “${reference}” rates equally, that is the longer one ${showMeasure(row, 'lengthBias')} of the time.`,
  ];
}

function flips({ reference }: Report, { judge, flips: found }: JudgeAgreement): Found {
  if (!found) return undefined;
  const { low, high } = found.interval ?? { low: 0, high: 1 };
  const erased = found.erased > 0 ? ` Another ${percent(found.erased, 0)} get an advantage of zero.` : '';
  return [
    low > MANY_FLIPS ? 'warning' : high + found.erased < MANY_FLIPS ? 'fine' : 'note',
    `With “${judge}” in place of “${reference}”, ${showEstimate(found.flipped, found.interval, true)} of ${counted(found.answers, 'answer')} get an advantage of the opposite sign.${erased}`,
  ];
}

function ceiling({ ceiling: people, roster }: Report, row: JudgeAgreement): Found {
  const { name, word } = mainMeasure(row);
  if (!people || people[name] === null || roster.some((one) => one.person && one.name === row.judge)) return undefined;
  const below = (row.intervals[name]?.high ?? 1) < (people.intervals[name]?.low ?? -1);
  const figure = `Two people reach a ${word} of ${showMeasure(people, name)} on ${counted(people.n, 'verdict')}. That is the most to expect of a judge`;
  return below
    ? ['warning', `${figure}, and “${row.judge}” is clearly below it.`]
    : ['note', `${figure}, and “${row.judge}” is not shown to be below it.`];
}

/** Named only if its whole interval is below the judge's overall one. */
function weakest({ tags, criteria }: Report, row: JudgeAgreement): Found {
  const floor = row.intervals.exact?.low ?? 0;
  const [worst] = [...tags, ...criteria]
    .filter(
      ({ judge, intervals, prompts }) =>
        judge === row.judge && prompts >= FEW_PROMPTS && (intervals.exact?.high ?? 1) < floor,
    )
    .sort((a, b) => (a.exact ?? 1) - (b.exact ?? 1));
  if (!worst) return undefined;
  const what = 'tag' in worst ? `criteria tagged “${worst.tag}”` : `“${opening(worst.text, 120)}”`;
  return ['note', `Exact agreement is lowest on ${what}, at ${showMeasure(worst, 'exact')}.`];
}

function failures(_: Report, { judge, n, failed, referenceFailed }: JudgeAgreement): Found {
  const share = failed / (n + failed + referenceFailed);
  if (share < MANY_FAILURES) return undefined;
  return [
    n === 0 ? 'serious' : 'warning',
    `${percent(share, 0)} of the verdicts of “${judge}” failed, and are left out of these figures.`,
  ];
}

/** `contested` counts the verdicts here that a person gave on disagreements. Such figures are no ground for a level. */
export function findingsOf(report: Report, row: JudgeAgreement, contested: number): Finding[] {
  const { judge } = row;
  const findings = [agreement, withinCriterion, flips, lengthBias, ceiling, weakest, failures].flatMap(
    (find): Finding[] => {
      const found = find(report, row);
      return found ? [{ level: contested > 0 ? 'note' : found[0], judge, sentence: found[1] }] : [];
    },
  );
  const sentence = `You gave ${counted(contested, 'verdict')} on disagreements. Those are the hardest cases, so these figures do not hold for the whole log.`;
  return contested > 0 ? [{ level: 'warning', judge, sentence }, ...findings] : findings;
}
