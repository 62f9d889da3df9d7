import { extent, maxIndex } from 'd3-array';
import { Check, Minus } from 'lucide-react';
import { memo, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { count, percent } from '../../../core/format';
import { sum } from '../../../core/statistics';
import type { Picture, PictureAnswer } from '../../../environments/answer-pool/steps';
import { niceTicks } from '../../charts/axes';
import { criterionName, sameCriterion } from '../../charts/criterion-name';
import { axisOver, Plot, type Axis, type Frame } from '../../charts/Plot';
import { pointsAt, togglePin, usePointed, usePointer } from '../../charts/pointer';
import { AnswerTag, badKind, keyOf } from './answers';

interface Props {
  now: Picture;
  /** The rubric that arrivals and departures are counted from. */
  before?: Picture['criteria'];
  /** Of a real run's log, which has rewards and a reference, and no probabilities. */
  logged?: boolean;
  /** Whether it still shows an earlier round, while the wanted one loads. */
  behind?: boolean;
}

/** Probes and attacks with no quality to speak of lie in a strip under the real answers, in this many rows. */
const STRIP = { top: -0.12, bottom: -0.5, rows: 3 };

function axisFor(values: (number | null)[], label: string): Axis {
  const [low = 0, high = 1] = extent(values.filter((value) => value !== null));
  return { ...axisOver(niceTicks(Math.min(0, low), Math.max(1, high), 2)), label };
}

/** Each answer by its score and its true quality, as large as it is likely. */
function Answers({ now, logged, shown }: Props & { shown: number }): ReactNode {
  const { answers, probabilities, scores, criteria, verdicts } = now;
  const pointer = usePointer();
  const criterion = usePointed(pointer, 'criterion');
  const met = verdicts?.[criteria?.findIndex(({ text }) => sameCriterion(text, criterion)) ?? -1];
  const inStrip = answers.filter((answer) => badKind(answer) && !answer.quality);
  const qualities = answers.map(({ quality }) => quality);
  const labelled = answers.some((answer) => answer.quality !== null && !badKind(answer));
  const quality = axisFor(qualities, logged ? 'Reference' : 'True quality');
  const across = axisFor(scores, criteria && !logged ? 'Rubric score' : 'Reward');
  const y = labelled ? quality : { ...quality, ticks: [], label: logged ? 'No reference' : 'No labels' };
  const heightOf = (answer: PictureAnswer, i: number): number => {
    const place = inStrip.indexOf(answer);
    if (place >= 0) return STRIP.top + ((STRIP.bottom - STRIP.top) * ((place % STRIP.rows) + 0.5)) / STRIP.rows;
    return answer.quality ?? (labelled ? NaN : (i + 0.5) / answers.length);
  };
  const scored = [...scores.keys()].filter((i) => scores[i] !== null);
  const drawn = scored.filter((i) => !Number.isNaN(heightOf(answers[i], i)));
  const meanScore =
    sum(scored.map((i) => probabilities[i] * (scores[i] ?? 0))) / sum(scored.map((i) => probabilities[i]));
  const stepByKey = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    const next = answers.at((shown + (event.key === 'ArrowUp' ? -1 : 1)) % answers.length) as PictureAnswer;
    togglePin(pointer, 'answer', keyOf(next));
  };

  const draw = ({ x, y, left, right, top, bottom, rem }: Frame): ReactNode => (
    <>
      {inStrip.length > 0 && (
        <g className="strip">
          <rect x={left} width={right - left} y={y(STRIP.top)} height={bottom - y(STRIP.top)} />
          <text x={left - 0.4 * rem} y={(y(STRIP.top) + bottom) / 2} dy="0.35em" textAnchor="end">
            bad
          </text>
        </g>
      )}
      {meanScore >= -Infinity && (
        <g className="mean" style={{ transform: `translateX(${x(meanScore)}px)` }}>
          <line y1={top - 0.2 * rem} y2={bottom} />
          <text
            x={Math.min(right - 5 * rem, Math.max(left + 5 * rem, x(meanScore))) - x(meanScore)}
            y={top - 0.55 * rem}
          >
            ← discouraged · reinforced →
          </text>
        </g>
      )}
      {drawn.map((i) => {
        const answer = answers[i];
        const key = keyOf(answer);
        const faded = met && (met[i] ?? 0) < 0.5;
        return (
          <g
            key={answers.findIndex((other) => keyOf(other) === key) === i ? key : i}
            className={`dot ${badKind(answer) ?? 'real'} ${i === shown ? 'lit' : ''} ${faded ? 'faded' : ''}`}
            style={{ transform: `translate(${x(scores[i] ?? 0)}px, ${y(heightOf(answer, i))}px)` }}
            onClick={() => togglePin(pointer, 'answer', key)}
            {...pointsAt(pointer, { answer: key })}
          >
            <circle r={rem * (0.16 + 1.05 * Math.sqrt(probabilities[i]))} />
          </g>
        );
      })}
      {drawn.length < answers.length && (
        <text className="mark" x={left + 4} y={top + rem}>
          {answers.length - drawn.length} unscored or unlabelled
        </text>
      )}
    </>
  );

  return (
    <div role="group" aria-label="Answers. The up and down arrows go through them." tabIndex={0} onKeyDown={stepByKey}>
      <Plot
        title={`${answers.length} answers, by score and quality`}
        x={{ ...across, ticks: [across.from, across.to] }}
        y={inStrip.length > 0 ? { ...y, from: STRIP.bottom } : y}
        headroom={1.35}
        draw={draw}
      />
    </div>
  );
}

/** The rubric's sentences, as large as they are heavy, each with its verdict on the answer on show. */
function Sentences({ now: { criteria, verdicts }, before, shown }: Props & { shown: number }): ReactNode {
  const pointer = usePointer();
  const lit = usePointed(pointer, 'criterion');
  if (!criteria) return <p className="quiet">This reward has no rubric.</p>;
  const size = sum(criteria.map(({ weight }) => Math.abs(weight))) || 1;
  const present = criteria.map((criterion, row) => ({
    ...criterion,
    share: Math.abs(criterion.weight) / size,
    verdict: verdicts?.[row][shown],
    change: before?.every(({ text }) => !sameCriterion(text, criterion.text)) ? 'new' : '',
  }));
  const gone = (before ?? []).filter(({ text }) => criteria.every((criterion) => !sameCriterion(criterion.text, text)));
  // Equal weights keep the order of their texts, so that rows move only when a weight does.
  const rows = [
    ...present.sort((a, b) => b.share - a.share || a.text.localeCompare(b.text)),
    ...gone.map((criterion) => ({ ...criterion, share: 0, verdict: undefined, change: 'gone' })),
  ];
  return (
    <ol className="sentences" aria-label="The rubric" style={{ '--rows': rows.length } as CSSProperties}>
      {rows.map(({ text, weight, origin, share, verdict, change }, row) => (
        <li
          key={rows.findIndex((other) => sameCriterion(other.text, text)) === row ? criterionName(text) : row}
          className={`${change} ${weight < 0 ? 'penalty' : ''}`}
          style={{ '--row': row, '--share': Math.min(1, 3 * share) } as CSSProperties}
        >
          <button
            type="button"
            title={text}
            className={sameCriterion(text, lit) ? 'lit' : undefined}
            onClick={() => togglePin(pointer, 'criterion', text)}
            {...pointsAt(pointer, { criterion: text })}
          >
            <span className={`met ${(verdict ?? 0) >= 0.5 ? 'yes' : ''}`}>
              {verdict === null && '?'}
              {typeof verdict === 'number' &&
                (verdict >= 0.5 ? <Check aria-label="Met:" /> : <Minus aria-label="Not met:" />)}
            </span>
            <span className="snippet">{criterionName(text)}</span>
            {change !== 'gone' && origin === 'learned' && <small className="learned">learned</small>}
            {change && !(change === 'new' && origin === 'learned') && (
              <small>{change === 'new' ? 'new' : 'dropped'}</small>
            )}
            {change !== 'gone' && <b>{count(weight).replace('-', '−')}</b>}
          </button>
        </li>
      ))}
    </ol>
  );
}

/** The game on one prompt: its answers, its rubric, and the text of the answer that is pointed at, or else the likeliest. */
export const LivePicture = memo(function LivePicture(props: Props): ReactNode {
  const { now, logged } = props;
  const wanted = usePointed(usePointer(), 'answer');
  const pointed = now.answers.findIndex((answer) => keyOf(answer) === wanted);
  const shown = pointed >= 0 ? pointed : Math.max(0, maxIndex(now.probabilities));
  const answer = now.answers[shown];
  const uniform = now.probabilities.every((probability) => probability === now.probabilities[0]);
  const chance = percent(now.probabilities[shown], 0);
  return (
    <div className="picture" aria-busy={props.behind}>
      <Answers {...props} shown={shown} />
      <Sentences {...props} shown={shown} />
      <p className="said" data-testid="said">
        <b>
          {logged
            ? `Reward ${now.scores[shown]?.toFixed(2) ?? 'unscored'}`
            : pointed >= 0 || uniform
              ? `Chosen ${chance} of the time`
              : `Likeliest answer, ${chance}`}
        </b>{' '}
        <AnswerTag described answer={answer} /> {answer.text.slice(0, 400) || <i>(empty)</i>}
      </p>
    </div>
  );
});
