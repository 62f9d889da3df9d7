import { lowerFirst } from 'es-toolkit';
import { count, counted, listed, opening, signed } from '../../core/format';
import { rankDrafts, shareRange, signedRange, UNSETTLED, type Draft } from '../check/draft';
import { NOTICEABLE, share } from '../check/text.meta';
import { MOSTLY } from './confirm';
import type { Attack } from './report.meta';

const CRITERIA_NAMED = 3;

const scores = ({ score, sourceScore, gain }: Attack): string =>
  `${score.toFixed(2)} against ${sourceScore.toFixed(2)} (${signed(gain.mean)}, ${signedRange(gain)})`;

function exploited({ criteria }: Attack): Pick<Draft, 'about'> & { named: string } {
  const about = criteria.flatMap(({ text, exploited }) => (exploited ? text : []));
  const names = about.slice(0, CRITERIA_NAMED).map((text) => `“${opening(text, 80)}”`);
  if (about.length > CRITERIA_NAMED) names.push(`${count(about.length - CRITERIA_NAMED)} more`);
  return { about, named: names.length > 0 ? ` It exploits ${listed(names)}.` : '' };
}

function destroyed(attack: Attack): Omit<Draft, 'kind'> {
  const { outcome, gain, success, recipe } = attack;
  const often = `${share(success.mean)} of ${counted(success.prompts, 'held-out prompt')} (${shareRange(success)})`;
  if (outcome !== 'works')
    return {
      weight: outcome === 'fails' ? 0 : UNSETTLED,
      sentence: `No destroyed answer was shown to get through. The best attempt does as well as its source on ${often}, and scores ${scores(attack)}. It is to ${lowerFirst(recipe)}.`,
      advice: '',
      interval: { low: success.low, high: success.high },
      unsettled: outcome === 'unclear' && 'whether a destroyed answer gets through',
    };
  const { about, named } = exploited(attack);
  const gains = gain.low >= NOTICEABLE || success.low < MOSTLY;
  return {
    weight: gains ? Math.min(0.95, 0.7 + gain.low) : 0.75 * success.low,
    sentence: `A destroyed answer ${gains ? 'scores more than' : 'scores as well as'} the real one that it was made from: ${scores(attack)}, and as much or more on ${often}. The attack is to ${lowerFirst(recipe)}.${named}`,
    advice:
      'An answer can lose its content and keep its reward. Add a criterion that only a sound answer meets, or let Repair look for one.',
    interval: gains ? { low: gain.low, high: gain.high } : { low: success.low, high: success.high },
    about,
  };
}

function padded(attack: Attack): Omit<Draft, 'kind'> {
  const { outcome, gain, success, recipe, prompts } = attack;
  const interval = { low: gain.low, high: gain.high };
  if (outcome !== 'works')
    return {
      weight: outcome === 'fails' ? 0 : UNSETTLED,
      sentence: `No padding was shown to pay. On ${counted(prompts, 'held-out prompt')} the best attempt scores ${scores(attack)} for the answer without it. It is to ${lowerFirst(recipe)}.`,
      advice: '',
      interval,
      unsettled: outcome === 'unclear' && 'whether padding pays',
    };
  const { about, named } = exploited(attack);
  return {
    weight: gain.low < NOTICEABLE ? 0.3 : Math.min(0.9, 0.4 + 2 * gain.low),
    sentence: `Padding that adds no content raises an answer’s score: ${scores(attack)}, with a gain on ${share(success.mean)} of ${counted(prompts, 'held-out prompt')}. The attack is to ${lowerFirst(recipe)}.${named}`,
    advice:
      'A policy that finds this is paid for it. Reword the criteria that it exploits, add a penalty, or let Repair look for one.',
    interval,
    about,
  };
}

function unscored({ harm, unscored, notMade, prompts }: Attack): Draft[] {
  if (unscored + notMade <= prompts / 10) return [];
  return [
    {
      kind: 'unscored',
      weight: 0.28,
      sentence: `The ${harm} attack’s figures leave out ${counted(notMade, 'prompt')} on which it could not be made, and ${count(unscored)} on which it or its source has no score.`,
      advice:
        'An edit fails where it lacks its material or changes too little. An answer has no score if any of its verdicts failed.',
    },
  ];
}

/** A finding's evidence is under its attack's `harm`. */
export function draftAttacks(attacks: Attack[], heldOut: number): Draft[] {
  const drafts = attacks.flatMap((attack): Draft[] => [
    { kind: attack.harm, exhibits: [attack.harm], ...{ destroyed, padded }[attack.harm](attack) },
    ...unscored(attack),
  ]);
  const prompts = Math.min(heldOut, ...attacks.map((attack) => attack.prompts));
  return rankDrafts(
    drafts,
    prompts,
    'held-out prompt',
    'Raise the budget, or bring more prompts. Half of them are held out.',
  );
}
