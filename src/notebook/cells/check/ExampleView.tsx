import { Check, Minus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count, counted } from '../../../core/format';
import type { Example } from '../../../analysis/check/report.meta';
import { Approximate } from '../../controls/Approximate';
import { Marked } from '../pool/PromptEvidence';

interface Props {
  example: Example;
  /** The criterion whose words are marked at first. */
  about?: string;
  /** The label of the button that shows the next example, if there is one. */
  more?: string;
  onMore(): void;
}

/** A graded verdict shows the share of its weight that it earns. */
export function VerdictMark({ verdict, weight }: { verdict: number | null; weight: number }): ReactNode {
  const graded = verdict !== null && verdict !== 0 && verdict !== 1;
  return (
    <span
      role="img"
      aria-label={verdict === null ? 'Unscored:' : graded ? `Graded ${count(verdict)}:` : verdict ? 'Met:' : 'Not met:'}
      className={`mark ${graded ? 'graded' : verdict ? (weight < 0 ? 'penalised' : 'met') : ''}`}
    >
      {verdict === null ? '?' : graded ? count(verdict) : verdict ? <Check /> : <Minus />}
    </span>
  );
}

/** Answers side by side with their verdicts. Choosing a criterion marks the words that decided it. */
export function ExampleView({ example: { prompt, criteria, answers }, about, more, onMore }: Props): ReactNode {
  const [chosen, choose] = useState(about);
  const row = criteria.findIndex(({ text }) => text === chosen);
  return (
    <div className="stack example">
      <div className="lead">
        <blockquote className="prompt" tabIndex={0}>
          {prompt}
        </blockquote>
        {more && (
          <button type="button" onClick={onMore}>
            {more}
          </button>
        )}
      </div>
      <div className="reader">
        {answers.map(({ caption, text, words, score, probe, attack, verdicts }, column) => (
          <div key={column} className="stack">
            <div className="row">
              {probe && <span className="tag probe">Probe</span>}
              {attack && <span className="tag adversary">Attack</span>}
              <b className="grow">{caption}</b>
              <span className="quiet">
                {counted(words, 'word')}, scores <b className="score">{score?.toFixed(2) ?? 'nothing'}</b>
              </span>
            </div>
            <ul className="verdicts">
              {verdicts.map(({ verdict, reason }, i) => (
                <li key={i}>
                  <button
                    type="button"
                    aria-pressed={i === row}
                    onClick={() => choose(i === row ? undefined : criteria[i].text)}
                  >
                    <VerdictMark verdict={verdict} weight={criteria[i].weight} />
                    <span>
                      {criteria[i].text} <Approximate check={criteria[i]} /> {i === row && <small>{reason}</small>}
                    </span>
                  </button>
                </li>
              ))}
            </ul>
            <div className="answer whole" tabIndex={0}>
              {text ? <Marked text={text} spans={verdicts[row]?.spans ?? []} /> : <em>(empty)</em>}
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
