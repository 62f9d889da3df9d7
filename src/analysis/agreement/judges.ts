import { range } from 'es-toolkit';
import { Refusal } from '../../core/refusal';
import type { Log } from '../../data/logs/log';
import { namesPerson } from '../../data/logs/people';
import { listed } from '../../data/notes';
import { ALL_PEOPLE, UNNAMED_JUDGE, type AgreementReport, type AgreementSpec } from './report.meta';

export const judgeNames = ({ judges }: Log): string[] => judges.map((name) => name || UNNAMED_JUDGE);

/** `wanted`, numbered if one of the log's judges has it, so that two judges are never merged. */
export function unusedName(log: Log, wanted: string): string {
  const taken = judgeNames(log);
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
  return name;
}

export function judgeNamed(log: Log, name: string): number {
  const names = judgeNames(log);
  if (!names.includes(name)) throw new Refusal(`${log.title} has no judge "${name}"; its judges are ${listed(names)}.`);
  return names.indexOf(name);
}

/** The part that each judge plays. The lists hold places among the log's judges. */
export interface Panel {
  roster: AgreementReport['roster'];
  referenceName: string;
  reference: number[];
  people: number[];
  /** Those to compare with the reference, models first. */
  compared: number[];
}

/** `userJudge` is the judge that holds the queue's verdicts. */
export function panelOf(log: Log, spec: Pick<AgreementSpec, 'reference' | 'people'>, userJudge?: number): Panel {
  const names = judgeNames(log);
  const all = range(names.length);
  const said = new Map(Object.entries(spec.people ?? {}));
  const people = all.filter((judge) => judge === userJudge || (said.get(names[judge]) ?? namesPerson(names[judge])));
  const roster = names.map((name, judge) => ({ name, verdicts: 0, failed: 0, person: people.includes(judge) }));
  log.verdicts.ruling.forEach((ruling, v) => {
    const entry = roster[log.rulings.judge[ruling]];
    entry.verdicts++;
    if (Number.isNaN(log.verdicts.value[v])) entry.failed++;
  });

  const recorded = people.filter((judge) => judge !== userJudge);
  const byDefault = (): string => {
    if (recorded.length > 0) return recorded.length > 2 && people.length < all.length ? ALL_PEOPLE : names[recorded[0]];
    return userJudge !== undefined && !overlaps(log, userJudge) ? names[userJudge] : (names[0] ?? UNNAMED_JUDGE);
  };
  const offered = recorded.length > 0 ? [...names, ALL_PEOPLE] : names;
  const referenceName = offered.find((name) => name === spec.reference) ?? byDefault();
  const reference = names.includes(referenceName) ? [names.indexOf(referenceName)] : recorded;
  const others = all.filter((judge) => !reference.includes(judge));
  const compared = others.toSorted((a, b) => Number(roster[a].person) - Number(roster[b].person));
  return { roster, referenceName, reference, people, compared };
}

/** Whether two judges other than `except` ever ruled on one criterion. */
function overlaps({ rulings, criteria }: Log, except: number): boolean {
  const first = new Int32Array(criteria.length).fill(-1);
  return rulings.judge.some((judge, ruling) => {
    if (judge === except) return false;
    const criterion = rulings.criterion[ruling];
    if (first[criterion] < 0) first[criterion] = judge;
    return first[criterion] !== judge;
  });
}
