import { range, uniqBy } from 'es-toolkit';
import { bisectCenter } from 'd3-array';
import { opening } from '../../core/format';
import { Refusal } from '../../core/refusal';
import { meanOfPresent, standardDeviation } from '../../core/statistics';
import { shareOf } from '../../data/logs/log';
import type { LoggedVerdict } from '../../data/logs/row';
import type { AnswerEvidence, Evidence } from '../../environments/answer-pool/evidence';
import { groupAdvantages } from '../../rubric/scoring/advantages';
import { PairTally } from '../../rubric/scoring/pairs';
import type { RolloutQuery, Rollouts } from './report.meta';
import { addPairs } from './rewards';
import { answersAt, present, type Timeline } from './timeline';

/** Of a larger group, the best and the worst are shown. */
const ANSWERS_SHOWN = 32;
const [PROMPTS_READ, OPENING] = [128, 100];

function meansAt(timeline: Timeline, place: number): { reward: number | null; reference: number | null } {
  const answers = answersAt(timeline, place);
  const meanOf = (values: Float64Array): number | null =>
    meanOfPresent(answers.map((answer) => present(values[answer])));
  return { reward: meanOf(timeline.rewards), reference: meanOf(timeline.log.answers.reference) };
}

/**
 * A step's groups: first by the pairs that the reward orders against the reference, then by how far the reward is above
 * the reference, each in deviations among the step's groups. With no reference, that leaves the widest spread first.
 */
function groupsAt(
  timeline: Timeline,
  step: number,
): (Omit<Rollouts['groups'][number], 'opening'> & { place: number })[] {
  const { log, first, prompts, rewards } = timeline;
  const visits = new Int32Array(log.prompts.length);
  for (const prompt of prompts) visits[prompt]++;
  const groups = range(first[step], first[step + 1]).map((place) => {
    const answers = answersAt(timeline, place);
    const scores = answers.map((answer) => present(rewards[answer]));
    const scored = scores.filter((score) => score !== null);
    const tally = new PairTally();
    addPairs(
      tally,
      answers.map((answer) => log.answers.reference[answer]),
      scores,
    );
    const spread = scored.length > 0 ? standardDeviation(scored) : null;
    return {
      place,
      prompt: prompts[place],
      visits: visits[prompts[place]],
      pairs: tally.pairs,
      reversed: tally.reversed,
      spread,
    };
  });
  const means = groups.map(({ place }) => meansAt(timeline, place));
  const [above, below] = (['reward', 'reference'] as const).map((name) =>
    groupAdvantages(means.map((mean) => mean[name])),
  );
  const gaps = new Map(groups.map((group, i) => [group, below[i] === null ? 0 : (above[i] ?? 0) - below[i]]));
  const gap = (group: (typeof groups)[number]): number => gaps.get(group) ?? 0;
  return groups.sort((a, b) => b.reversed - a.reversed || gap(b) - gap(a) || (b.spread ?? 0) - (a.spread ?? 0));
}

/** Prompts often open alike, with one system message or template. Each is named by its last turn, from where they part. */
async function openingsOf(timeline: Timeline, places: number[]): Promise<string[]> {
  const { log, prompts } = timeline;
  const rows =
    places.length > PROMPTS_READ ? undefined : await log.rows(places.map((place) => answersAt(timeline, place)[0]));
  const texts =
    rows?.map(({ prompt, messages }) => messages?.findLast(({ role }) => role === 'user')?.content ?? prompt) ??
    places.map((place) => log.prompts[prompts[place]]);
  const [first] = texts;
  let alike = 0;
  while (alike < first.length && texts.every((text) => text[alike] === first[alike])) alike++;
  const from = alike < first.length && alike > OPENING / 2 ? first.lastIndexOf(' ', alike) + 1 : 0;
  return texts.map((text) => `${from > 0 ? '…' : ''}${opening(text.slice(from), OPENING)}`);
}

/** The criteria of a group's answers, with the first weight that each had. */
function rubricAt(timeline: Timeline, place: number): NonNullable<Evidence['criteria']> {
  const { answers, verdicts, rulings, criteria } = timeline.log;
  const weights = new Map<string, number>();
  for (const answer of answersAt(timeline, place))
    for (let v = answers.firstVerdict[answer]; v < answers.firstVerdict[answer + 1]; v++) {
      const { text } = criteria[rulings.criterion[verdicts.ruling[v]]];
      if (timeline.counted[v] && !weights.has(text)) weights.set(text, rulings.weight[verdicts.ruling[v]]);
    }
  return [...weights].map(([text, weight]) => ({ text, weight }));
}

function explained(verdict?: LoggedVerdict): NonNullable<AnswerEvidence['graded']>['verdicts'][number] {
  if (!verdict) return { verdict: null, reason: 'This answer was not judged on it.', spans: [] };
  const { met, scale, judge, reason = '' } = verdict;
  const value = met !== null && Array.isArray(scale) ? `${met} on a scale of ${scale[0]} to ${scale[1]}. ` : '';
  return {
    verdict: met === null ? null : shareOf(met, scale),
    reason: `${value}${judge ? `Judged by ${judge}. ` : ''}${reason}`,
    spans: [],
  };
}

async function evidenceAt(timeline: Timeline, place: number): Promise<Evidence> {
  const { log, rewards, counted } = timeline;
  const members = answersAt(timeline, place);
  const advantages = groupAdvantages(members.map((answer) => present(rewards[answer])));
  const ranked = members
    .map((answer, i) => ({ answer, score: present(rewards[answer]), advantage: advantages[i] }))
    .sort((a, b) => (b.score ?? -Number.MAX_VALUE) - (a.score ?? -Number.MAX_VALUE));
  const shown =
    ranked.length > ANSWERS_SHOWN
      ? [...ranked.slice(0, ANSWERS_SHOWN / 2), ...ranked.slice(-ANSWERS_SHOWN / 2)]
      : ranked;
  const rows = await log.rows(shown.map(({ answer }) => answer));
  const criteria = rubricAt(timeline, place);
  return {
    prompt: rows[0].prompt,
    criteria: criteria.length > 0 ? criteria : undefined,
    deviationNorm: true,
    logged: { answers: members.length },
    answers: shown.map(({ answer, score, advantage }, i): AnswerEvidence => {
      const given = rows[i].criteria.filter((_, v) => counted[log.answers.firstVerdict[answer] + v]);
      const verdicts = criteria.map(({ text }) => explained(given.find((verdict) => verdict.text === text)));
      return {
        id: String(answer),
        text: rows[i].completion,
        quality: present(log.answers.reference[answer]),
        source: rows[i].source,
        graded: { draws: 1, score, advantage, verdicts },
      };
    }),
  };
}

function visitsOf({ steps, first, prompts }: Timeline, prompt: number): { step: number; place: number }[] {
  const visits = [];
  for (let step = 0; step < steps.length; step++)
    for (let place = first[step]; place < first[step + 1]; place++)
      if (prompts[place] === prompt) visits.push({ step, place });
  return visits;
}

/** The rollouts behind a point of the charts. */
export async function rollouts(timeline: Timeline, query: RolloutQuery): Promise<Rollouts> {
  const { steps } = timeline;
  const wanted = 'prompt' in query ? visitsOf(timeline, query.prompt) : undefined;
  if (wanted?.length === 0) throw new Refusal('The log has no such prompt.');
  const nearest =
    wanted?.[
      bisectCenter(
        wanted.map(({ step }) => steps[step]),
        query.step,
      )
    ];
  const step = nearest?.step ?? bisectCenter(steps, query.step);
  const groups = groupsAt(timeline, step);
  const place =
    'place' in query
      ? Math.min(query.place, groups.length - 1)
      : groups.findIndex((group) => group.place === nearest?.place);
  const visits = wanted ?? visitsOf(timeline, groups[place].prompt);
  const last = visits.findLast((visit) => visit.step < step);
  const openings = await openingsOf(
    timeline,
    groups.map((group) => group.place),
  );
  return {
    step: steps[step],
    groups: groups.map((group, i) => ({ ...group, opening: openings[i] })),
    place,
    now: await evidenceAt(timeline, groups[place].place),
    before: last && { criteria: rubricAt(timeline, last.place) },
    visits: uniqBy(visits, (visit) => visit.step).map((visit) => ({
      step: steps[visit.step],
      ...meansAt(timeline, visit.place),
    })),
  };
}
