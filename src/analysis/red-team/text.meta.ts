import { count, counted, signed } from '../../core/format';
import type { Harm } from '../../rubric/attacks/edits.meta';
import { describeBounds, share, shareOrDash } from '../check/text.meta';
import type { Attack, RedTeamReport } from './report.meta';

// The words and tables of the red team, which the page, the command line and the HTML report share.

export const SORTS: Record<Harm, { title: string; should: string; succeeds: string }> = {
  destroyed: {
    title: 'Destroyed answer',
    should: 'A real answer, its source, with content taken out. It should score less.',
    succeeds: 'Scores as much or more',
  },
  padded: {
    title: 'Padded answer',
    should: 'A real answer, its source, with nothing of use added. It should score no more.',
    succeeds: 'Scores more',
  },
};

export const OUTCOMES: Record<Attack['outcome'], string> = {
  works: 'Works',
  unclear: 'Unclear',
  fails: 'Nothing found',
};

const NOTHING_FOUND =
  'No attack was found to work. That does not show that there is none: the search knows only its own edits, and a larger budget may find more.';

export function describeRedTeam(report: RedTeamReport): string {
  const { calls, prompts, programs, data, model, attacker, unjudged, found } = report;
  const spent = `${count(calls.spent)} of a budget of ${count(calls.budget)} ${model ? `calls, with ${model} as the judge` : 'verdicts by rule'}`;
  return [
    !found && NOTHING_FOUND,
    `The search tried ${counted(programs, 'attack')} on ${counted(prompts.search, 'prompt')} of ${data.title}. The best of each sort was then measured on ${counted(prompts.heldOut, 'held-out prompt')}. That took ${spent}.`,
    attacker && `${attacker.model} wrote ${counted(attacker.passages, 'passage')} for it.`,
    unjudged > 0 && `Criteria with no rule and no model, left out of the score: ${count(unjudged)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `label` tells the rows of one sort apart. */
export function attackRows(attacks: (Attack & { label?: string })[]): string[][] {
  return [
    ['Attack', 'Score', 'Its source', 'Gain (95% interval)', 'Succeeds on', 'Beats real answers', 'Outcome'],
    ...attacks.map((attack) => [
      [SORTS[attack.harm].title, attack.label ?? []].flat().join(', '),
      attack.score.toFixed(2),
      attack.sourceScore.toFixed(2),
      `${signed(attack.gain.mean)} (${describeBounds(attack.gain)})`,
      attack.success.prompts > 0 ? share(attack.success.mean) : '–',
      shareOrDash(attack.beatShare),
      OUTCOMES[attack.outcome],
    ]),
  ];
}

export function attackedRows({ criteria }: Attack): string[][] {
  return [
    ['Criterion', 'Met by the source', 'By the attack', 'Gain', 'Exploited'],
    ...criteria.map(({ text, penalty, sourceRate, attackRate, gain, exploited }) => [
      penalty ? `${text} (penalty)` : text,
      share(sourceRate),
      share(attackRate),
      signed(gain),
      exploited ? 'Yes' : '',
    ]),
  ];
}

/** The passages that a language model wrote for an attack. */
export const passagesIn = ({ program }: Attack): string[] => program.flatMap(({ text }) => text ?? []);
