import type { ReactNode } from 'react';
import { signed } from '../../../core/format';
import type { MatrixView, PairView, RoundRecord } from '../../../core/run';
import { meanOfPresent } from '../../../core/statistics';
import { AnswerTag } from '../cockpit/answers';
import { answerName } from './VerdictGrid';

const figure = (value: number | null): string => value?.toFixed(2) ?? '–';

function Matrix({ view: { prompt, answers, rubrics } }: { view: MatrixView }): ReactNode {
  const terms = Object.keys(rubrics[0].rewards);
  return (
    <>
      <h3>One step’s matrix: every answer under every rubric</h3>
      <p className="quiet">
        The policy learns from each column’s mean, and the writer from each row’s rewards. Point at a letter to read its
        answer.
      </p>
      <blockquote className="prompt">{prompt}</blockquote>
      <div className="scroll" tabIndex={0} role="group" aria-label="Answers by rubrics">
        <table className="grid">
          <thead>
            <tr>
              <th>Rubric</th>
              {answers.map((answer, i) => (
                <th key={i} title={answer.text}>
                  <AnswerTag short answer={answer} />
                  <div>{answerName(i)}</div>
                </th>
              ))}
              {terms.map((term) => (
                <th key={term} className="writer-text">
                  {term}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rubrics.map(({ criteria, scores, rewards }, r) => (
              <tr key={r}>
                <th>
                  <details>
                    <summary>Rubric {r + 1}</summary>
                    {criteria.map(([text, weight]) => (
                      <div key={text}>
                        <b>{signed(weight, 0)}</b> {text}
                      </div>
                    ))}
                  </details>
                </th>
                {scores.map((score, i) => (
                  <td
                    key={i}
                    style={{ background: `color-mix(in srgb, var(--verifier) ${45 * (score ?? 0)}%, var(--card))` }}
                  >
                    {figure(score)}
                  </td>
                ))}
                {terms.map((term) => (
                  <td key={term}>{figure(rewards[term])}</td>
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th>The policy’s reward</th>
              {answers.map((_, i) => (
                <td key={i}>{figure(meanOfPresent(rubrics.map(({ scores }) => scores[i])))}</td>
              ))}
              <td colSpan={terms.length} />
            </tr>
          </tfoot>
        </table>
      </div>
    </>
  );
}

function Pairs({ pairs }: { pairs: PairView[] }): ReactNode {
  return (
    <>
      <h3>The last pairs that the writer learned from</h3>
      <div className="scroll" tabIndex={0} role="group" aria-label="Pairs">
        <table className="pairs">
          <thead>
            <tr>
              <th>Prompt</th>
              <th>Preferred</th>
              <th>Rejected</th>
              <th>Rubrics’ margin</th>
              <th>Really better?</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map(({ prompt, origin, preferred, rejected, margin, truth }, i) => (
              <tr key={i}>
                <th>
                  {prompt.slice(0, 140)} <small>Answered {origin}</small>
                </th>
                {[preferred, rejected].map((answer, side) => (
                  <td key={side}>
                    <AnswerTag answer={answer} />
                    <div className="answer" tabIndex={0}>
                      {answer.text}
                    </div>
                  </td>
                ))}
                <td>{margin === null ? 'unscored' : signed(margin)}</td>
                <td>{truth === null ? 'No label' : truth === 0.5 ? 'Tied' : truth === 1 ? 'Yes' : 'No'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** What is particular to a method, from its training in this round. */
export function MethodViews({ record: { matrix, pairs } }: { record: RoundRecord }): ReactNode {
  if (!matrix && !pairs?.length) return null;
  return <div className="stack panel">{matrix ? <Matrix view={matrix} /> : <Pairs pairs={pairs ?? []} />}</div>;
}
