import { escapeRegExp } from 'es-toolkit';
import type { ReactNode } from 'react';
import { count, percent } from '../../../core/format';
import type { Evidence } from '../../../environments/answer-pool/evidence';
import type { Span } from '../../../core/segments';
import type { Verdict } from '../../../rubric/criteria/criterion';
import { sameCriterion } from '../../charts/criterion-name';
import { pointsAt, usePointed, usePointer, type Pointed } from '../../charts/pointer';
import { Meter } from '../../controls/Meter';
import { AnswerTag, describeBad, keyOf } from '../cockpit/answers';
import { answerName, OriginKey, VerdictGrid } from './VerdictGrid';

export function Marked({ text, spans }: { text: string; spans: Span[] }): ReactNode {
  const pieces = spans.flatMap(([start, end], i) => [
    text.slice(spans[i - 1]?.[1] ?? 0, start),
    <mark key={i}>{text.slice(start, end)}</mark>,
  ]);
  return [...pieces, text.slice(spans.at(-1)?.[1] ?? 0)];
}

/** Where any of the phrases stand in a text, whatever their case and spacing. */
function spansOf(text: string, phrases: string[]): Span[] {
  const patterns = phrases
    .toSorted((a, b) => b.length - a.length)
    .map((phrase) => phrase.split(' ').map(escapeRegExp).join('\\s+'));
  const found =
    phrases.length > 0 ? text.matchAll(new RegExp(`(?<![a-z])(?:${patterns.join('|')})(?![a-z])`, 'gi')) : [];
  return Array.from(found, ({ index, 0: { length } }): Span => [index, index + length]);
}

function describeVerdict(verdict: Verdict): string {
  if (verdict === null) return 'unscored';
  return verdict !== 0 && verdict !== 1 ? count(verdict) : verdict ? 'met' : 'not met';
}

function listTitle({ logged, answers }: Evidence): string {
  if (!logged) return 'The whole pool, likeliest first';
  return logged.answers > answers.length ? `The best and worst of ${count(logged.answers)}` : 'Highest reward first';
}

interface Props {
  now: Evidence;
  before?: Pick<Evidence, 'criteria'>;
  /** Marked in a logged answer, whose verdicts point to no words. */
  phrases?: string[];
  /** What to notice in this group. */
  remark?: string;
}

export function PromptEvidence({ now, before, phrases = [], remark }: Props): ReactNode {
  const pointer = usePointer();
  const selection = { answer: usePointed(pointer, 'answer'), criterion: usePointed(pointer, 'criterion') };
  const select = (pinned: Pointed): void => pointer.setState({ pinned });
  const { answers, criteria = [] } = now;
  const pointed = answers.findIndex((candidate) => keyOf(candidate) === selection.answer);
  const place =
    pointed >= 0
      ? pointed
      : Math.max(
          0,
          answers.findIndex(({ graded }) => graded),
        );
  const answer = answers[place];
  const row = criteria.findIndex(({ text }) => sameCriterion(text, selection.criterion));
  const verdict = answer.graded?.verdicts[row];
  const spans = now.logged ? spansOf(answer.text, phrases) : (verdict?.spans ?? []);
  const hint = !now.logged
    ? 'Point at a verdict in the grid to see the words that decided it.'
    : spans.length > 0 && 'The marked phrases spread as the reward rose.';

  return (
    <div className="group">
      <div className="stack">
        <blockquote className="prompt" tabIndex={0}>
          {now.prompt}
        </blockquote>
        {remark && <p className="quiet">{remark}</p>}
        <VerdictGrid now={now} before={before} selected={{ ...selection, answer: keyOf(answer) }} onSelect={select} />
        <OriginKey now={now} />
      </div>
      <div className="reader">
        <div>
          <h3>{listTitle(now)}</h3>
          <ul className="pool">
            {answers.map((candidate, i) => (
              <li key={i}>
                <button
                  type="button"
                  aria-pressed={i === place}
                  onClick={() => select({ answer: keyOf(candidate), criterion: selection.criterion })}
                  {...pointsAt(pointer, { answer: keyOf(candidate) })}
                >
                  <b>{answerName(i)}</b>
                  <span className="snippet">
                    <AnswerTag short answer={candidate} /> {candidate.text.slice(0, 120) || '(empty)'}
                  </span>
                  {candidate.probability !== undefined && (
                    <Meter of="policy" share={candidate.probability}>
                      {percent(candidate.probability, 0)}
                    </Meter>
                  )}
                </button>
              </li>
            ))}
          </ul>
        </div>
        <div className="stack" data-testid="answer">
          <div className="row">
            <h3>Answer {answerName(place)}</h3>
            <AnswerTag answer={answer} />
            <span className="quiet">{describeBad(answer) ?? answer.source}</span>
          </div>
          <p className="reason verifier">
            {verdict ? (
              <>
                <b>
                  {criteria[row].text}: {describeVerdict(verdict.verdict)}.
                </b>{' '}
                {verdict.reason}
              </>
            ) : answer.graded ? (
              (now.logged || criteria.length > 0) && hint
            ) : (
              'This answer was not drawn into the group, so it was not graded.'
            )}
          </p>
          <div className="answer whole" tabIndex={0}>
            {answer.text ? <Marked text={answer.text} spans={spans} /> : <em>(empty)</em>}
          </div>
        </div>
      </div>
    </div>
  );
}
