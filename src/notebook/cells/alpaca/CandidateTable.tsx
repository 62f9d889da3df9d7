import type { ReactNode } from 'react';
import { count, signed } from '../../../core/format';
import type { AlpacaExample } from '../../../methods/alpaca/run';
import { CANDIDATES, CRITERIA, type Arm } from '../../../methods/alpaca/description.meta';
import { Meter } from '../../controls/Meter';

export function CandidateTable({ example, variant }: { example: AlpacaExample; variant: Arm }): ReactNode {
  const { scores, weights, rubricScores, negative, gap } = example[variant];
  const leads = scores.map((score) => score === Math.max(...scores));
  const tied = leads.filter(Boolean).length > 1;

  return (
    <>
      <blockquote className="prompt">
        <span className="quiet">Prompt, row {count(example.row + 1)} of the data</span>
        {example.prompt}
      </blockquote>
      <div className="scroll" tabIndex={0} role="group" aria-label="Candidates">
        <table>
          <thead>
            <tr>
              <th>Candidate</th>
              {CRITERIA.map(({ name, text }) => (
                <th key={name} title={text}>
                  {name}
                </th>
              ))}
              <th>Rubric score</th>
              <th>Policy score</th>
            </tr>
          </thead>
          <tbody>
            <tr>
              <th className="writer-text">The rubric’s weights</th>
              {weights.map((weight, criterion) => (
                <td key={criterion}>
                  <Meter of="writer" share={weight}>
                    {weight.toFixed(2)}
                  </Meter>
                </td>
              ))}
              <td colSpan={2} />
            </tr>
            {CANDIDATES.map((name, i) => (
              <tr key={name}>
                <th className="candidate">
                  {name} {i === negative && <span className="tag">Chosen negative</span>}
                  <div className="answer" tabIndex={0}>
                    {example.candidates[i] || <em>(empty)</em>}
                  </div>
                </th>
                {example.values[i].map((value, criterion) => (
                  <td key={criterion}>
                    <Meter of="verifier" share={value}>
                      {value.toFixed(2)}
                    </Meter>
                  </td>
                ))}
                <td>
                  <Meter of="writer" share={rubricScores[i]}>
                    {rubricScores[i].toFixed(2)}
                  </Meter>
                </td>
                <td>
                  {signed(scores[i], 4)}
                  <div>{leads[i] && <span className="tag policy">{tied ? 'Tied first' : 'First'}</span>}</div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="quiet">
        Gold’s rubric score minus the negative’s is {signed(gap)}; that gap sets the size of the policy’s step.
        {scores[0] === scores[2] &&
          ' Gold and the reordered candidate look exactly alike to the policy, so no training can part them.'}
      </p>
    </>
  );
}
