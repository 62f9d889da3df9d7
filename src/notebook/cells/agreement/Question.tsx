import type { ReactNode } from 'react';
import { placeKey, type QueueItem } from '../../../analysis/agreement/report.meta';
import { showVerdict } from '../../../analysis/agreement/text.meta';
import { count } from '../../../core/format';

const KEY_ROW = '1234567890-';

/** Each verdict that can be given, with its keys. A rating's key is its digit. */
export function choicesOf({ choices, scale }: QueueItem): { met: number; label: string; keys: string[] }[] {
  const all = choices.map((met, i) => ({
    met,
    label: showVerdict(met, !scale),
    keys: [choices.every((value) => /^\d$/.test(String(value))) ? String(met) : KEY_ROW[i]],
  }));
  if (scale || choices.length > 2) return all;
  return all.reverse().map((choice) => ({ ...choice, keys: [choice.met ? 'y' : 'n', ...choice.keys] }));
}

interface Props {
  item: QueueItem;
  given?: number;
}

export function Question({ item, given, onGive }: Props & { onGive(met?: number): void }): ReactNode {
  const { at, prompt, answer, weight } = item;
  return (
    <div className="question">
      {/* Keyed by the answer, so that its text stays where it was scrolled to while its criteria go by. */}
      <div key={`${at.prompt} ${at.answer}`} className="texts">
        <div role="group" aria-label="Prompt" tabIndex={0}>
          <small>Prompt</small>
          {prompt}
        </div>
        <div role="group" aria-label="Answer" tabIndex={0}>
          <small>Answer</small>
          {answer || <i className="quiet">Empty</i>}
        </div>
      </div>
      <div key={placeKey(at)} className="asked">
        <div>
          <small>
            {weight < 0
              ? `A penalty, of weight −${count(-weight)}. “Met” means that the answer has this fault.`
              : `Criterion, of weight ${count(weight)}`}
          </small>
          <p data-testid="queue-criterion">{at.criterion}</p>
        </div>
        <div className="row tight">
          {choicesOf(item).map(({ met, label, keys: [key] }) => (
            <button
              key={met}
              type="button"
              aria-pressed={met === given}
              aria-keyshortcuts={key}
              onClick={() => onGive(met)}
            >
              {label}
              {key !== label && <kbd aria-hidden>{key.toUpperCase()}</kbd>}
            </button>
          ))}
          {given !== undefined && (
            <button type="button" aria-keyshortcuts="Backspace" onClick={() => onGive()}>
              Take it back
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

/** The judges' verdicts on an item, coloured by whether they are nearest to the person's. */
export function Revealed({ heading, item, given }: Props & { heading: string }): ReactNode {
  const { verdicts, choices, scale } = item;
  const roleOf = (met: number | null): string =>
    given === undefined || met === null
      ? ''
      : Math.abs(met - given) <= (choices[1] - choices[0]) / 2
        ? 'verifier'
        : 'writer';
  return (
    <>
      <p className="row">
        <span className="quiet">{heading}</span>
        {given !== undefined && <span className="tag">You: {showVerdict(given, !scale)}</span>}
        {verdicts.map(({ judge, met }, i) => (
          <span key={i} className={`tag ${roleOf(met)}`}>
            {judge}: {showVerdict(met, !scale)}
          </span>
        ))}
      </p>
      {verdicts.some(({ reason }) => reason) && (
        <div className="reasons quiet" role="group" aria-label="The judges’ reasons" tabIndex={0}>
          {verdicts.map(
            ({ judge, reason }, i) =>
              reason && (
                <p key={i}>
                  <b>{judge}:</b> {reason}
                </p>
              ),
          )}
        </div>
      )}
    </>
  );
}
