import { pick } from 'es-toolkit';
import type { Job } from '../../core/job';
import { Refusal } from '../../core/refusal';
import { resolveSettings } from '../../core/settings';
import { gather } from '../../data/logs/builder';
import type { Log } from '../../data/logs/log';
import { countedNotes, listed } from '../../data/notes';
import { withUserVerdicts, type FoundVerdict } from './added-verdicts';
import { compareAnswers } from './concordance';
import { estimateAgreement } from './estimate';
import { findingsOf } from './findings';
import { countFlips } from './flips';
import { panelOf, type Panel } from './judges';
import { matchVerdicts, wordingsOf, type Matches } from './matches';
import type { Agreement, AgreementReport, AgreementSpec, CriterionAgreement, JudgeAgreement } from './report.meta';
import { matchesByTag } from './scopes';
import { AGREEMENT_SETTINGS } from './settings.meta';
import { arePerPrompt } from './text.meta';

/** Up to this many wordings are one rubric, whose order means something. */
const SHARED_RUBRIC = 50;
const ROWS_KEPT = 500;

interface Comparison {
  overall: Agreement;
  acrossPrompts: boolean;
  tags: AgreementReport['tags'];
  /** By wording. */
  criteria: Map<number, CriterionAgreement>;
}

async function compare(log: Log, matches: Matches, judge: string, job: Job): Promise<Comparison> {
  const pairs = compareAnswers(log, matches);
  const over = (some: Int32Array): Agreement => ({ judge, ...estimateAgreement(log, matches, pairs, some) });

  const criteria = new Map<number, CriterionAgreement>();
  const { count, first, members } = gather(matches.wording, matches.levels.length);
  for (let wording = 0, reported = 0; wording < count; wording++) {
    const some = members.subarray(first[wording], first[wording + 1]);
    if (some.length > 0) criteria.set(wording, { text: wordingsOf(log.criteria).first[wording].text, ...over(some) });
    if (first[wording] - reported > 20_000)
      await job.report({ done: (reported = first[wording]), total: matches.count });
  }

  const tags = Array.from(matchesByTag(log, matches), ([tag, { values }]) => ({ tag, ...over(values) }));
  return { overall: over(matches.answer.map((_, i) => i)), acrossPrompts: pairs.acrossPrompts, tags, criteria };
}

/** The reference against the other people if it is one of them, and otherwise the people against each other. */
async function ceilingOf(log: Log, { reference, people }: Panel, job: Job): Promise<Comparison | undefined> {
  if (people.length < 2) return undefined;
  const among = reference.every((judge) => people.includes(judge));
  const matches = matchVerdicts(log, among ? reference : people, people);
  return matches.count > 0 ? compare(log, matches, 'another person', job) : undefined;
}

function notesOnUserVerdicts(given: number, found: FoundVerdict[]): string[] {
  return countedNotes([
    [found.filter((verdict) => verdict.given.seen).length, 'Your verdicts given after you had seen the judges’'],
    [given - found.length, 'Your verdicts on other data, kept but not counted here'],
  ]);
}

const disagreementsIn = ({ n, exact }: Agreement): number => Math.round(n * (1 - (exact ?? 1)));

/** Compares each judge with the reference; with `only`, just that one. */
export async function reportAgreement(
  recorded: Log,
  spec: AgreementSpec,
  job: Job,
  only?: number,
): Promise<AgreementReport> {
  if (recorded.verdicts.count === 0)
    throw new Refusal(`${recorded.title} holds no verdicts, so it has no judge to measure.`);
  const { formula } = resolveSettings(AGREEMENT_SETTINGS, pick(spec.settings, Object.keys(AGREEMENT_SETTINGS)));
  const { log, userJudge, found } = withUserVerdicts(recorded, spec.own);
  const panel = panelOf(log, spec, userJudge);
  const { roster, reference, referenceName } = panel;
  // A few verdicts on the hardest cases are no ceiling.
  const contested = found.filter(({ given }) => given.contested).length;
  const ceiling = await ceilingOf(
    log,
    { ...panel, people: panel.people.filter((one) => contested === 0 || one !== userJudge) },
    job,
  );

  const [judges, tags, criteria]: [JudgeAgreement[], AgreementReport['tags'][], CriterionAgreement[][]] = [[], [], []];
  const apart: string[] = [];
  for (const judge of panel.compared.filter((one) => one === (only ?? one))) {
    const matches = matchVerdicts(log, reference, [judge]);
    if (matches.count === 0) {
      apart.push(roster[judge].name);
      continue;
    }
    const { overall, acrossPrompts, ...parts } = await compare(log, matches, roster[judge].name, job);
    const flips = countFlips(log, matches, reference, judge, formula);
    judges.push({ ...overall, unmatched: matches.unmatched, acrossPrompts, flips });
    tags.push(parts.tags);
    const rows = Array.from(parts.criteria, ([wording, row]) => {
      const between = ceiling?.criteria.get(wording);
      return between ? { ...row, ceiling: pick(between, ['n', 'exact', 'kappa', 'weightedKappa']) } : row;
    });
    criteria.push(
      rows.length > SHARED_RUBRIC || arePerPrompt(rows)
        ? rows.sort((a, b) => disagreementsIn(b) - disagreementsIn(a))
        : rows,
    );
  }

  const report = {
    roster,
    reference: referenceName,
    ownName: userJudge === undefined ? undefined : roster[userJudge].name,
    overall: judges.at(0) ?? null,
    judges,
    ceiling: ceiling?.overall ?? null,
    tags: tags.flat(),
    criteria: criteria.flat(),
  };
  const notes = [
    ...(apart.length > 0 ? [`Judges with no case in common with ${referenceName}, left out: ${listed(apart)}.`] : []),
    ...notesOnUserVerdicts(spec.own?.verdicts.length ?? 0, found),
  ];
  const findings = judges.flatMap((row) =>
    findingsOf(report, row, [row.judge, referenceName].some((name) => name === report.ownName) ? contested : 0),
  );
  return { ...report, findings, notes };
}

/** What a notebook keeps: each judge's first rows. Per-prompt rubrics would give it megabytes at every verdict. */
export function abridged(report: AgreementReport): AgreementReport {
  const first = <Row extends Agreement>(rows: Row[]): Row[] =>
    report.judges.flatMap(({ judge }) => rows.filter((row) => row.judge === judge).slice(0, ROWS_KEPT));
  const [criteria, tags] = [first(report.criteria), first(report.tags)];
  return {
    ...report,
    criteria,
    tags,
    omitted: report.criteria.length - criteria.length + report.tags.length - tags.length,
  };
}
